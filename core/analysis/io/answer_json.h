#pragma once

#include <string>
#include <string_view>

#include "core/analysis/io/answer_file.h"

namespace outspan {

// Reads {id: answer}, {id: [{text, probability}…]} or [{id, prediction_text}…] into `set`.
void read_answer_json(std::string_view text, const std::string& origin, AnswerSet& set);

// An id may come again only with the same answer. `place` says where, for the error: "x.csv, line 7".
void add_read_answer(AnswerSet& set, const std::string& id, Prediction prediction, const std::string& place);

}  // namespace outspan
