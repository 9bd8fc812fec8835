#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/filter/filter.h"

// The vocabulary of filters. filter.cpp holds their grammar.

namespace outspan {

using RowTest = std::function<bool(Row)>;
using TextTest = std::function<bool(std::string_view)>;

// Something known about each row. Exactly one of `flag`, `number` and `text` is set.
struct FilterTerm {
  std::string name;
  RowTest flag;
  std::function<double(Row)> number;                 // NaN where it is unknown
  std::function<bool(Row, const TextTest&)> text;    // whether any of the row's texts passes
  std::function<std::uint64_t(Row)> key;             // of a model's answer or kind, to compare two models
  Names choices;                                     // the only values that the text takes, if they are few
  bool normalized = false;                           // the text is an answer, so `=` compares normal forms
  double most = std::numeric_limits<double>::max();  // a larger number is a mistake of scale
};

// These refer to their arguments, and one thread at a time may use them.
std::vector<FilterTerm> question_terms(const Comparison& comparison, const FilterContext& context);
std::vector<FilterTerm> model_terms(const Comparison& comparison, const FilterContext& context, std::size_t model);

// Whether a text holds `part`, in any letter case and however it is spaced.
TextTest text_holding(std::string_view part);

// Rows whose id, question, passage, gold or shown answers, tags or note hold `part`.
RowTest search_for(const Comparison& comparison, const FilterContext& context, std::string_view part);

}  // namespace outspan
