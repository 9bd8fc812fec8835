#pragma once

#include "core/base/files.h"
#include "core/text/tokenizers/parts.h"

namespace outspan {

// Finds the kind of a model folder's tokenizer as Transformers does, and reads it. Throws InputError.
TokenizerParts read_tokenizer(const Path& folder);

}  // namespace outspan
