#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <functional>
#include <memory>
#include <mutex>

#include "core/base/files.h"
#include "core/store/database/migrations.h"

// Only the .cpp files of core/store include this. The tables are in migrations.cpp.

namespace outspan {

// The connection to outspan.db. Each call is one transaction, which an exception rolls back, and SQLite's errors
// become Errors with a remedy. Other threads and processes wait meanwhile, so keep calls short and do not nest them.
class Database {
 public:
  using Work = std::function<void(SQLite::Database&)>;

  // Brings an older format up to date, after saving a backup beside it. A read-only one is migrated in a private copy.
  explicit Database(Path file, std::span<const char* const> migrations = workspace_migrations());

  void read(const Work& work);
  // For what the user made. Refused in a read-only workspace.
  void write(const Work& work);
  // For what can be rebuilt from steps/. In a read-only workspace it lasts until the workspace is closed.
  void write_index(const Work& work);

  bool read_only() const { return read_only_; }
  void require_writable() const;

 private:
  void migrate(std::span<const char* const> migrations);
  void transact(SQLite::TransactionBehavior behavior, const Work& work);

  Path file_;
  bool read_only_ = false;
  std::mutex mutex_;
  std::unique_ptr<SQLite::Database> connection_;
};

}  // namespace outspan
