#pragma once

#include "core/text/tokenizers/kinds.h"

namespace outspan {

// Completes `parts` with the added tokens of all the folder's files, the special ones among them, and the template.
// `listed` is added_tokens.json.
void add_special_tokens(const TokenizerSource& source, const TokenizerSource::Document& listed,
                        const TokenizerKind& kind, TokenizerParts& parts);

}  // namespace outspan
