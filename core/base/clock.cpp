#include "core/base/clock.h"

namespace outspan {

std::optional<double> TimeLeft::seconds(const Progress& progress) {
  if (progress.done >= progress.total) {
    starts_.erase(progress.activity);
    return std::nullopt;
  }
  Start& start = starts_.try_emplace(progress.activity, Start{.done = progress.done}).first->second;
  if (progress.done <= start.done) {
    start = {.done = progress.done};
    return std::nullopt;
  }
  return start.watch.seconds() / static_cast<double>(progress.done - start.done) *
         static_cast<double>(progress.total - progress.done);
}

}  // namespace outspan
