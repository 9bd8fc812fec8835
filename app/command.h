#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "core/base/json.h"
#include "core/base/names.h"

namespace outspan {

// Adds a subcommand, whose callback does the work and throws an Error on failure.
using CommandMaker = void (*)(CLI::App& program);

// Each file in commands/ calls this once, from a static initialiser. `place` orders the list in --help.
bool register_command(int place, CommandMaker make);

void add_commands(CLI::App& program);

// An option that takes one of an enum's names.
template <NamedEnum Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Enum& value, const std::string& help) {
  const auto set = [&value](const std::string& name) { value = named<Enum>(name); };
  return command.add_option_function<std::string>(flag, set, help)
      ->check(CLI::IsMember(names_of(value)))
      ->default_str(name_of(value));
}

// Writes to standard output, indented.
void print_json(const Json& value);

}  // namespace outspan
