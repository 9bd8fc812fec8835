#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/experiment/steps/events.h"
#include "core/store/workspace.h"

// Keeps the tables `logs`, `updates` and `evaluations` level with the steps' event logs. For core/store only.

namespace outspan {

struct LogSummary {
  std::int64_t bytes_read = 0;
  double seconds = 0;
  std::string device;
  std::string failure;
  Progressed progress;
  Updated latest;  // with tokens_per_s averaged over the last updates
  std::optional<Evaluated> score;
};

class Index {
 public:
  explicit Index(Workspace workspace) : workspace_(std::move(workspace)) {}

  // Reads what has been added to these logs. Returns whether any of them gained or lost a point.
  bool catch_up(const Names& logs);

  // As of the last catch_up that named it.
  const LogSummary& summary(const std::string& log) const;

  // For when rows may have been deleted by others.
  void forget() { summaries_.clear(); }

 private:
  void load(const Names& logs);

  Workspace workspace_;
  std::unordered_map<std::string, LogSummary> summaries_;
};

}  // namespace outspan
