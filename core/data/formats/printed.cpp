#include <algorithm>
#include <charconv>

#include "core/data/formats/limits.h"
#include "core/data/formats/value.h"
#include "core/text/unicode.h"

// Tools that save a table put a list or a dictionary into one cell as Python prints it, or as JSON.

namespace outspan {
namespace {

class PrintedReader {
 public:
  explicit PrintedReader(std::string_view text) : text_(text) {}

  std::optional<Value> read_all() {
    std::optional<Value> whole = value(0);
    return text_.empty() ? std::move(whole) : std::nullopt;
  }

 private:
  // NumPy leaves out the commas, so they count as spaces.
  void skip_gaps() { text_.remove_prefix(std::min(text_.find_first_not_of(", \t\r\n"), text_.size())); }

  bool take(char byte) {
    const bool there = text_.starts_with(byte);
    if (there) text_.remove_prefix(1);
    return there;
  }

  std::optional<Value> value(int depth) {
    skip_gaps();
    if (text_.empty() || depth > max_nesting) return std::nullopt;
    if (take('[')) return items(Value::Kind::list, ']', depth);
    if (take('(')) return items(Value::Kind::list, ')', depth);
    if (take('{')) return items(Value::Kind::object, '}', depth);
    if (text_.starts_with("u'") || text_.starts_with("u\"")) text_.remove_prefix(1);
    if (text_.front() == '\'' || text_.front() == '"') return literal();
    const std::string_view word = text_.substr(0, text_.find_first_of(",:()[]{} \t\r\n"));
    text_.remove_prefix(word.size());
    return take('(') ? argument(depth) : scalar(word);
  }

  // What array([…], dtype=object) or np.int64(3) wraps.
  std::optional<Value> argument(int depth) {
    std::optional<Value> first = value(depth + 1);
    const std::size_t end = text_.find(')');
    if (end == std::string_view::npos) return std::nullopt;
    text_.remove_prefix(end + 1);
    return first;
  }

  static std::optional<Value> scalar(std::string_view word) {
    const std::string lower = lowercase(word);
    if (lower == "none" || lower == "null" || lower == "nan") return Value();
    double number = 0;
    const bool numeric = !word.empty() && std::from_chars(word.begin(), word.end(), number).ptr == word.end();
    if (!numeric && lower != "true" && lower != "false") return std::nullopt;
    return Value{Value::Kind::scalar, std::string(word)};
  }

  std::optional<Value> items(Value::Kind kind, char closer, int depth) {
    Value all{kind};
    for (skip_gaps(); !take(closer); skip_gaps()) {
      std::optional<Value> first = value(depth + 1);
      if (!first) return std::nullopt;
      if (kind == Value::Kind::list) {
        all.items.push_back(std::move(*first));
        continue;
      }
      skip_gaps();
      std::optional<Value> second = take(':') ? value(depth + 1) : std::nullopt;
      if (!second) return std::nullopt;
      all.add_member(std::move(first->text), std::move(*second));
    }
    return all;
  }

  std::optional<Value> literal() {
    const char quote = text_.front();
    text_.remove_prefix(1);
    Value result{Value::Kind::text};
    while (!take(quote)) {
      const bool escaped = take('\\');
      if (text_.empty()) return std::nullopt;
      const char letter = text_.front();
      text_.remove_prefix(1);
      escaped ? add_escape(letter, result.text) : result.text.push_back(letter);
    }
    return result;
  }

  std::optional<char32_t> hex_digits(std::size_t count) {
    const std::string_view digits = text_.substr(0, count);
    std::uint32_t code = 0;
    const std::size_t used = std::from_chars(digits.begin(), digits.end(), code, 16).ptr - digits.begin();
    text_.remove_prefix(used);
    return used > 0 ? std::optional<char32_t>(code) : std::nullopt;
  }

  void add_escape(char letter, std::string& text) {
    std::optional<char32_t> code = hex_digits(letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0);
    if (!code) return text.push_back(letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter);
    if (*code >= 0xD800 && *code < 0xDC00 && (text_.starts_with("\\ud") || text_.starts_with("\\uD"))) {
      text_.remove_prefix(2);
      const char32_t low = hex_digits(4).value_or(0);
      if (low >= 0xDC00) code = 0x10000 + ((*code - 0xD800) << 10) + (low - 0xDC00);
    }
    append_character(text, *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF) ? 0xFFFD : *code);
  }

  std::string_view text_;
};

}  // namespace

std::optional<Value> parse_printed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || (text[first] != '[' && text[first] != '{' && text[first] != '(')) return {};
  std::optional<Value> value = PrintedReader(trimmed(text)).read_all();
  // "(1990)" is text in brackets.
  if (value && text[first] == '(' && text.find(',') == std::string_view::npos) return std::nullopt;
  return value;
}

}  // namespace outspan
