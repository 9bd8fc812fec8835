#include "core/data/formats/value.h"

#include <charconv>

#include "core/base/json.h"
#include "core/data/formats/csv.h"

namespace outspan {
namespace {

const Value* find_in_list(const Value& list, std::string_view path, Value& made) {
  const std::string_view head = path.substr(0, path.find('.'));
  std::size_t index = 0;
  if (!head.empty() && std::from_chars(head.begin(), head.end(), index).ptr == head.end()) {
    if (index >= list.items.size()) return nullptr;
    return head == path ? &list.items[index] : find_path(list.items[index], path.substr(head.size() + 1), made);
  }
  // Items that lack the key leave a gap, so that texts and offsets stay side by side.
  Value found{Value::Kind::list};
  bool any = false;
  for (const Value& item : list.items) {
    Value inner;
    const Value* there = find_path(item, path, inner);
    any = any || there != nullptr;
    found.items.push_back(there ? *there : Value());
  }
  if (!any && !list.items.empty()) return nullptr;
  made = std::move(found);
  return &made;
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_text(const Value& value) {
  if (value.kind == Value::Kind::null) return "null";
  if (value.is_plain()) return value.kind == Value::Kind::scalar ? value.text : json_string(value.text);
  std::string text;
  for (const Value& item : value.items) {
    if (!text.empty()) text += ", ";
    if (value.is_object()) text += json_string(item.name) + ": ";
    text += json_text(item);
  }
  return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

void add_leaves(const Value& value, const std::string& prefix, std::vector<Leaf>& leaves) {
  for (const Value& item : value.items) {
    if (value.is_object()) leaves.push_back({prefix + item.name, &item});
    add_leaves(item, value.is_object() ? prefix + item.name + '.' : prefix, leaves);
  }
}

}  // namespace

const Value* Value::member(std::string_view wanted) const {
  if (!is_object()) return nullptr;
  for (const Value& item : items) {
    if (item.key == wanted) return &item;
  }
  return nullptr;
}

void Value::add_member(std::string member_name, Value value) {
  value.key = column_key(member_name);
  value.name = std::move(member_name);
  items.push_back(std::move(value));
}

const Value* find_path(const Value& from, std::string_view path, Value& made) {
  if (from.is_list()) return find_in_list(from, path, made);
  if (from.is_plain()) {
    const std::optional<Value> printed = parse_printed(from.text);
    Value inner;
    const Value* there = printed ? find_path(*printed, path, inner) : nullptr;
    if (!there) return nullptr;
    made = *there;
    return &made;
  }
  if (const Value* whole = from.member(path)) return whole;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const Value* outer = from.member(path.substr(0, dot));
    if (const Value* inner = outer ? find_path(*outer, path.substr(dot + 1), made) : nullptr) return inner;
  }
  return nullptr;
}

std::string cell_text(const Value& value) {
  return value.is_list() || value.is_object() ? json_text(value) : value.text;
}

std::vector<Leaf> leaves_of(const Value& object) {
  std::vector<Leaf> leaves;
  add_leaves(object, "", leaves);
  return leaves;
}

}  // namespace outspan
