#pragma once

#include "core/base/random.h"
#include "core/store/answers/imports.h"

namespace outspan::test {

// A passage of `words` made-up words in sentences, and where each word lies. One in ten has an accent somewhere.
inline Passage made_up_passage(std::size_t number, std::size_t words, std::vector<Span>& places) {
  Random random(0, "passage", number);
  std::string text = number % 10 == 0 ? "Café " : "";
  places.clear();
  for (std::size_t i = 0; i < words; ++i) {
    const auto begin = static_cast<std::uint32_t>(text.size());
    for (std::size_t left = 2 + random.below(7); left > 0; --left) text += static_cast<char>('a' + random.below(26));
    if (i % 20 == 0) text[begin] = static_cast<char>(text[begin] - 'a' + 'A');
    places.push_back({begin, static_cast<std::uint32_t>(text.size())});
    text += i % 20 == 19 ? ". " : " ";
  }
  return {"", text};
}

// Fills a workspace with 100,000 questions, on 20,000 passages of 250 to 2,400 characters, and 10 imported models named
// m0 to m9 with five candidates for each question.
inline void write_big_workspace(const Path& folder) {
  constexpr std::uint32_t passages = 20'000;
  constexpr int models = 10;
  PendingImport import{"big", {{"big"}}};
  Dataset& dataset = import.datasets.front();
  for (int m = 0; m < models; ++m) import.models.push_back({strf("m{}", m), {{Predictions()}}});
  std::vector<Span> places;
  for (std::uint32_t p = 0; p < passages; ++p) {
    Random random(0, "questions", p);
    const std::string& text = dataset.passages.emplace_back(made_up_passage(p, 40 + random.below(360), places)).text;
    const auto phrase = [&](std::size_t first) {
      return Span{places[first].begin, places[first + random.below(4)].end};
    };
    for (int q = 0; q < 5; ++q) {
      const std::size_t first = random.below(places.size() - 4);
      const Span gold = phrase(first);
      const std::string question = strf("{} is {}?", q % 2 ? "What" : "Who", text.substr(places[q].begin, 45));
      dataset.questions.push_back({strf("q{}-{}", p, q), question, p, {{std::string(gold.of(text)), gold}}});
      for (int m = 0; m < models; ++m) {
        Prediction& prediction = import.models[m].answers.predictions.front().emplace_back();
        for (int c = 0; c < 5; ++c) {
          const bool right = c == 0 && random.chance(0.4 + 0.02 * m);
          const Span span = right ? gold : phrase(random.chance(0.3) ? first : random.below(places.size() - 4));
          prediction.candidates.push_back({std::string(span.of(text)), span, 0.5F / static_cast<float>(c + 1)});
        }
      }
    }
  }
  store_import(Workspace::create(folder), import);
}

}  // namespace outspan::test
