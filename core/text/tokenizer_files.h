#pragma once

#include <functional>
#include <string>

#include "core/base/files.h"
#include "core/base/names.h"

namespace outspan {

// Every file that can belong to a tokenizer. A saved or exported model takes along those that its source has.
Names tokenizer_files();

// Whether the folder has a whole vocabulary of some kind.
bool has_tokenizer(const Path& folder);

// "tokenizer.json, vocab.txt, … or spm.model", for messages.
std::string vocabulary_choices();

// Calls fetch(file) for each file that `folder` may need; it brings the file there if there is one. Settings come
// before vocabularies, so that a download that was broken off never looks complete without them.
void fetch_tokenizer(const Path& folder, const std::function<void(const std::string&)>& fetch);

// What a model's identity needs to say about its tokenizer. It is empty for a WordPiece tokenizer that its main file
// describes in full, and for a translator's, because the identities of steps that read those are pinned.
std::string tokenizer_contents(const Path& folder);

}  // namespace outspan
