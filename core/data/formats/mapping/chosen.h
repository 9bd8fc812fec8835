#pragma once

#include "core/data/formats/records.h"
#include "core/data/options.h"

// The columns that the user chose, as a file has them.

namespace outspan {

// A reader that knows the columns of passages and questions by their chosen and usual names.
RecordReader reader_for(const Columns& chosen);

struct LocatedColumns {
  Columns found;    // with paths that start at a record
  Columns missing;  // as they were given
  Names paths;      // of the file's first records, to suggest
};

// A path may start above the records, as data.paragraphs.context does, or leave out the keys that lead to it.
LocatedColumns locate_columns(std::string_view bytes, const Path& file, const Columns& chosen);

// For the first of `missing`.
[[noreturn]] void refuse_missing(const std::string& origin, const Columns& missing, const Names& paths);

// Each once. A list of objects is named as well as their members.
void add_paths(const Value& record, Names& paths);

}  // namespace outspan
