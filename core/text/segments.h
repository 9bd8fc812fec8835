#pragma once

#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace outspan {

// English sentences in order, without the spaces around them. Every other character lies in exactly one.
// A blank line ends a sentence; abbreviations and initials do not.
std::vector<Span> sentence_spans(std::string_view text);

// Runs of letters, digits and accents, joined over an inner hyphen or apostrophe ("well-known", "don't") and over the
// point or comma in a number. Each Chinese character is a word.
std::vector<Span> word_spans(std::string_view text);

}  // namespace outspan
