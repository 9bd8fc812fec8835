#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/text/offsets.h"

namespace outspan {

// What to explain. An empty span stands for "no answer".
struct ExplainTarget {
  std::optional<Span> answer;  // by default, the model's best
  std::optional<Span> over;    // explains the answer's lead over this one
  bool operator==(const ExplainTarget&) const = default;
};

struct WordWeight {
  Span span;
  float weight = 0;  // above 0 for the answer, below 0 against it
  bool operator==(const WordWeight&) const = default;
};

// Why a model gave an answer: a weight for each word, in order.
struct Explanation {
  Span answer;
  std::optional<Span> over;
  std::vector<WordWeight> passage;
  std::vector<WordWeight> question;
  bool operator==(const Explanation&) const = default;
};

// {start, end}, in code points.
Json span_to_json(Span span, const Offsets& offsets);
// Throws InputError unless it lies in the text.
Span span_from_json(const Json& json, const Offsets& offsets);

// {answer: {text, start, end}, over, passage: [{start, end, weight}], question}.
Json explanation_to_json(const Explanation& explanation, std::string_view question, std::string_view passage);
// Throws InputError.
Explanation explanation_from_json(const Json& json, std::string_view question, std::string_view passage);

}  // namespace outspan
