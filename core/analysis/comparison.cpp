#include "core/analysis/comparison.h"

#include <algorithm>
#include <numeric>

#include "core/text/offsets.h"

namespace outspan {
namespace {

// The first one in the question, so "In which year…" and "The mill is made of what?" count too.
QuestionWord question_word(std::string_view question) {
  using enum QuestionWord;
  static constexpr std::pair<std::string_view, QuestionWord> known[] = {
      {"what", what}, {"which", which}, {"who", who}, {"whom", who}, {"whose", who},
      {"when", when}, {"where", where}, {"why", why}, {"how", how}};
  std::size_t at = 0;
  const auto next_word = [&] {
    std::string word;
    for (; at < question.size(); ++at) {
      const char lower = static_cast<char>(question[at] | 0x20);
      if (lower >= 'a' && lower <= 'z') {
        word += lower;
      } else if (!word.empty()) {
        break;
      }
    }
    return word;
  };
  while (at < question.size()) {
    const std::string word = next_word();
    for (const auto& [spelling, kind] : known) {
      if (word != spelling) continue;
      const std::string next = kind == how ? next_word() : "";
      return next == "many" || next == "much" ? how_many : kind;
    }
  }
  return other;
}

}  // namespace

Comparison::Comparison() : questions_(std::make_shared<Questions>()) {}

Comparison::Comparison(std::vector<Dataset> datasets) {
  auto questions = std::make_shared<Questions>();
  for (std::uint32_t d = 0; d < datasets.size(); ++d) {
    const Dataset& dataset = datasets[d];
    const Language& language = language_of(dataset);
    std::vector<Facts> of_passage;
    of_passage.reserve(dataset.passages.size());
    for (const Passage& passage : dataset.passages) {
      of_passage.push_back({.dataset = d,
                            .passage_key = text_key(passage.text),
                            .passage_length = static_cast<std::uint32_t>(count_code_points(passage.text))});
    }
    for (std::uint32_t q = 0; q < dataset.questions.size(); ++q) {
      const Question& question = dataset.questions[q];
      Facts& facts = questions->facts.emplace_back(of_passage.at(question.passage));
      facts.question = q;
      facts.word = question_word(question.text);
      questions->labelled |= question.labelled();
      if (question.answers.empty()) continue;
      facts.answer_words = count_words(question.answers.front().text, language);
      if (const auto span = question.answers.front().span; span && facts.passage_length > 0) {
        const std::string_view passage = dataset.passage_of(question);
        const bool ascii = passage.size() == facts.passage_length;
        const std::size_t before = ascii ? span->begin : count_code_points(passage.substr(0, span->begin));
        facts.answer_position = 100.0F * static_cast<float>(before) / static_cast<float>(facts.passage_length);
      }
    }
  }
  questions->datasets = std::move(datasets);
  questions_ = std::move(questions);
}

std::size_t Comparison::add(ComparedModel model) {
  if (model.judged.answers.size() != size()) throw Error(strf("{} answered other questions than these.", model.name));
  const std::string wanted = model.name;
  const auto taken = [&](const auto& other) { return other->name == model.name; };
  for (int number = 2; std::ranges::any_of(models_, taken); ++number) model.name = strf("{} ({})", wanted, number);
  if (model.id.empty()) model.id = model.name;
  models_.push_back(std::make_shared<const ComparedModel>(std::move(model)));
  return models_.size() - 1;
}

std::size_t Comparison::add(const std::string& name, std::vector<Predictions> by_dataset) {
  ComparedModel model{.name = name};
  for (std::size_t d = 0; d < datasets().size(); ++d) model.judged.append(judge(datasets()[d], by_dataset.at(d)));
  model.load = [questions = questions_, all = std::move(by_dataset)](Row row) {
    const Facts& facts = questions->facts[row];
    return all[facts.dataset][facts.question];
  };
  return add(std::move(model));
}

Comparison Comparison::without_models() const {
  Comparison bare;
  bare.questions_ = questions_;
  return bare;
}

Names Comparison::dataset_names() const {
  Names names;
  for (const Dataset& dataset : datasets()) add_once(names, dataset.name);
  return names;
}

Rows Comparison::all_rows() const {
  Rows rows(size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Models Comparison::all_models() const {
  Models models(model_count());
  std::iota(models.begin(), models.end(), 0);
  return models;
}

bool Comparison::agree(const Models& models, Row row) const {
  return std::ranges::all_of(models, [&](std::size_t m) { return judged(m, row).key == judged(models[0], row).key; });
}

Scores Comparison::scores(std::size_t index, std::span<const Row> rows) const {
  Scores scores;
  for (const Row row : rows) add_score(scores, judged(index, row));
  return scores;
}

void add_score(Scores& scores, const Judged& judged) {
  if (!judged.labelled) return;
  scores.add({judged.correct(), judged.f1 / 100.0});
  scores.missing += judged.missing();
}

}  // namespace outspan
