#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"

// The groups of data that the shipped recipes know by name.

namespace outspan {

struct DataRole {
  std::string name;           // "ood_train"
  std::string course_folder;  // "oodomain_train"
  std::string description;
};

const std::vector<DataRole>& all_roles();

// "out-of-domain training data (ood_train)", or the bare name of a group that is no role.
std::string describe_role(const std::string& group);

// Whether this is where a recipe looks for the course's data, and nothing is there. The user never typed such a path.
bool is_absent_course_folder(const Path& path);

// That a group which is needed has no files, and how to give it some.
std::string missing_data_text(const std::string& group);

}  // namespace outspan
