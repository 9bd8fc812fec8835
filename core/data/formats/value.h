#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace outspan {

// What a container holds, in the one form that the mapping reads.
struct Value {
  enum class Kind {
    null,
    text,
    scalar,  // a number or a boolean, as it is written
    cell,    // a table's, which does not say whether it is text
    list,
    object,
  };

  Kind kind = Kind::null;
  std::string text;
  std::vector<Value> items;  // of a list, or the members of an object
  std::string name;          // of a member, as written
  std::string key;           // column_key(name)

  bool is_list() const { return kind == Kind::list; }
  bool is_object() const { return kind == Kind::object; }
  bool is_plain() const { return kind == Kind::text || kind == Kind::scalar || kind == Kind::cell; }

  // The first member with this key, even a null one.
  const Value* member(std::string_view wanted) const;
  void add_member(std::string member_name, Value value);
};

// Follows keys joined by dots, which may also be part of one key. A list gives what each of its items has there, and a
// cell is read as what it prints; `made` then holds the result. Null if nothing is there.
const Value* find_path(const Value& from, std::string_view path, Value& made);

// A list or dictionary as JSON, Python or NumPy prints it: {'text': array(['a'], dtype=object), 'start': (3, 9)}.
std::optional<Value> parse_printed(std::string_view text);

// Plain text as it is, and anything else as JSON.
std::string cell_text(const Value& value);

struct Leaf {
  std::string path;  // names as written, joined by dots
  const Value* value = nullptr;
};

// Every member, and every member below it, each before its own. A path through a list comes once for each item.
std::vector<Leaf> leaves_of(const Value& object);

}  // namespace outspan
