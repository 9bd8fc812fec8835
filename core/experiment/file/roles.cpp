#include "core/experiment/file/roles.h"

#include <algorithm>

#include "core/base/format.h"

namespace outspan {

const std::vector<DataRole>& all_roles() {
  static const std::vector<DataRole> roles = {
      {"id_train", "indomain_train", "in-domain training data"},
      {"id_val", "indomain_val", "in-domain validation data"},
      {"ood_train", "oodomain_train", "out-of-domain training data"},
      {"ood_val", "oodomain_val", "out-of-domain validation data"},
      {"ood_test", "oodomain_test", "out-of-domain test data"},
  };
  return roles;
}

std::string describe_role(const std::string& group) {
  const auto role = std::ranges::find(all_roles(), group, &DataRole::name);
  return role == all_roles().end() ? group : strf("{} ({})", role->description, group);
}

bool is_absent_course_folder(const Path& path) {
  const bool of_course = std::ranges::count(all_roles(), path.filename().string(), &DataRole::course_folder) > 0;
  std::error_code unknown;
  return of_course && path.parent_path().filename() == "datasets" && !fs::exists(path, unknown);
}

std::string missing_data_text(const std::string& group) {
  if (std::ranges::count(all_roles(), group, &DataRole::name) == 0)
    return "the group is empty; name a file or a folder.";
  return strf(
      "this needs {}. Open your files in the Data view, or press Get the MRQA data there; on the command line, add "
      "--data {}=PATH.",
      describe_role(group), group);
}

}  // namespace outspan
