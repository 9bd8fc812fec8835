#include "app/terminal.h"

#include <unistd.h>

#include <iostream>
#include <mutex>

#include "core/base/clock.h"
#include "core/base/format.h"

namespace outspan {
namespace {

const bool on_screen = isatty(STDERR_FILENO) != 0;
std::mutex writing;

std::string bar(const Progress& progress) {
  constexpr std::int64_t width = 20;
  const std::int64_t filled = std::clamp<std::int64_t>(progress.done * width / progress.total, 0, width);
  return strf("[{}{}] ", std::string(filled, '#'), std::string(width - filled, '.'));
}

void show_progress(const Progress& progress) {
  static TimeLeft time_left;
  static Stopwatch since_shown;
  const std::scoped_lock lock(writing);
  const std::optional<double> left = time_left.seconds(progress);
  if (progress.done >= progress.total) return clear_progress();
  if (since_shown.seconds() < (on_screen ? 0.1 : 5)) return;
  since_shown = {};
  std::string line =
      strf("{} {}{}%", progress.activity, on_screen ? bar(progress) : "", 100 * progress.done / progress.total);
  if (left) line += strf(", {} left", duration_text(*left));
  if (!progress.detail.empty()) line += ", " + progress.detail;
  // Wrapping is off while the bar is drawn, so that a narrow terminal keeps it on one line.
  std::cerr << (on_screen ? "\r\033[K\033[?7l" + line + "\033[?7h" : line + '\n');
}

void show_line(const std::string& text) {
  const std::scoped_lock lock(writing);
  clear_progress();
  std::cerr << text + '\n';
}

}  // namespace

const Reporter& terminal() {
  static const Reporter reporter{show_progress, show_line,
                                 [](const std::string& text) { show_line("Warning: " + text); }};
  return reporter;
}

void clear_progress() {
  if (on_screen) std::cerr << "\r\033[K";
}

}  // namespace outspan
