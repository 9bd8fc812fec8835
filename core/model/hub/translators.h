#pragma once

#include <string>

#include "core/base/files.h"
#include "core/base/reporter.h"

namespace outspan {

// `model_folder` for a translator. If a default translator's main branch has only pickled weights, the pull request
// that is known to convert them is used.
Path translator_folder(const std::string& model, const Reporter& reporter);

}  // namespace outspan
