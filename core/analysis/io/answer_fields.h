#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/names.h"

// What the columns and keys in other tools' predictions mean.

namespace outspan {

enum class AnswerField {
  unknown,
  id,
  prediction,  // the model's answer, beyond doubt
  output,      // the model's answer, or in a table one of several models'
  candidates,  // a list of the model's answers, best first
  answer,      // the gold answer if there is also a prediction, else the model's
  text,        // of a candidate
  answers,     // gold answers, unless they have scores
  gold,
  probability,  // or a score on another scale, which the values show
  start,
  start_logit,
  question,  // or its passage
  detail,    // anything else about a question or an answer
  run,       // describes a whole run, unless its values differ
  wrapper,   // holds all of a JSON file's predictions
  columns,   // names the values in each row of a JSON table
};

struct FieldMeaning {
  AnswerField field = AnswerField::unknown;
  std::size_t rank = 0;  // among that field's names, of which the first that is present counts
};

const Names& names_of_field(AnswerField field);

// Case, spaces, "_" and "-" do not count.
FieldMeaning meaning_of_field(std::string_view name);

// Which of a record's columns or keys holds the field.
std::optional<std::size_t> find_field(std::span<const FieldMeaning> meanings, AnswerField field);

// A number as a program or a spreadsheet writes it: "0.93", "0,93", "9.3e-01" or "93%", which all give 0.93.
std::optional<double> parse_score(std::string_view text);

// An offset in a passage, if that is what the text holds.
std::optional<std::int64_t> parse_start(std::string_view text);

// Whether these values are scores or flags, which a file may hold where answers are expected. Blank ones do not count.
bool are_scores(std::span<const std::string_view> values);

}  // namespace outspan
