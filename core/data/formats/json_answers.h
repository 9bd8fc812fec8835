#pragma once

#include <vector>

#include "core/data/formats/builder.h"
#include "core/data/formats/json_cursor.h"

namespace outspan {

// Reads a text, SQuAD's {text, answer_start}, MRQA's {text, char_spans}, a list of any of those, or Hugging Face's
// object of parallel lists.
std::vector<RawAnswer> read_answers(JsonCursor& json);

// Reads an offset or a list of them into `answers`, which grows to match.
void read_starts(JsonCursor& json, std::vector<RawAnswer>& answers);

// MRQA lists the answers that score apart from the spans that train. Gives each span its answer, spans first.
std::vector<RawAnswer> join_detected(std::vector<RawAnswer> detected, std::vector<RawAnswer> accepted);

std::optional<std::int64_t> read_offset(JsonCursor& json);
bool read_flag(JsonCursor& json);

}  // namespace outspan
