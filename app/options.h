#pragma once

#include <algorithm>

#include "app/command.h"
#include "core/experiment/field_json.h"

namespace outspan {

// Adds an option for each setting in fields.h, but those whose keys are in `except`.
template <class Settings>
void add_fields(CLI::App& command, Settings& settings, const Names& except = {}) {
  for_each_field(settings, [&]<class T>(const Field& field, T& member) {
    if (std::ranges::count(except, field.key) > 0) return;
    const std::string flag = flag_of(field.key);
    const auto set = [field, flag, &member](const std::string& text) {
      try {
        field_from_json(field, text, member);
      } catch (const InputError& error) {
        throw InputError(strf("{}: {}", flag, error.what()));
      }
    };
    CLI::Option* option = command.add_option_function<std::string>(flag, set, field.help);
    const Json value = field_to_json(member);
    if (*field.unset != '\0') option->description(strf("{} (default: {})", field.help, field.unset));
    if (!value.is_null()) option->default_str(value.is_string() ? value.get<std::string>() : value.dump());
    if constexpr (NamedEnum<T>) {
      option->type_name(CLI::detail::join(names_of(member), "|"));
    } else {
      option->type_name(std::is_same_v<T, std::string> ? "TEXT" : "NUMBER");
    }
  });
}

}  // namespace outspan
