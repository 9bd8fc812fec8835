#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/comparison.h"

namespace outspan {

struct Slice {
  std::string label;
  std::string filter;  // picks these rows from those that were sliced
  Rows rows;

  // Too few questions for its score to be trusted.
  bool small() const { return rows.size() < 30; }
};

enum class Facet { dataset, passage_length, answer_length, answer_position, question_word };
inline Names names_of(Facet) {
  return {"Dataset", "Passage length", "Answer length", "Answer position", "Question word"};
}

// The slices that hold any of the rows, in their natural order.
std::vector<Slice> slice_by(const Comparison& comparison, Facet facet, std::span<const Row> rows);

// A filter about one model: "baseline.correct".
std::string model_term(const Comparison& comparison, std::size_t model, std::string_view property);

// Questions on which exactly the same models succeed.
struct Pattern {
  std::vector<bool> members;  // for each of the models
  Slice slice;
};

// `verbatim` is stricter than EM: the answer must equal a gold one character for character, as in paper 1's section 5.
enum class Rightness { correct, verbatim };
inline Names names_of(Rightness) {
  return {"correct", "verbatim"};
}

bool is_right(const Comparison& comparison, std::size_t model, Row row, Rightness rightness);

// Which models got which labelled questions right, most frequent first.
std::vector<Pattern> right_patterns(const Comparison& comparison, const Models& models, std::span<const Row> rows,
                                    Rightness rightness = Rightness::correct);

// In code points; 0 without rows.
double mean_passage_length(const Comparison& comparison, std::span<const Row> rows);

}  // namespace outspan
