#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "core/analysis/filter/filter.h"
#include "core/store/workspace.h"

// Stars, tags, notes and saved slices. Each change is on disk when its call returns.

namespace outspan {

// Of the rows that have any. A question is known by its id and text, whichever run or import brought it.
std::unordered_map<Row, Marks> load_marks(const Workspace& workspace, const Comparison& comparison);

void save_marks(const Workspace& workspace, const Question& question, const Marks& marks);

// Every tag that any question in the workspace has, the commonest first.
Names used_tags(const Workspace& workspace);

// Filters by name.
std::map<std::string, std::string> saved_slices(const Workspace& workspace);

// An empty filter removes the slice.
void save_slice(const Workspace& workspace, const std::string& name, const std::string& filter);

}  // namespace outspan
