#include "core/experiment/executors/repair.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/lock.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/step_files.h"

namespace outspan {
namespace {

// Another worker may be changing the folder, so a listing that breaks off is taken as it is.
std::vector<Path> entries_below(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

// The mark goes last, so that a crash in between leaves a step that is still seen to be damaged.
void empty_step(const Path& folder) {
  const Names kept{"step.json", "step.lock", "readers", "done"};
  for (const auto& entry : std::vector(fs::directory_iterator(folder), {})) {
    if (std::ranges::count(kept, entry.path().filename().string()) == 0) fs::remove_all(entry.path());
  }
  fs::remove(folder / "done");
}

// Weights that were made again are made once more by whichever step next needs them.
void drop_damaged_retrainings(const Path& folder, const Reporter& reporter) {
  for (const Path& entry : entries_below(folder)) {
    if (entry.filename() != "again") continue;
    const std::string damage = damage_in(entry, Check::thorough);
    if (damage.empty()) continue;
    reporter.warn(strf("{}, so these weights are dropped.", damage));
    fs::remove_all(entry);
  }
}

}  // namespace

void reopen_if_damaged(const Path& steps, const PlannedStep& step, const Reporter& reporter) {
  if (!is_done(steps, step.id)) return;
  const Path folder = steps / step.id;
  drop_damaged_retrainings(folder, reporter);
  if (damage_in(folder, Check::thorough).empty()) return;
  const FileLock lock = FileLock::take(lock_file(steps, step.id));
  const std::string damage = damage_in(folder, Check::thorough);
  if (damage.empty()) return;  // another process has seen to it
  reporter.warn(strf("{}, so \"{}\" is done again.", damage, step.title));
  empty_step(folder);
}

void reopen_damaged_steps(const Plan& plan, const Path& steps, const Reporter& reporter) {
  std::int64_t checked = 0;
  for (const PlannedStep& step : plan.steps) {
    throw_if_interrupted();
    if (is_done(steps, step.id)) reporter.progress({"Checking finished steps", checked, std::ssize(plan.steps)});
    reopen_if_damaged(steps, step, reporter);
    ++checked;
  }
}

void remove_partial_files(const Path& folder) {
  // Listed before the locks are looked at, so a writer that starts in between loses nothing.
  const std::vector<Path> entries = entries_below(folder);
  const auto is_partial = [](const Path& entry) { return entry.extension() == ".partial"; };
  const auto is_held = [](const Path& entry) { return entry.extension() == ".lock" && FileLock::is_held(entry); };
  if (std::ranges::none_of(entries, is_partial) || std::ranges::any_of(entries, is_held)) return;
  for (const Path& entry : entries) {
    if (std::error_code gone; is_partial(entry)) fs::remove(entry, gone);
  }
}

}  // namespace outspan
