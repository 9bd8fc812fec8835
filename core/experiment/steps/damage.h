#pragma once

#include <string>

#include "core/base/files.h"

// A finished step's `done` file lists its other files with their sizes and checksums. The first release left it empty,
// so its steps are judged by whether their files end as they should.

namespace outspan {

// Writes `done`. It comes last, so a folder is either whole or not done.
void seal_folder(const Path& folder);

// Records that the folder's weights are about to be removed on purpose.
void excuse_weights(const Path& folder);

enum class Check {
  quick,     // every size, and the checksums of small files
  thorough,  // reads every byte
};

// "steps/1f3a…/data.json has 512 of its 2048 bytes". Empty if the folder is whole, or is not done.
std::string damage_in(const Path& folder, Check check);

}  // namespace outspan
