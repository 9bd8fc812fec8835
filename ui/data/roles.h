#pragma once

#include "core/base/reporter.h"
#include "ui/session/session.h"

// What the opened files are for. Roles are the group names that the shipped recipes use.

namespace outspan {

// id_train, id_val, ood_train, ood_val and ood_test.
Names data_roles();

// Adds files and folders to those that are open, in the roles that their names suggest. A folder shaped like the
// course's datasets/ takes the place of everything else. Throws InputError for a folder without data.
DataGroups with_paths(DataGroups groups, const std::vector<Path>& paths, const Reporter& reporter = {});

// Moves one file to another role, or closes it if `to` is empty.
DataGroups with_role(DataGroups groups, const Path& file, const std::string& from, const std::string& to);

}  // namespace outspan
