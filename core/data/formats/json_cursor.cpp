#include "core/data/formats/json_cursor.h"

#include <algorithm>
#include <charconv>

#include "core/base/error.h"
#include "core/data/formats/limits.h"
#include "core/text/unicode.h"

namespace outspan {

bool JsonCursor::done() {
  while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\n' || text_[at_] == '\r' || text_[at_] == '\t')) {
    ++at_;
  }
  return at_ == text_.size();
}

char JsonCursor::peek() {
  if (done()) fail_syntax();
  return text_[at_];
}

JsonCursor::Kind JsonCursor::kind() {
  const char first = peek();
  if (first == '"') return Kind::string;
  if (first == '{') return Kind::object;
  if (first == '[') return Kind::array;
  return first == 'n' || first == 'N' ? Kind::null : Kind::scalar;
}

std::string JsonCursor::text(std::string_view what) {
  if (kind() == Kind::scalar) return std::string(scalar());
  if (kind() != Kind::string) fail(at_, strf("{} that is not text", what), "give one value there, in double quotes");
  return std::string(string(skipped_));
}

void JsonCursor::skip() {
  const Kind next = kind();
  if (next == Kind::object) return members([this](std::string_view) { skip(); });
  if (next == Kind::array) return items([this] { skip(); });
  next == Kind::string ? string(skipped_) : scalar();
}

void JsonCursor::expect(char byte) {
  if (peek() != byte) fail_syntax();
  ++at_;
}

bool JsonCursor::open(char opener, char closer) {
  if (peek() != opener) {
    const std::size_t start = at_;
    skip();
    fail(start, strf("a value that should be {}", opener == '[' ? "a list […]" : "an object {…}"), "correct it");
  }
  if (++depth_ > max_nesting) {
    fail(at_, strf("values nested more than {} levels deep", max_nesting), "check that it is the right file");
  }
  ++at_;
  return peek() != closer || advance(closer);
}

bool JsonCursor::advance(char closer) {
  const bool more = peek() == ',';
  expect(more ? ',' : closer);
  if (!more) --depth_;
  return more;
}

// Points into the text if the string has no escapes, else into `decoded`.
std::string_view JsonCursor::string(std::string& decoded) {
  expect('"');
  decoded.clear();
  while (true) {
    const auto special = [](unsigned char byte) { return byte == '"' || byte == '\\' || byte < ' '; };
    const std::string_view plain(text_.begin() + at_, std::find_if(text_.begin() + at_, text_.end(), special));
    at_ += plain.size();
    if (at_ == text_.size() || (text_[at_] != '"' && text_[at_] != '\\')) fail_syntax();
    const bool closed = text_[at_++] == '"';
    if (closed && decoded.empty()) return plain;
    decoded += plain;
    if (closed) return decoded;
    append_character(decoded, escape());
  }
}

char32_t JsonCursor::escape() {
  if (at_ == text_.size()) fail_syntax();
  const char letter = text_[at_++];
  if (letter != 'u') {
    const std::size_t index = std::string_view("\"\\/bfnrt").find(letter);
    if (index == std::string_view::npos) fail_syntax();
    return U"\"\\/\b\f\n\r\t"[index];
  }
  const char32_t high = four_hex_digits();
  if (high < 0xD800 || high > 0xDFFF) return high;
  if (const std::size_t after = at_; high < 0xDC00 && text_.substr(at_).starts_with("\\u")) {
    at_ += 2;
    const char32_t low = four_hex_digits();
    if (low >= 0xDC00 && low <= 0xDFFF) return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    at_ = after;
  }
  // A text cut in the middle of an emoji. One character stands for the half, so later offsets still hold.
  return 0xFFFD;
}

char32_t JsonCursor::four_hex_digits() {
  const std::string_view digits = text_.substr(at_, 4);
  std::uint32_t value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value, 16).ptr - digits.begin() != 4) fail_syntax();
  at_ += 4;
  return value;
}

std::string_view JsonCursor::scalar() {
  const auto ends = [](char byte) { return byte == ',' || byte == ']' || byte == '}' || byte <= ' '; };
  const std::string_view word(text_.begin() + at_, std::find_if(text_.begin() + at_, text_.end(), ends));
  const auto is_number = [&] {
    double value = 0;
    return std::from_chars(word.begin(), word.end(), value).ptr == word.end();
  };
  const bool whole_number = std::ranges::all_of(word, [](char byte) { return byte >= '0' && byte <= '9'; });
  if (word.empty() || !(whole_number || word == "true" || word == "false" || word == "null" || is_number())) {
    fail_syntax();
  }
  at_ += word.size();
  return word;
}

void JsonCursor::fail(std::size_t position, std::string_view fault, std::string_view remedy) const {
  const auto line = std::ranges::count(text_.substr(0, position), '\n') + 1;
  throw InputError(strf("{} has {} at line {}; {}.", origin_, fault, line, remedy));
}

void JsonCursor::fail_syntax() const {
  if (at_ >= text_.size()) fail(at_, "JSON that is cut short", "download or save the file again");
  // A dataset is often one long line, so the text at the fault is what finds it.
  std::size_t end = at_;
  for (int shown = 0; shown < 20 && end < text_.size() && text_[end] != '\n' && text_[end] != '\r'; ++shown) {
    next_character(text_, end);
  }
  const bool quotable = end > at_ && !is_continuation(text_[at_]);
  fail(at_, quotable ? strf("invalid JSON before '{}'", text_.substr(at_, end - at_)) : "invalid JSON",
       "correct it, or save the file again");
}

}  // namespace outspan
