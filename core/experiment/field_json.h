#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "core/base/json.h"
#include "core/experiment/fields.h"

// Settings to and from JSON, by way of the tables in fields.h.

namespace outspan {

template <class T>
struct IsOptional : std::false_type {};
template <class T>
struct IsOptional<std::optional<T>> : std::true_type {};

// A number within the field's range; text that spells one counts. Throws InputError.
double number_from_json(const Field& field, const Json& value, bool whole);

// Throws InputError for anything but text.
std::string text_from_json(const Json& value);

// "--max-length" for "max_length".
std::string flag_of(std::string key);

template <class T>
Json field_to_json(const T& member) {
  if constexpr (IsOptional<T>::value) {
    return member ? field_to_json(*member) : Json();
  } else if constexpr (NamedEnum<T>) {
    return name_of(member);
  } else {
    return member;
  }
}

// Throws InputError with the problem, which the caller places.
template <class T>
void field_from_json(const Field& field, const Json& value, T& member) {
  if constexpr (IsOptional<T>::value) {
    member.reset();
    if (!value.is_null()) field_from_json(field, value, member.emplace());
  } else if constexpr (NamedEnum<T>) {
    member = named<T>(text_from_json(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    member = static_cast<T>(number_from_json(field, value, std::is_integral_v<T>));
  } else {
    member = text_from_json(value);
  }
}

template <class Settings>
Names field_keys() {
  Names keys;
  const Settings defaults;
  for_each_field(defaults, [&](const Field& field, const auto&) { keys.emplace_back(field.key); });
  return keys;
}

// Only what differs from the defaults, so that a setting added by a later release leaves step identities alone.
template <class Settings>
Json settings_to_json(const Settings& settings) {
  Json defaults;
  Json changed = Json::object();
  const Settings plain;
  for_each_field(plain, [&](const Field& field, const auto& member) { defaults[field.key] = field_to_json(member); });
  for_each_field(settings, [&](const Field& field, const auto& member) {
    if (Json value = field_to_json(member); value != defaults[field.key]) changed[field.key] = std::move(value);
  });
  return changed;
}

// Keys that are not settings are passed over.
template <class Settings>
Settings settings_from_json(const Json& object) {
  Settings settings;
  for_each_field(settings, [&](const Field& field, auto& member) {
    if (object.contains(field.key)) field_from_json(field, object[field.key], member);
  });
  return settings;
}

extern template Json settings_to_json(const TrainSettings&);
extern template Json settings_to_json(const PredictSettings&);
extern template Json settings_to_json(const AugmentSettings&);
extern template TrainSettings settings_from_json(const Json&);
extern template PredictSettings settings_from_json(const Json&);
extern template AugmentSettings settings_from_json(const Json&);

}  // namespace outspan
