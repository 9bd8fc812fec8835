#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/analysis/comparison.h"

// The filter language, which docs/analyse.md describes:
//   augmented.correct and not baseline.correct and passage.length > 2000
//   "tuned (seed 2)".too_long or (A.f1 > B.f1 and dataset = race) or starred or tag = odd or "text to search for"

namespace outspan {

class Wordings;

struct Marks {
  bool starred = false;
  Names tags;
  std::string note;
};

struct FilterContext {
  Models shown;                                // whom `any`, `all`, `agree` and text search mean
  std::map<std::string, std::size_t> letters;  // "A" → a model's index
  std::unordered_map<Row, Marks> marks;        // only rows that have any
  std::map<std::string, Rows> lists;           // questions that a page picked, in order, by name
  std::shared_ptr<const Wordings> wordings;    // of this comparison; if null, each filter works out its own
};

class FilterError : public InputError {
 public:
  FilterError(const std::string& problem, Span place) : InputError(problem), place(place) {}
  Span place;  // bytes of the filter's text
};

// The rows that pass, in order; all of them for an empty filter. Throws FilterError.
Rows filter_rows(const Comparison& comparison, std::string_view filter, const FilterContext& context);

// Quotes any text. On its own the result is a filter that searches ids, questions, passages, answers and notes.
std::string filter_text(std::string_view text);

// A model's name, a dataset's or a tag as a filter spells it: quoted only if it has to be.
std::string filter_name(std::string_view name);

// A filter that passes what both do. Either may be empty.
std::string filter_both(std::string_view first, std::string_view second);

// Everything that can be typed as one term, for completion: "baseline.correct", "passage.length", "starred".
Names filter_terms(const Comparison& comparison, const FilterContext& context);

}  // namespace outspan
