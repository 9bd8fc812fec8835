#pragma once

#include "core/base/files.h"

namespace outspan {

enum class FileKind {
  json,
  table,
  binary,  // a spreadsheet or the like, which has to be exported first
  bare,    // without an extension, as the course's files are
  other,
};

// By the name alone, less any ".gz".
FileKind kind_of_file(const Path& file);

}  // namespace outspan
