#include "core/store/database/migrations.h"

#include <array>

// A released migration never changes, since workspaces hold its result. A change to the tables is a new one at the end.

namespace outspan {
namespace {

constexpr const char* first_tables = R"sql(
-- What the user made.

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- names its folder in runs/
  name TEXT NOT NULL,
  plan_hash TEXT NOT NULL,
  created INTEGER NOT NULL,              -- seconds since 1970
  archived INTEGER NOT NULL DEFAULT 0,
  position INTEGER,                      -- in the queue; NULL unless it waits there
  failure TEXT NOT NULL DEFAULT '',
  claimed INTEGER NOT NULL DEFAULT 0,    -- work began and has not ended; only the run's lock says if it goes on
  revision INTEGER NOT NULL DEFAULT 0,   -- rises whenever work on it starts or ends
  host TEXT NOT NULL DEFAULT '',         -- the machine that last worked on it
  executor TEXT NOT NULL DEFAULT 'local',
  device TEXT NOT NULL DEFAULT 'auto',
  slurm_partition TEXT NOT NULL DEFAULT '',
  slurm_gpus INTEGER NOT NULL DEFAULT 1,
  slurm_time TEXT NOT NULL DEFAULT ''
);

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A question is known by its id and text, not by a run or a file, so its marks follow it wherever it appears.
CREATE TABLE annotations (
  question_id TEXT NOT NULL,
  question TEXT NOT NULL,
  starred INTEGER NOT NULL,
  tags TEXT NOT NULL,                    -- a JSON list
  note TEXT NOT NULL,
  PRIMARY KEY (question_id, question)
);

CREATE TABLE slices (name TEXT PRIMARY KEY, filter TEXT NOT NULL);

-- The index of steps/*/events.jsonl, which can be rebuilt.

CREATE TABLE logs (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,             -- its folder below steps/
  bytes_read INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  device TEXT NOT NULL DEFAULT '',
  failure TEXT NOT NULL DEFAULT '',
  activity TEXT NOT NULL DEFAULT '',
  done INTEGER NOT NULL DEFAULT 0,
  total INTEGER NOT NULL DEFAULT 0,
  seconds_left REAL
);

CREATE TABLE updates (
  log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
  step INTEGER NOT NULL,
  total INTEGER NOT NULL,
  qa_loss REAL,
  mlm_loss REAL,
  lr REAL NOT NULL,
  tokens_per_s REAL NOT NULL,
  memory INTEGER NOT NULL,
  PRIMARY KEY (log, step)
) WITHOUT ROWID;

CREATE TABLE evaluations (
  log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
  step INTEGER NOT NULL,
  data TEXT NOT NULL,
  dataset TEXT NOT NULL,
  questions INTEGER NOT NULL,
  em REAL,
  f1 REAL,
  mlm_loss REAL,
  decoder TEXT NOT NULL,
  predictions TEXT NOT NULL,
  PRIMARY KEY (log, step, data)
) WITHOUT ROWID;
)sql";

// The index holds metrics by name, so a new one needs no column. It fills again from the logs.
constexpr const char* named_metrics = R"sql(
DROP TABLE updates;
DROP TABLE evaluations;
DELETE FROM logs;

CREATE TABLE updates (
  log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
  number INTEGER NOT NULL,
  total INTEGER NOT NULL,
  metrics TEXT NOT NULL,                 -- a JSON object
  lr REAL NOT NULL,
  tokens_per_s REAL NOT NULL,
  memory INTEGER NOT NULL,
  PRIMARY KEY (log, number)
) WITHOUT ROWID;

CREATE TABLE evaluations (
  log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
  number INTEGER NOT NULL,               -- of the update
  data TEXT NOT NULL,
  event TEXT NOT NULL,                   -- its line of the log
  PRIMARY KEY (log, number, data)
) WITHOUT ROWID;
)sql";

constexpr const char* labels = R"sql(
CREATE TABLE labels (
  question_id TEXT NOT NULL,
  wording INTEGER NOT NULL,              -- a hash of the question's text and passage
  label TEXT NOT NULL,                   -- a JSON object
  PRIMARY KEY (question_id, wording)
) WITHOUT ROWID;

CREATE TABLE collection_passages (
  number INTEGER PRIMARY KEY,
  collection TEXT NOT NULL,
  title TEXT NOT NULL,
  text TEXT NOT NULL,
  language TEXT NOT NULL
);

CREATE TABLE collection_questions (
  number INTEGER PRIMARY KEY,
  passage INTEGER NOT NULL REFERENCES collection_passages ON DELETE CASCADE,
  id TEXT NOT NULL,
  text TEXT NOT NULL,
  label TEXT NOT NULL                    -- as its file gave it; one in `labels` takes its place
);
CREATE INDEX questions_by_passage ON collection_questions (passage);
)sql";

}  // namespace

std::span<const char* const> workspace_migrations() {
  static constexpr std::array migrations = {first_tables, named_metrics, labels};
  return migrations;
}

}  // namespace outspan
