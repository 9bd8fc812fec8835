#pragma once

#include "core/analysis/filter/terms.h"
#include "core/analysis/filter/tokens.h"

// What one condition of a filter means. filter.cpp holds the grammar around it.

namespace outspan {

[[noreturn]] inline void fail_at(const FilterToken& token, const std::string& problem) {
  throw FilterError(problem, token.place);
}

// A row passes if it passes all of the tests, or else any.
RowTest combined(std::vector<RowTest> tests, bool all);
RowTest negated(RowTest test);

// "term", or "term sign value": `sign` and `value` are both null or neither. Throws FilterError.
RowTest filter_condition(const Comparison& comparison, const FilterContext& context, const FilterToken& term,
                         const FilterToken* sign, const FilterToken* value);

}  // namespace outspan
