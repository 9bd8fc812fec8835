#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/json.h"
#include "core/base/names.h"

namespace outspan {

// What a column of a data file is for.
enum class ColumnRole { passage, question, answer, start, end, id, title, unanswerable };
inline Names names_of(ColumnRole) {
  return {"passage", "question", "answer", "start", "end", "id", "title", "unanswerable"};
}

// A path is a column's name, or keys joined by dots. Only answers and their offsets may have several.
using Columns = std::map<ColumnRole, Names>;

// Throws InputError for an unknown role, an empty path, or a second path for a role that takes one.
void add_column(Columns& columns, std::string_view role, std::string_view path);

// "passage=body, question=query".
std::string describe(const Columns& columns);

// What the user says about a dataset, beyond where it is.
struct DatasetOptions {
  Columns columns;       // the other roles are found by their usual names
  std::string language;  // see Dataset::language

  bool operator==(const DatasetOptions&) const = default;
};

// As an experiment spells them.
void to_json(Json& json, const DatasetOptions& options);
void from_json(const Json& json, DatasetOptions& options);

// `general`, with whatever `particular` sets taking its place.
DatasetOptions overlaid(DatasetOptions general, const DatasetOptions& particular);

}  // namespace outspan
