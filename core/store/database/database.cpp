#include "core/store/database/database.h"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/store/workspace.h"

namespace outspan {
namespace {

constexpr int application_id = 0x4f757473;  // "Outs"
constexpr int patience_ms = 60'000;

bool writable(const Path& path) {
  return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

[[noreturn]] void explain(const SQLite::Exception& error, const Path& file) {
  const char* remedy = "check that its disk is working";
  switch (error.getErrorCode()) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      remedy = "free some disk space, check that you may write there, and try again";
      break;
    case SQLITE_READONLY:
      remedy = "copy the workspace to a place that you can write to";
      break;
    case SQLITE_BUSY:
      remedy = "close any other program that has it open, and try again";
      break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      remedy = "restore it from a backup, or move it away to keep the runs without their notes and names";
      break;
    default:
      break;
  }
  throw Error(strf("{} cannot be used ({}); {}.", file.string(), error.what(), remedy));
}

// False for a database that is still empty.
bool has_tables(SQLite::Database& db, const Path& file) {
  const int format = db.execAndGet("PRAGMA user_version").getInt();
  if (db.execAndGet("PRAGMA application_id").getInt() != application_id) {
    if (db.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0) return false;
    throw InputError(strf("{} belongs to another program; choose another folder.", file.string()));
  }
  if (format > Workspace::format) {
    throw InputError(strf("{} is a workspace of format {}, and this Outspan reads format {}; install a newer Outspan.",
                          file.parent_path().string(), format, Workspace::format));
  }
  return true;
}

}  // namespace

// The default rollback journal stays, because WAL works on one host only and clusters share workspaces over NFS.
Database::Database(Path file) : file_(std::move(file)) {
  const bool exists = fs::exists(file_);
  read_only_ = !writable(file_.parent_path()) || (exists && !writable(file_));
  try {
    // A nameless database is temporary. As a private copy, it lets the index of a read-only workspace grow.
    connection_ = std::make_unique<SQLite::Database>(read_only_ ? "" : file_.string(),
                                                     SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_ms);
    if (read_only_ && exists) {
      SQLite::Database original(file_.string(), SQLite::OPEN_READONLY, patience_ms);
      const SQLite::Transaction steady(original);
      if (has_tables(original, file_)) SQLite::Backup(*connection_, original).executeStep();
    }
    connection_->exec("PRAGMA foreign_keys = ON");
  } catch (const SQLite::Exception& error) {
    explain(error, file_);
  }
  bool ready = false;
  read([&](SQLite::Database& db) { ready = has_tables(db, file_); });
  if (ready) return;
  write_index([&](SQLite::Database& db) {
    if (has_tables(db, file_)) return;  // another process was quicker
    db.exec(schema);
    db.exec(strf("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, Workspace::format));
  });
}

void Database::read(const Work& work) {
  transact(SQLite::TransactionBehavior::DEFERRED, work);
}

void Database::write(const Work& work) {
  require_writable();
  write_index(work);
}

void Database::write_index(const Work& work) {
  transact(SQLite::TransactionBehavior::IMMEDIATE, work);
}

void Database::require_writable() const {
  if (!read_only_) return;
  throw Error(strf("The workspace {} is read-only; copy it to a place that you can write to, and open the copy.",
                   file_.parent_path().string()));
}

void Database::transact(SQLite::TransactionBehavior behavior, const Work& work) {
  const std::scoped_lock lock(mutex_);
  try {
    SQLite::Transaction transaction(*connection_, behavior);
    work(*connection_);
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    explain(error, file_);
  }
}

}  // namespace outspan
