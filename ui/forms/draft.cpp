#include "ui/forms/draft.h"

#include <functional>

#include "core/experiment/file/node.h"

namespace outspan {
namespace {

using Change = std::function<void(Json&)>;

// A key that is given twice keeps its spelling, for the parser to report.
void make_keys_plain(Json& value) {
  if (!value.is_object()) return;
  Json plain = Json::object();
  for (const auto& [key, child] : value.items()) {
    const std::string spelt = plain_key(key);
    plain[spelt != key && (value.contains(spelt) || plain.contains(spelt)) ? key : spelt] = child;
  }
  value = std::move(plain);
}

void for_each_in(Json& parent, const char* key, const Change& change) {
  if (!parent.is_object() || !parent.contains(key)) return;
  if (!parent[key].is_array()) parent[key] = Json::array({parent[key]});
  for (Json& item : parent[key]) change(item);
}

void spell_out_stage(Json& stage) {
  make_keys_plain(stage);
  for_each_in(stage, "data", [](Json& use) {
    if (use.is_string()) use = Json{{"use", use}};
    make_keys_plain(use);
    for_each_in(use, "augment", make_keys_plain);
  });
}

Json spelt_out(Json document) {
  make_keys_plain(document);
  if (document.contains("data") && document["data"].is_object()) {
    for (Json& paths : document["data"]) paths = paths.is_array() ? paths : Json::array({paths});
  }
  for_each_in(document, "models", [](Json& model) {
    make_keys_plain(model);
    if (model.contains("ensemble")) make_keys_plain(model["ensemble"]);
    for_each_in(model, "stages", spell_out_stage);
  });
  return document;
}

}  // namespace

const Json& Draft::at(const Place& place) const {
  static const Json absent;
  return document_.contains(place) ? document_[place] : absent;
}

std::string Draft::text_at(const Place& place) const {
  return at(place).is_string() ? at(place).get<std::string>() : "";
}

Names Draft::texts_at(const Place& place) const {
  if (at(place).is_string()) return {text_at(place)};
  Names texts;
  for (const Place& item : items_at(place)) texts.push_back(text_at(item));
  return texts;
}

Names Draft::keys_at(const Place& place) const {
  Names keys;
  if (!at(place).is_object()) return keys;
  for (const auto& [key, value] : at(place).items()) keys.push_back(key);
  return keys;
}

std::vector<Place> Draft::items_at(const Place& place) const {
  std::vector<Place> items;
  for (std::size_t i = 0; at(place).is_array() && i < at(place).size(); ++i) items.push_back(place / i);
  return items;
}

void Draft::put(const Place& place, Json value) {
  if (place.empty()) {
    document_ = std::move(value);
    return;
  }
  const Place above = place.parent_pointer();
  if (value.is_null() && !document_.contains(place)) return;
  if (!document_.contains(place) && !at(above).is_object()) put(above, Json::object());
  Json& parent = document_[above];
  if (!value.is_null()) {
    document_[place] = std::move(value);
  } else if (parent.is_array()) {
    parent.erase(std::stoul(place.back()));
  } else {
    parent.erase(place.back());
  }
}

void Draft::set(const Place& place, Json value) {
  if (at(place) == value) return;
  put(place, std::move(value));
  Q_EMIT changed();
}

void Draft::remember() {
  constexpr std::size_t most = 100;
  if (!document_.is_null()) history_.push_back(document_);
  if (history_.size() > most) history_.erase(history_.begin());
}

void Draft::reshape(const Place& place, Json value) {
  if (at(place) != value) remember();
  put(place, std::move(value));
  Q_EMIT reshaped();
  Q_EMIT changed();
}

void Draft::append(const Place& list, Json value) {
  Json items = at(list).is_array() ? at(list) : Json::array();
  items.push_back(std::move(value));
  reshape(list, std::move(items));
}

void Draft::replace(Json document) {
  reshape(Place(), spelt_out(std::move(document)));
}

void Draft::retype(Json document) {
  set(Place(), spelt_out(std::move(document)));
}

void Draft::undo() {
  if (history_.empty()) return;
  document_ = std::move(history_.back());
  history_.pop_back();
  Q_EMIT reshaped();
  Q_EMIT changed();
}

Json Draft::for_saving() const {
  Json document = document_;
  for (const std::string& group : keys_at(Place("/data"))) {
    const Place paths = Place("/data") / group;
    if (items_at(paths).size() == 1) document[paths] = at(paths / 0);
  }
  for (const Place& model : items_at(Place("/models"))) {
    for (const Place& stage : items_at(model / "stages")) {
      for (const Place& use : items_at(stage / "data")) {
        if (keys_at(use) == Names{"use"}) document[use] = at(use / "use");
      }
    }
  }
  return document;
}

}  // namespace outspan
