#include "core/store/runs/worked_time.h"

#include <algorithm>
#include <ctime>
#include <fstream>

#include "core/store/runs/run_record.h"

namespace outspan {

std::optional<double> worked_seconds(const Workspace& workspace, RunId run) {
  std::ifstream log(RunFiles(workspace, run).log);
  if (!log) return std::nullopt;
  double seconds = 0;
  std::optional<std::time_t> previous;  // absent while nobody works on it
  for (std::string line; std::getline(log, line);) {
    std::tm local{.tm_isdst = -1};
    const char* rest = ::strptime(line.c_str(), "%Y-%m-%d %H:%M:%S ", &local);
    if (!rest) continue;  // a message of several lines
    const std::string_view text = rest;
    const std::time_t time = std::mktime(&local);
    // A worker that was killed wrote no last line.
    if (previous && !text.starts_with("Running ")) seconds += std::max(0.0, std::difftime(time, *previous));
    const bool ended = text == "Done." || text == "Stopped." || text.starts_with("Failed: ");
    previous = ended ? std::nullopt : std::optional(time);
  }
  return seconds;
}

}  // namespace outspan
