#pragma once

#include "core/base/files.h"

namespace outspan {

enum class FileKind {
  json,
  table,
  binary,  // Parquet, Arrow or a workbook
  bare,    // without an extension, as the course's files are
  other,
};

// By the name alone, less any ".gz".
FileKind kind_of_file(const Path& file);

// In lower case, and less any ".gz".
std::string data_extension(const Path& file);

}  // namespace outspan
