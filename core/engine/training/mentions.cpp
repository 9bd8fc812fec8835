#include "core/engine/training/mentions.h"

#include <ATen/ATen.h>

#include <map>
#include <set>

#include "core/base/interrupt.h"
#include "core/text/occurrences.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::set<Span> mentions_of(const Question& question, std::string_view passage) {
  std::set<Span> mentions;
  for (const Answer& answer : question.answers) {
    if (!answer.span) continue;
    mentions.insert(trimmed(*answer.span, passage));
    for (const Span other : occurrences(passage, answer.span->of(passage))) mentions.insert(other);
  }
  return mentions;
}

// A window, and the mentions in it with the positions of their first and last token.
struct Reading {
  const Window* window;
  std::map<Span, std::pair<int, int>> mentions;
};

// Only the windows that bear on a choice.
std::vector<Reading> readings_of(const Dataset& dataset, const Windows& windows) {
  std::vector<Reading> readings;
  std::set<Span> mentions;
  for (const Window& window : windows.all()) {
    const Question& question = dataset.questions[window.question];
    if (window.first_token == 0) mentions = mentions_of(question, dataset.passage_of(question));
    if (mentions.size() < 2) continue;
    Reading reading{&window};
    for (const Span mention : mentions) {
      if (const auto positions = windows.positions_of(window, mention)) reading.mentions[mention] = *positions;
    }
    if (!reading.mentions.empty()) readings.push_back(std::move(reading));
  }
  return readings;
}

}  // namespace

void choose_mentions(Dataset& dataset, Network& network, const Model& model, WindowShape shape,
                     const Reporter& reporter) {
  constexpr std::size_t windows_at_once = 32;
  const Windows windows(dataset, model.tokenizer, shape, Windows::Use::training);
  const std::vector<Reading> readings = readings_of(dataset, windows);
  if (readings.empty()) return;
  const Weights weights = prepacked(in_precision(model.weights, network.device.precision));
  std::map<std::uint32_t, std::pair<float, Span>> best;  // by question
  for (std::size_t done = 0; done < readings.size(); done += windows_at_once) {
    throw_if_interrupted();
    reporter.progress({"Choosing mentions in " + dataset.name, static_cast<std::int64_t>(done), std::ssize(readings)});
    const auto some = std::span(readings).subspan(done, std::min(windows_at_once, readings.size() - done));
    Batch batch;
    for (const Reading& reading : some) batch.push_back(sequence_of(windows, *reading.window));
    at::Tensor logits;
    network.run(batch, reporter, [&] { logits = network.logits(weights, batch); });
    const auto scores = logits.accessor<float, 2>();
    std::int64_t first = 0;
    for (const Reading& reading : some) {
      for (const auto& [mention, positions] : reading.mentions) {
        const float score = scores[first + positions.first][0] + scores[first + positions.second][1];
        auto& kept = best.try_emplace(reading.window->question, score, mention).first->second;
        if (score > kept.first) kept = {score, mention};
      }
      first += reading.window->length();
    }
  }
  // Training takes the first answer that has a place.
  for (const auto& [index, choice] : best) {
    Question& question = dataset.questions[index];
    const Answer chosen{std::string(choice.second.of(dataset.passage_of(question))), choice.second};
    question.answers.insert(question.answers.begin(), chosen);
  }
}

}  // namespace outspan
