#pragma once

#include <string>

#include "core/analysis/comparison.h"
#include "core/analysis/io/answer_file.h"

namespace outspan::test {

// The first place of `text` in the passage.
inline Span span_in(std::string_view passage, std::string_view text) {
  const auto begin = static_cast<std::uint32_t>(passage.find(text));
  return {begin, begin + static_cast<std::uint32_t>(text.size())};
}

// Adds a question, whose id is the dataset's name and its number, on the dataset's last passage.
inline void ask(Dataset& dataset, const std::string& question, const std::string& gold) {
  const auto passage = static_cast<std::uint32_t>(dataset.passages.size() - 1);
  const std::string id = dataset.name + std::to_string(dataset.questions.size());
  dataset.questions.push_back({id, question, passage, {{gold, span_in(dataset.passages.back().text, gold)}}});
}

// Six questions in two datasets.
inline std::vector<Dataset> mills_and_films() {
  Dataset mills{"mills",
                {{"", "Zoë 🙂 built the mill in 1902. It grinds rye and spelt for São Paulo. Her son sold it."}}};
  ask(mills, "Who built the mill?", "Zoë");
  ask(mills, "In which year was it built?", "1902");
  ask(mills, "What does it grind?", "rye and spelt");
  ask(mills, "Where does the flour go?", "São Paulo");
  Dataset films{"short films",
                {{"", "Ada meets <b>Ben</b> at noon. " + std::string(2000, '.') + " They buy two boats."}}};
  ask(films, "Whom does Ada meet?", "Ben");
  ask(films, "How many boats do they buy?", "two");
  return {mills, films};
}

// Imports one answer for each row, in order; rows beyond the list have none.
inline void add_model(Comparison& comparison, const std::string& name, const Names& answers) {
  AnswerSet set{name};
  for (Row row = 0; row < answers.size(); ++row) set.by_id[comparison.question(row).id] = {{{answers[row]}}};
  comparison.add(name, place_answers(set, comparison.datasets()).predictions);
}

inline Comparison three_models() {
  Comparison comparison(mills_and_films());
  add_model(comparison, "baseline", {"Zoë", "in 1902", "rye", "Her son", "Ada", "two"});
  add_model(comparison, "MLM-QAlt", {"Zoë", "1902", "rye and spelt", "São Paulo", "Ada", "two boats"});
  add_model(comparison, "tuned (seed 2)", {"zoë", "1902", "=1+1", "São Paulo", "Ben"});
  return comparison;
}

}  // namespace outspan::test
