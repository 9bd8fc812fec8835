#pragma once

#include <string_view>

#include "core/base/names.h"
#include "core/text/tokenizer.h"

namespace outspan {

// What a model sees of a text's white space. Byte-level tokenizers make tokens of line breaks and further spaces, and
// spell the word after a line break as if it were glued on. Models that learnt from SQuAD have met little of either.
enum class Spacing {
  kept,    // all of it, as in Transformers
  single,  // one space for each run, and none at the text's ends
};
inline Names names_of(Spacing) {
  return {"kept", "single"};
}

// Replaces `tokens` with those of the text so spaced. Their spans are complete, and lie in `text` as it is.
void encode_spaced(const Tokenizer& tokenizer, std::string_view text, Spacing spacing, Tokens& tokens);

}  // namespace outspan
