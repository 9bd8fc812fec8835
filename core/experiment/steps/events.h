#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/answer_rules.h"
#include "core/base/files.h"

// A step tells the window what it is doing by appending lines of JSON to events.jsonl in its folder.

namespace outspan {

// Values by the names in all_metrics(). In a log's line, each is a key of its own.
struct Metrics : std::map<std::string, double> {
  using map::map;

  std::optional<double> value(const std::string& name) const;
  double sum() const;
  // "QA loss 1.2345, MLM loss 2.3456".
  std::string text() const;
};

// Work begins or resumes. Updates and evaluations already logged after `update` were lost with their weights and
// will be logged again, so a reader drops them.
struct Started {
  std::int64_t update = 0;
  std::string device;
};

struct Updated {
  std::int64_t update = 0;  // counts from 1
  std::int64_t total = 0;
  Metrics metrics;  // none if the update was skipped
  double lr = 0;
  double tokens_per_s = 0;
  std::int64_t memory = 0;  // bytes in use on the device
};

// Over some of a dataset's questions.
struct PartScores {
  std::int64_t questions = 0;
  double em = 0;
  double f1 = 0;
};

struct Evaluated {
  std::int64_t update = 0;
  std::string data;  // Evaluation::key: in a workspace, the id of the step that holds the questions
  std::string dataset;
  std::int64_t questions = 0;  // that have labels
  std::optional<double> em;    // absent without labels, and for masked LM alone
  std::optional<double> f1;
  Metrics metrics;  // held-out losses
  Decoder decoder = Decoder::standard;
  std::string predictions;               // a file, relative to the log's folder; empty for masked LM alone
  std::int64_t tokens = 0;               // that `metrics` are means over; 0 in a log that does not say
  std::optional<AnswerRules> rules;      // absent in a log that does not say
  std::optional<PartScores> answerable;  // these two only where some questions are unanswerable
  std::optional<PartScores> unanswerable;
};

// Several datasets' evaluations as one: EM and F1 over all their questions, and losses over all their tokens.
Evaluated pooled(std::span<const Evaluated> evaluations);

// What chooses weights and settings, higher being better: F1, or else minus the held-out loss.
std::optional<double> selection_score(const Evaluated& evaluation);

struct Progressed {
  std::string activity;
  std::int64_t done = 0;
  std::int64_t total = 0;
  std::optional<double> seconds_left;
};

struct Noted {
  std::string text;
  bool warning = false;
};

// Work ends for now. A step that was resumed has several; its time is their sum.
struct Stopped {
  double seconds = 0;
  std::string failure;  // cause and remedy; empty if it finished or was interrupted
};

using Event = std::variant<Started, Updated, Evaluated, Progressed, Noted, Stopped>;

// One line of a log, without its line end, and the reverse. A line that is damaged, or of an unknown type, is no event.
std::string event_line(const Event& event);
std::optional<Event> parse_event(const std::string& line);

Path event_log(const Path& folder);

void append_event(const Path& folder, const Event& event);

struct EventBatch {
  std::vector<Event> events;
  std::uintmax_t offset = 0;  // where to go on reading
};

// The whole lines from `offset` on. A line that a crash cut short is passed over; a missing log is empty.
EventBatch read_events(const Path& folder, std::uintmax_t offset = 0);

// A log with what was lost dropped and repeats merged, in order of update.
struct History {
  std::vector<Updated> updates;
  std::vector<Evaluated> evaluations;
  double seconds = 0;
};

History read_history(const Path& folder);

}  // namespace outspan
