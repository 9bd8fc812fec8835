#pragma once

#include <cstdint>
#include <memory>

#include "core/base/files.h"

namespace outspan {

class Database;

using RunId = std::int64_t;

// A folder that holds outspan.db, steps/ and runs/. Any number of threads and processes may use one at a time.
// Copies are cheap and share one connection, so background work takes a copy.
class Workspace {
 public:
  // Throws InputError if the folder is not a workspace, or was written in a newer format.
  static Workspace open(const Path& folder);
  // As open, but makes the workspace if there is none.
  static Workspace create(const Path& folder);
  static bool exists(const Path& folder);

  const Path& folder() const { return folder_; }
  Path steps() const { return folder_ / "steps"; }
  Path runs() const { return folder_ / "runs"; }
  Path run_folder(RunId run) const { return runs() / std::to_string(run); }

  // It can be viewed, and every change is refused with an Error.
  bool read_only() const;

  // Small things that the window remembers about a workspace. A key that was never set is empty.
  std::string setting(const std::string& key) const;
  void set_setting(const std::string& key, const std::string& value) const;

  // For core/store only: see database.h.
  Database& database() const { return *database_; }

 private:
  explicit Workspace(const Path& folder);

  Path folder_;
  std::shared_ptr<Database> database_;
};

}  // namespace outspan
