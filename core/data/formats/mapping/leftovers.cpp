#include "core/data/formats/mapping/leftovers.h"

#include <algorithm>

#include "core/data/formats/csv.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t max_records = 50;
constexpr std::size_t max_leaves = 200;

bool has_part(const std::string& key, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return key.find(part) != std::string::npos; });
}

}  // namespace

void Leftovers::observe(const Value& record, std::string_view passage) {
  if (++records_ > max_records) return;
  std::vector<Leaf> leaves = leaves_of(record);
  leaves.resize(std::min(leaves.size(), max_leaves));
  for (const Leaf& leaf : leaves) {
    const std::optional<Value> printed = parse_printed(leaf.value->text);
    const Value* first = printed ? &*printed : leaf.value;
    const bool nested = first->is_list() && !first->items.empty() && first->items[0].is_list();
    while (!first->items.empty() && (printed || first->is_list())) first = &first->items.front();
    const std::string_view text = trimmed(first->text);
    if (text.empty() || text == "accept" || text == "reject" || text == "ignore") continue;
    auto column = std::ranges::find(columns_, leaf.path, &Column::path);
    if (column == columns_.end()) column = columns_.insert(column, {leaf.path});
    ++column->filled;
    // A digit or a letter stands in most passages.
    const bool telling = text.size() > 2 && text.size() < passage.size();
    if (telling && passage.find(text) != std::string_view::npos) ++column->in_passage;
    column->like_spans = column->like_spans || (nested && first->kind == Value::Kind::scalar);
  }
}

Names Leftovers::like_answers(const Columns& used) const {
  const auto has_role = [&](const std::string& key) {
    return std::ranges::any_of(used, [&](const auto& role) {
      return std::ranges::any_of(role.second, [&](const std::string& path) {
        return key == column_key(path) || key.starts_with(column_key(path) + '.');
      });
    });
  };
  std::vector<std::pair<int, std::string>> likely;
  for (const Column& column : columns_) {
    const std::string key = column_key(column.path);
    if (has_role(key) || has_part(key, {"predict", "suggest", "draft", "title"}) || key.ends_with("id")) continue;
    const bool named = has_part(key, {"answer", "label", "gold", "span", "annotation", "target", "response", "truth",
                                      "solution", "reference", "start"});
    const bool placed = 2 * column.in_passage > column.filled;
    if (named || placed || column.like_spans) likely.emplace_back(-2 * int{placed} - int{named}, column.path);
  }
  std::ranges::stable_sort(likely, {}, &std::pair<int, std::string>::first);
  Names paths;
  for (const auto& [rank, path] : likely) paths.push_back(path);
  return paths;
}

}  // namespace outspan
