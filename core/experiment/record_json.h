#pragma once

#include <optional>
#include <variant>

#include "core/experiment/field_json.h"

// JSON for the records that Outspan writes for itself: events, plans and step descriptions. A missing key keeps its
// default, so a later release can add fields and still read what an earlier one stored.

namespace outspan {

template <class Settings>
concept HasFields = std::same_as<Settings, TrainSettings> || std::same_as<Settings, PredictSettings> ||
                    std::same_as<Settings, AugmentSettings>;

template <HasFields Settings>
void to_json(Json& json, const Settings& settings) {
  json = settings_to_json(settings);
}

template <HasFields Settings>
void from_json(const Json& json, Settings& settings) {
  settings = settings_from_json<Settings>(json);
}

template <class T>
void put_member(Json& json, const char* key, const T& member) {
  if constexpr (IsOptional<T>::value) {
    if (member) put_member(json, key, *member);
  } else if constexpr (NamedEnum<T>) {
    json[key] = name_of(member);
  } else {
    json[key] = member;
  }
}

template <class T>
void get_member(const Json& json, const char* key, T& member) {
  const auto found = json.find(key);
  // nlohmann/json writes a number that is not finite as null.
  if (found == json.end() || found->is_null()) return;
  if constexpr (IsOptional<T>::value) {
    get_member(json, key, member.emplace());
  } else if constexpr (NamedEnum<T>) {
    member = named<T>(found->get<std::string>());
  } else {
    found->get_to(member);
  }
}

// Reads the alternative of `Variant` that has this index.
template <class Variant, std::size_t candidate = 0>
Variant record_at(std::size_t index, const Json& json) {
  if constexpr (candidate + 1 < std::variant_size_v<Variant>) {
    if (index != candidate) return record_at<Variant, candidate + 1>(index, json);
  }
  return json.get<std::variant_alternative_t<candidate, Variant>>();
}

}  // namespace outspan

#define OUTSPAN_PUT_MEMBER(member) put_member(json, #member, record.member);
#define OUTSPAN_GET_MEMBER(member) get_member(json, #member, record.member);

// Like NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT, with optional members and enums by name.
#define OUTSPAN_RECORD(Type, ...)                                              \
  inline void to_json(Json& json, const Type& record) {                        \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OUTSPAN_PUT_MEMBER, __VA_ARGS__)) \
  }                                                                            \
  inline void from_json(const Json& json, Type& record) {                      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(OUTSPAN_GET_MEMBER, __VA_ARGS__)) \
  }
