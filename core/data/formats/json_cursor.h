#pragma once

#include <string>
#include <string_view>

namespace outspan {

// Walks JSON text without building a tree, which for a dataset would take ten times the file's size and time.
// It always knows its line, and takes what Python writes beyond the standard: NaN, and half of a surrogate pair.
// Every fault throws InputError.
class JsonCursor {
 public:
  enum class Kind { object, array, string, scalar, null };

  JsonCursor(std::string_view text, std::string origin) : text_(text), origin_(std::move(origin)) {}

  // Whether only spaces remain. Values may follow one another, as in JSON Lines.
  bool done();
  // Of the next value.
  Kind kind();
  std::size_t position() const { return at_; }

  // Reads a string, or a number or boolean as it is written. `what` names the value if it is something else.
  std::string text(std::string_view what);
  void skip();

  // Calls visit(), which must read or skip the value, for each item of the array that comes next.
  void items(auto&& visit) {
    for (bool more = open('[', ']'); more; more = advance(']')) visit();
  }

  // As items, calling visit(key) for each member of the object that comes next.
  void members(auto&& visit) {
    std::string decoded;
    for (bool more = open('{', '}'); more; more = advance('}')) {
      const std::string_view key = string(decoded);
      expect(':');
      visit(key);
    }
  }

  // Throws "FILE has FAULT at line N; REMEDY."
  [[noreturn]] void fail(std::size_t position, std::string_view fault, std::string_view remedy) const;

 private:
  char peek();
  void expect(char byte);
  bool open(char opener, char closer);
  bool advance(char closer);
  std::string_view string(std::string& decoded);
  std::string_view scalar();
  char32_t escape();
  char32_t four_hex_digits();
  [[noreturn]] void fail_syntax() const;

  std::string_view text_;
  std::string origin_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::string skipped_;
};

}  // namespace outspan
