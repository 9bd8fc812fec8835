#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/experiment/field_json.h"
#include "core/experiment/file/experiment.h"

namespace outspan {

// A key as the manual spells it: letter case, surrounding spaces, and hyphens for underscores make no difference.
std::string plain_key(const std::string& key);

// A value in an experiment file that knows its place, so that every error can say where it is.
class Node {
 public:
  Node(const Json& value, std::string place) : value_(&value), place_(std::move(place)) {}

  const Json& value() const { return *value_; }
  const std::string& place() const { return place_; }
  [[noreturn]] void fail(const std::string& problem) const { throw ExperimentError(place_, problem); }

  // Fails unless this is an object with no keys but these, each at most once.
  void allow_keys(const Names& keys) const;
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;
  // An object's members, under the names that the user gave them.
  std::vector<std::pair<std::string, Node>> members() const;
  // A list's items, or else this value alone.
  std::vector<Node> items() const;

  std::string text() const;
  Names texts() const;
  bool flag() const;

  template <class T>
  void read(const Field& field, T& member) const {
    try {
      field_from_json(field, *value_, member);
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // Leaves `member` alone if the field's key is absent.
  template <class T>
  void read_key(const Field& field, T& member) const {
    if (const auto node = find(field.key)) node->read(field, member);
  }

 private:
  const Json* value_;
  std::string place_;
};

}  // namespace outspan
