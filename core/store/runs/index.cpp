#include "core/store/runs/index.h"

#include <algorithm>

#include "core/base/json.h"
#include "core/store/database/sql.h"
#include "core/store/runs/curves.h"

namespace outspan {
namespace {

// Others wait while a transaction lasts, so a large backlog is written in parts.
constexpr std::size_t events_per_transaction = 20'000;

constexpr std::string_view evaluations_sql =
    "SELECT event FROM evaluations WHERE log = (SELECT id FROM logs WHERE name = ?) ORDER BY ";

Evaluated read_evaluation(SQLite::Statement& row) {
  return std::get<Evaluated>(parse_event(row.getColumn(0).getString()).value());
}

std::int64_t log_size(const Path& folder) {
  std::error_code absent;
  const auto size = fs::file_size(event_log(folder), absent);
  return absent ? 0 : static_cast<std::int64_t>(size);
}

struct Backlog {
  std::string log;
  std::int64_t from = 0;
  EventBatch batch;
};

// Applies one log's events to its rows.
class LogWriter {
 public:
  explicit LogWriter(SQLite::Database& db)
      : db_(db),
        add_update_(db, "REPLACE INTO updates VALUES (?, ?, ?, ?, ?, ?, ?)"),
        add_evaluation_(db, "REPLACE INTO evaluations VALUES (?, ?, ?, ?)") {}

  void write(const Path& folder, Backlog& backlog) {
    open(backlog.log);
    if (log_size(folder) < row_.bytes_read) {  // the step was removed and begun again
      execute(db_, "DELETE FROM logs WHERE id = ?", id_);
      open(backlog.log);
    }
    // Another process may have indexed some of it meanwhile.
    if (row_.bytes_read != backlog.from) backlog.batch = read_events(folder, row_.bytes_read);
    for (const Event& event : backlog.batch.events) std::visit([this](const auto& one) { apply(one); }, event);
    const Progressed& progress = row_.progress;
    execute(db_, R"(
        UPDATE logs SET bytes_read = ?, seconds = ?, device = ?, failure = ?, activity = ?, done = ?, total = ?,
                        seconds_left = ? WHERE id = ?)",
            static_cast<std::int64_t>(backlog.batch.offset), row_.seconds, row_.device, row_.failure, progress.activity,
            progress.done, progress.total, progress.seconds_left, id_);
  }

 private:
  void open(const std::string& log) {
    execute(db_, "INSERT OR IGNORE INTO logs (name) VALUES (?)", log);
    SQLite::Statement query(db_, R"(
        SELECT id, bytes_read, seconds, device, failure, activity, done, total, seconds_left FROM logs WHERE name = ?)");
    with(query, log).executeStep();
    Progressed& progress = row_.progress;
    read_row(query, id_, row_.bytes_read, row_.seconds, row_.device, row_.failure, progress.activity, progress.done,
             progress.total, progress.seconds_left);
  }

  void apply(const Started& event) {
    execute(db_, "DELETE FROM updates WHERE log = ? AND number > ?", id_, event.update);
    execute(db_, "DELETE FROM evaluations WHERE log = ? AND number > ?", id_, event.update);
    row_.device = event.device;
    row_.failure.clear();
  }
  void apply(const Updated& event) {
    const std::string metrics = Json(event.metrics).dump();
    with(add_update_, id_, event.update, event.total, metrics, event.lr, event.tokens_per_s, event.memory).exec();
  }
  void apply(const Evaluated& event) { with(add_evaluation_, id_, event.update, event.data, event_line(event)).exec(); }
  void apply(const Progressed& event) { row_.progress = event; }
  void apply(const Noted& /*event*/) {}
  void apply(const Stopped& event) {
    row_.seconds += event.seconds;
    row_.failure = event.failure;
    row_.progress = {};
  }

  SQLite::Database& db_;
  SQLite::Statement add_update_;
  SQLite::Statement add_evaluation_;
  std::int64_t id_ = 0;
  LogSummary row_;
};

bool moves_a_curve(const Event& event) {
  return !std::holds_alternative<Progressed>(event) && !std::holds_alternative<Noted>(event);
}

}  // namespace

bool Index::catch_up(const Names& logs) {
  Names unknown;
  std::ranges::copy_if(logs, std::back_inserter(unknown), [&](const auto& log) { return !summaries_.contains(log); });
  load(unknown);

  bool moved = false;
  std::vector<Backlog> backlogs;
  std::size_t events = 0;
  const auto flush = [&] {
    if (backlogs.empty()) return;
    Names written;
    workspace_.database().write_index([&](SQLite::Database& db) {
      LogWriter writer(db);
      for (Backlog& backlog : backlogs) {
        writer.write(workspace_.steps() / backlog.log, backlog);
        written.push_back(backlog.log);
      }
    });
    load(written);
    backlogs.clear();
    events = 0;
  };
  const Path steps = workspace_.steps();
  for (const std::string& log : logs) {
    const std::int64_t known = summary(log).bytes_read;
    const std::int64_t size = log_size(steps / log);
    if (size == known) continue;
    const std::int64_t from = size < known ? 0 : known;
    EventBatch batch = read_events(steps / log, from);
    if (std::cmp_equal(batch.offset, known)) continue;  // only half a line has come
    moved = moved || size < known || std::ranges::any_of(batch.events, moves_a_curve);
    events += batch.events.size();
    backlogs.push_back({log, from, std::move(batch)});
    if (events >= events_per_transaction) flush();
  }
  flush();
  return moved;
}

const LogSummary& Index::summary(const std::string& log) const {
  static const LogSummary empty;
  const auto found = summaries_.find(log);
  return found == summaries_.end() ? empty : found->second;
}

void Index::load(const Names& logs) {
  if (logs.empty()) return;
  workspace_.database().read([&](SQLite::Database& db) {
    SQLite::Statement query(db, R"(
        SELECT bytes_read, seconds, device, failure, activity, done, logs.total, seconds_left,
               last.number, last.total, last.memory,
               (SELECT avg(tokens_per_s) FROM updates WHERE log = logs.id AND number > last.number - 20)
        FROM logs LEFT JOIN updates AS last
          ON last.log = logs.id AND last.number = (SELECT max(number) FROM updates WHERE log = logs.id)
        WHERE name = ?)");
    SQLite::Statement score(db, strf("{} number DESC LIMIT 1", evaluations_sql));
    for (const std::string& log : logs) {
      LogSummary& row = summaries_[log] = {};
      if (!with(query, log).executeStep()) continue;
      read_row(query, row.bytes_read, row.seconds, row.device, row.failure, row.progress.activity, row.progress.done,
               row.progress.total, row.progress.seconds_left, row.latest.update, row.latest.total, row.latest.memory,
               row.latest.tokens_per_s);
      if (with(score, log).executeStep()) row.score = read_evaluation(score);
    }
  });
}

std::vector<Updated> updates_of(const Workspace& workspace, const std::string& log) {
  std::vector<Updated> points;
  workspace.database().read([&](SQLite::Database& db) {
    SQLite::Statement query(db, R"(
        SELECT number, total, metrics, lr, tokens_per_s, memory FROM updates
        WHERE log = (SELECT id FROM logs WHERE name = ?) ORDER BY number)");
    for (with(query, log); query.executeStep();) {
      Updated& point = points.emplace_back();
      std::string metrics;
      read_row(query, point.update, point.total, metrics, point.lr, point.tokens_per_s, point.memory);
      const Json values = Json::parse(metrics);
      for (const auto& [name, value] : values.items()) point.metrics[name] = value.get<double>();
    }
  });
  return points;
}

std::vector<Evaluated> evaluations_of(const Workspace& workspace, const std::string& log) {
  std::vector<Evaluated> points;
  workspace.database().read([&](SQLite::Database& db) {
    SQLite::Statement query(db, strf("{} number, data", evaluations_sql));
    for (with(query, log); query.executeStep();) points.push_back(read_evaluation(query));
  });
  return points;
}

}  // namespace outspan
