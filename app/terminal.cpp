#include "app/terminal.h"

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <mutex>

#include "core/base/clock.h"
#include "core/base/format.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

const bool on_screen = isatty(STDERR_FILENO) != 0;
std::mutex writing;

std::string escaped(std::string_view text, std::u32string_view kept) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const char32_t character = next_character(text, at);
    const bool control = character < ' ' || (character >= 0x7F && character <= 0x9F);
    if (control && kept.find(character) == std::u32string_view::npos) {
      shown += strf("\\u{:04x}", static_cast<unsigned>(character));
    } else {
      shown += text.substr(begin, at - begin);
    }
  }
  return shown;
}

// Stands between a stream and its own buffer while it lives.
class EscapingBuffer : public std::streambuf {
 public:
  explicit EscapingBuffer(std::ostream& stream) : stream_(stream), target_(stream.rdbuf(this)) {}
  ~EscapingBuffer() override { stream_.rdbuf(target_); }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    const std::string shown = escaped({bytes, static_cast<std::size_t>(count)}, U"\n\t");
    return target_->sputn(shown.data(), std::ssize(shown)) == std::ssize(shown) ? count : 0;
  }

  int_type overflow(int_type character) override {
    if (character == traits_type::eof()) return traits_type::not_eof(character);
    const char byte = traits_type::to_char_type(character);
    return xsputn(&byte, 1) == 1 ? character : traits_type::eof();
  }

  int sync() override { return target_->pubsync(); }

  std::ostream& stream_;
  std::streambuf* target_;
};

// The bar's own control sequences go past the escaping.
void draw(const std::string& sequence) {
  std::cout.flush();
  std::fputs(sequence.c_str(), stderr);
}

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
  draw(on_screen ? "\r\033[K\033[?7l" + printable(line) + "\033[?7h" : printable(line) + '\n');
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
  if (on_screen) draw("\r\033[K");
}

void escape_control_characters() {
  static EscapingBuffer output(std::cout);
  static EscapingBuffer errors(std::cerr);
}

std::string printable(std::string_view text) {
  return escaped(text, U"");
}

}  // namespace outspan
