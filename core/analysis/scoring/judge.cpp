#include "core/analysis/scoring/judge.h"

#include <algorithm>

#include "core/analysis/scoring/score.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

class Judge {
 public:
  explicit Judge(const Dataset& dataset)
      : dataset_(dataset), language_(language_of(dataset)), squad2_(has_unanswerable(dataset)) {}

  Judged operator()(const Question& question, const Prediction& prediction) {
    Judged judged{.labelled = question.labelled()};
    if (prediction.missing()) return judged;
    const Candidate& best = prediction.candidates.front();
    const std::string normal = normalize_answer(best.text, language_);
    judged.key = text_key(normal);
    judged.place = best.span.value_or(Span{});
    judged.probability = best.probability.value_or(-1);
    judged.ambiguous = prediction.ambiguous;
    judged.kind = ErrorKind::unlabelled;
    if (!judged.labelled) return judged;

    const Gold gold(question, squad2_, language_);
    const Match match = gold.match(normal);
    judged.f1 = static_cast<float>(100 * match.f1);
    judged.kind = match.exact ? ErrorKind::correct : error_of(question, prediction, gold, normal);
    return judged;
  }

 private:
  ErrorKind error_of(const Question& question, const Prediction& prediction, const Gold& gold,
                     const std::string& normal) {
    const Candidate& best = prediction.candidates.front();
    if (question.answers.empty()) return ErrorKind::should_abstain;
    std::vector<Span> spans;
    for (const Answer& answer : question.answers) {
      if (answer.span) spans.push_back(*answer.span);
    }
    if (spans.empty() || prediction.gold_out_of_reach) return ErrorKind::out_of_reach;
    if (trimmed(best.text).empty()) return ErrorKind::abstained;
    if (!best.span) return ErrorKind::not_in_passage;

    // Words come before places: where a name is repeated, a dataset marks just one of its mentions as the gold span.
    const Span place = *best.span;
    const auto any_text = [&](auto test) { return std::ranges::any_of(gold.answers(), test); };
    const auto any_span = [&](auto test) { return std::ranges::any_of(spans, test); };
    if (any_text([&](const std::string& text) { return holds_words(normal, text); })) return ErrorKind::too_long;
    if (any_text([&](const std::string& text) { return holds_words(text, normal); })) return ErrorKind::too_short;
    if (any_span([&](Span span) { return place.contains(span); })) return ErrorKind::too_long;
    if (any_span([&](Span span) { return span.contains(place); })) return ErrorKind::too_short;
    if (any_span([&](Span span) { return span.overlaps(place); })) return ErrorKind::overlapping;

    for (const Span sentence : sentences_of(question)) {
      if (!sentence.overlaps(place)) continue;
      if (any_span([&](Span span) { return sentence.overlaps(span); })) return ErrorKind::same_sentence;
    }
    return place.begin < spans.front().begin ? ErrorKind::earlier_sentence : ErrorKind::later_sentence;
  }

  // Whether `inner`'s words, or characters in a language scored by those, stand together in `outer`.
  bool holds_words(std::string_view outer, std::string_view inner) const {
    const std::vector<std::string_view> whole = units_of(outer, language_);
    const std::vector<std::string_view> part = units_of(inner, language_);
    return !std::ranges::search(whole, part).empty();
  }

  // A passage's questions usually come together.
  const std::vector<Span>& sentences_of(const Question& question) {
    if (split_passage_ != question.passage) sentences_ = sentence_spans(dataset_.passage_of(question));
    split_passage_ = question.passage;
    return sentences_;
  }

  const Dataset& dataset_;
  const Language& language_;
  bool squad2_;
  std::optional<std::uint32_t> split_passage_;
  std::vector<Span> sentences_;
};

}  // namespace

std::string label_of(ErrorKind kind) {
  static const Names labels = {"Correct",       "Too long",         "Too short",      "Overlapping",
                               "Same sentence", "Earlier sentence", "Later sentence", "Gold out of reach",
                               "No answer",     "Should abstain",   "Not in passage", "No prediction",
                               "Unlabelled"};
  return labels.at(static_cast<std::size_t>(kind));
}

void Judgements::add(Judged judged, std::string_view text) {
  judged.text.begin = static_cast<std::uint32_t>(texts.size());
  texts += text;
  judged.text.end = static_cast<std::uint32_t>(texts.size());
  answers.push_back(judged);
}

void Judgements::append(const Judgements& more) {
  for (std::size_t i = 0; i < more.answers.size(); ++i) add(more.answers[i], more.text(i));
}

Judgements judge(const Dataset& dataset, const Predictions& predictions) {
  Judge judge_one(dataset);
  Judgements all;
  all.answers.reserve(dataset.questions.size());
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    const Prediction& prediction = predictions.at(i);
    const Judged judged = judge_one(dataset.questions[i], prediction);
    all.add(judged, prediction.missing() ? "" : prediction.candidates[0].text);
  }
  return all;
}

Judged judge(const Dataset& dataset, std::size_t question, const Prediction& prediction) {
  return Judge(dataset)(dataset.questions.at(question), prediction);
}

std::optional<int> gold_rank(const Question& question, const Prediction& prediction, const Language& language) {
  if (!question.labelled()) return std::nullopt;
  const Gold gold(question, question.unanswerable, language);
  for (std::size_t i = 0; i < prediction.candidates.size(); ++i) {
    const std::string normal = normalize_answer(prediction.candidates[i].text, language);
    if (gold.match(normal).exact) return static_cast<int>(i) + 1;
  }
  return std::nullopt;
}

}  // namespace outspan
