#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/explanation.h"
#include "core/data/dataset.h"
#include "core/experiment/settings.h"

// The lines that `outspan serve` reads and writes, less their ids. docs/ask.md describes them.

namespace outspan {

// One question about one passage.
struct Query {
  std::string question;
  std::string passage;
  PredictSettings settings;  // with `no_answer: auto` the model must answer, since there are no labels to go by
  std::vector<Span> gold;    // only sets Prediction::gold_out_of_reach; an empty span is an answer without a place

  // Of this one question.
  Dataset dataset() const;
};

Json query_to_json(const Query& query);
// The line's `settings` replace those of `defaults`. Throws InputError.
Query query_from_json(const Json& line, const PredictSettings& defaults);

// A line's `explain`.
Json target_to_json(const ExplainTarget& target, std::string_view passage);
ExplainTarget target_from_json(const Json& json, std::string_view passage);

// {answers: [{text, start, end, probability}]}. "No answer" is the empty text at 0.
Json answers_to_json(const Prediction& prediction, const Query& query);
Prediction answers_from_json(const Json& line, std::string_view passage);

}  // namespace outspan
