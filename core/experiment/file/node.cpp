#include "core/experiment/file/node.h"

#include <algorithm>
#include <set>

#include "core/text/unicode.h"

namespace outspan {
namespace {

std::string below(const std::string& place, const std::string& key) {
  return place + (Json::json_pointer() / key).to_string();
}

}  // namespace

std::string plain_key(const std::string& key) {
  std::string plain = lowercase(trimmed(key));
  std::ranges::replace_if(plain, [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return plain;
}

void Node::allow_keys(const Names& keys) const {
  std::set<std::string> seen;
  for (const auto& [key, node] : members()) {
    const std::string plain = plain_key(key);
    if (std::ranges::count(keys, plain) == 0) node.fail(strf("'{}' is not a key here; {}", key, suggest(plain, keys)));
    if (!seen.insert(plain).second) node.fail(strf("'{}' is given twice; keep one.", plain));
  }
}

std::optional<Node> Node::find(std::string_view key) const {
  for (const auto& [name, value] : value_->items()) {
    if (plain_key(name) == key) return Node(value, below(place_, std::string(key)));
  }
  return std::nullopt;
}

Node Node::at(std::string_view key) const {
  if (auto node = find(key)) return *node;
  throw ExperimentError(below(place_, std::string(key)), strf("'{}' is missing; add it.", key));
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  if (!value_->is_object()) fail("this must be an object in { }.");
  std::vector<std::pair<std::string, Node>> found;
  for (const auto& [name, value] : value_->items()) found.emplace_back(name, Node(value, below(place_, name)));
  return found;
}

std::vector<Node> Node::items() const {
  if (!value_->is_array()) return {*this};
  std::vector<Node> found;
  for (const Json& item : *value_) found.emplace_back(item, strf("{}/{}", place_, found.size()));
  return found;
}

std::string Node::text() const {
  std::string text;
  read({}, text);
  if (text.empty()) fail("this is empty; fill it in.");
  return text;
}

Names Node::texts() const {
  Names texts;
  for (const Node& item : items()) texts.push_back(item.text());
  return texts;
}

bool Node::flag() const {
  if (!value_->is_boolean()) fail("write true or false, without quotes.");
  return value_->get<bool>();
}

}  // namespace outspan
