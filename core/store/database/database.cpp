#include "core/store/database/database.h"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.h"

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

// 0 for a database that is still empty.
std::size_t format_of(SQLite::Database& db, const Path& file, std::size_t newest) {
  if (db.execAndGet("PRAGMA application_id").getInt() != application_id) {
    if (db.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0) return 0;
    throw InputError(strf("{} belongs to another program; choose another folder.", file.string()));
  }
  const std::size_t format = db.execAndGet("PRAGMA user_version").getUInt();
  if (format > newest) {
    throw InputError(strf("{} is a workspace of format {}, and this Outspan reads format {}; install a newer Outspan.",
                          file.parent_path().string(), format, newest));
  }
  return format;
}

// Through SQLite, because closing the file after copying it would drop this process's locks on it.
void back_up(const Path& file, std::size_t format) {
  SQLite::Database original(file.string(), SQLite::OPEN_READONLY, patience_ms);
  SQLite::Database copy(strf("{}.format-{}", file.string(), format), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  const int status = SQLite::Backup(copy, original).executeStep();
  if (status != SQLITE_DONE) throw SQLite::Exception("its backup could not be written", status);
}

}  // namespace

// The default rollback journal stays, because WAL works on one host only and clusters share workspaces over NFS.
Database::Database(Path file, std::span<const char* const> migrations) : file_(std::move(file)) {
  const bool exists = fs::exists(file_);
  read_only_ = !writable(file_.parent_path()) || (exists && !writable(file_));
  try {
    // A nameless database is temporary. As a private copy, it lets the index of a read-only workspace grow.
    connection_ = std::make_unique<SQLite::Database>(read_only_ ? "" : file_.string(),
                                                     SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_ms);
    if (read_only_ && exists) {
      SQLite::Database original(file_.string(), SQLite::OPEN_READONLY, patience_ms);
      const SQLite::Transaction steady(original);
      if (format_of(original, file_, migrations.size()) > 0) SQLite::Backup(*connection_, original).executeStep();
    }
    connection_->exec("PRAGMA foreign_keys = ON");
  } catch (const SQLite::Exception& error) {
    explain(error, file_);
  }
  migrate(migrations);
}

void Database::migrate(std::span<const char* const> migrations) {
  std::size_t first_format = 0;
  read([&](SQLite::Database& db) { first_format = format_of(db, file_, migrations.size()); });
  for (std::size_t format = first_format; format < migrations.size(); ++format) {
    write_index([&](SQLite::Database& db) {
      if (format_of(db, file_, migrations.size()) > format) return;  // another process was quicker
      if (format > 0 && format == first_format && !read_only_) back_up(file_, format);
      db.exec(migrations[format]);
      db.exec(strf("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format + 1));
    });
  }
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
