#include "ui/data/roles.h"

#include <QRegularExpression>
#include <algorithm>

#include "core/data/read.h"
#include "core/experiment/file/roles.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

// From the words of its own name, or else of its folder's. Data is out of domain unless it says otherwise.
std::string suggested_role(const Path& path) {
  static const QRegularExpression separators("[^a-z]+");
  QStringList words;
  for (const Path& part :
       {path.filename(), path.parent_path().filename(), path.parent_path().parent_path().filename()}) {
    words << qs(part.string()).toLower().split(separators);
  }
  const std::string domain = words.contains("indomain") ? "id" : "ood";
  for (const QString& word : words) {
    if (word == "test") return "ood_test";
    if (word == "dev" || word == "val" || word == "valid" || word == "validation") return domain + "_val";
    if (word == "train") break;
  }
  return domain + "_train";
}

DataGroups course_groups(const Path& folder) {
  DataGroups groups;
  for (const DataRole& role : all_roles()) {
    for (const Path& candidate : {folder / role.course_folder, folder / "datasets" / role.course_folder}) {
      if (std::error_code unknown; fs::is_directory(candidate, unknown)) groups[role.name] = {candidate};
    }
  }
  return groups;
}

bool is_open(const DataGroups& groups, const Path& file) {
  return std::ranges::any_of(groups, [&file](const auto& group) {
    return std::ranges::count(group.second, file) > 0 || std::ranges::count(group.second, file.parent_path()) > 0;
  });
}

}  // namespace

Names data_roles() {
  Names names;
  for (const DataRole& role : all_roles()) names.push_back(role.name);
  return names;
}

DataGroups with_paths(DataGroups groups, const std::vector<Path>& paths, const Reporter& reporter) {
  for (const Path& given : paths) {
    const Path path = (fs::absolute(given) / "").lexically_normal().parent_path();
    if (DataGroups course = course_groups(path); !course.empty()) {
      groups = std::move(course);
      continue;
    }
    for (const Path& file : list_data_files(path, reporter)) {
      if (!is_open(groups, file)) groups[suggested_role(file)].push_back(file);
    }
  }
  return groups;
}

DataGroups with_role(DataGroups groups, const Path& file, const std::string& from, const std::string& to) {
  std::vector<Path>& paths = groups[from];
  // The other files of its folder stay.
  if (std::erase(paths, file) == 0 && std::erase(paths, file.parent_path()) > 0) {
    std::ranges::remove_copy(list_data_files(file.parent_path()), std::back_inserter(paths), file);
  }
  if (paths.empty()) groups.erase(from);
  if (!to.empty()) groups[to].push_back(file);
  return groups;
}

}  // namespace outspan
