#include "core/store/workspace.h"

#include "core/base/error.h"
#include "core/store/database/sql.h"

namespace outspan {

Workspace::Workspace(const Path& folder)
    : folder_(fs::canonical(folder)), database_(std::make_shared<Database>(folder_ / "outspan.db")) {}

bool Workspace::exists(const Path& folder) {
  std::error_code unknown;
  return fs::exists(folder / "outspan.db", unknown) ||
         (fs::is_directory(folder / "runs", unknown) && fs::is_directory(folder / "steps", unknown));
}

Workspace Workspace::open(const Path& folder) {
  if (!exists(folder)) {
    throw InputError(
        strf("{} is not a workspace; name a folder that holds outspan.db and that you may read.", folder.string()));
  }
  return Workspace(folder);
}

Workspace Workspace::create(const Path& folder) {
  if (exists(folder)) return Workspace(folder);
  if (std::error_code unknown; fs::is_regular_file(folder, unknown)) {
    throw InputError(strf("{} is a file; name a folder for the workspace.", folder.string()));
  }
  make_folder(folder / "steps");
  make_folder(folder / "runs");
  return Workspace(folder);
}

bool Workspace::read_only() const {
  return database_->read_only();
}

std::string Workspace::setting(const std::string& key) const {
  std::string value;
  database_->read([&](SQLite::Database& db) {
    SQLite::Statement query(db, "SELECT value FROM settings WHERE key = ?");
    if (with(query, key).executeStep()) read_row(query, value);
  });
  return value;
}

void Workspace::set_setting(const std::string& key, const std::string& value) const {
  database_->write_index([&](SQLite::Database& db) { execute(db, "REPLACE INTO settings VALUES (?, ?)", key, value); });
}

}  // namespace outspan
