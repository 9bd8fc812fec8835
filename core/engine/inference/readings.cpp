#include "core/engine/inference/readings.h"

#include "core/analysis/scoring/ensemble.h"
#include "core/analysis/scoring/excerpt.h"
#include "core/engine/inference/long_answers.h"
#include "core/experiment/answering.h"

namespace outspan {
namespace {

// One bar for all the readings. The later ones would repeat the first's warnings.
Reporter reporter_for(int reading, int readings, std::int64_t questions, const Reporter& whole) {
  Reporter part = whole;
  part.progress = [=, &whole](Progress progress) {
    const std::int64_t done = progress.done * questions / std::max<std::int64_t>(1, progress.total);
    progress.done = (reading * questions + done) / readings;
    progress.total = questions;
    whole.progress(progress);
  };
  if (reading > 0) part.warn = [](const std::string&) {};
  return part;
}

// Where an excerpt would be the whole passage, the first reading stands.
Predictions reread(const Dataset& dataset, const Windows& windows, const Predictions& first, std::size_t most_tokens,
                   const std::function<Predictions(const Dataset&)>& answer) {
  Dataset shortened{dataset.name};
  std::vector<std::pair<std::size_t, PassageExcerpt>> excerpts;  // with their questions' numbers
  for (std::size_t number = 0; number < first.size(); ++number) {
    const Question& question = dataset.questions[number];
    PassageExcerpt excerpt(dataset.passage_of(question), first[number], most_tokens,
                           [&](Span part) { return windows.count_tokens(question.passage, part); });
    if (excerpt.whole()) continue;
    shortened.questions.push_back({question.id, question.text, static_cast<std::uint32_t>(excerpts.size())});
    shortened.passages.push_back({.text = excerpt.text()});
    excerpts.emplace_back(number, std::move(excerpt));
  }
  Predictions again = first;
  if (excerpts.empty()) return again;
  const Predictions answers = answer(shortened);
  for (std::size_t i = 0; const auto& [number, excerpt] : excerpts) again[number] = excerpt.in_passage(answers[i++]);
  return again;
}

}  // namespace

Predictions answer_in_readings(Network& network, const Model& model, const Dataset& dataset,
                               const PredictSettings& settings, const Reporter& reporter, KeptLogits& kept) {
  const WindowShape shape = fitting_shape(shape_of(settings), model, reporter);
  const Windows windows(dataset, model.tokenizer, shape, Windows::Use::prediction);
  warn_of_long_answers(dataset, windows, settings.max_answer_tokens, reporter);
  if (settings.readings == 1)
    return answer_questions(network, model.weights, dataset, windows, settings, reporter, &kept);

  PredictSettings each = settings;
  each.candidates = std::max(settings.candidates, PredictSettings().candidates);
  each.no_answer =
      answer_rules(settings, dataset).may_abstain ? NoAnswer::allow : NoAnswer::never;  // excerpts have no labels
  const auto answer = [&](int reading, const Dataset& questions, const Windows& cut) {
    return answer_questions(network, model.weights, questions, cut, each,
                            reporter_for(reading, settings.readings, std::ssize(dataset.questions), reporter), &kept);
  };
  Predictions predictions = answer(0, dataset, windows);
  std::vector<Member> readings{{"", predictions}};
  for (int reading = 1; reading < settings.readings; ++reading) {
    readings.push_back(
        {"", reread(dataset, windows, predictions, excerpt_tokens.at(reading - 1), [&](const Dataset& shortened) {
           return answer(reading, shortened, Windows(shortened, model.tokenizer, shape, Windows::Use::prediction));
         })});
  }
  Predictions means = sum_probabilities(readings);
  for (std::size_t number = 0; number < predictions.size(); ++number) {
    std::vector<Candidate>& best = predictions[number].candidates = std::move(means[number].candidates);
    best.resize(std::min<std::size_t>(best.size(), settings.candidates));
  }
  return predictions;
}

}  // namespace outspan
