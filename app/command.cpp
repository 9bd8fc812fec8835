#include "app/command.h"

#include <iostream>
#include <map>

namespace outspan {
namespace {

std::multimap<int, CommandMaker>& makers() {
  static std::multimap<int, CommandMaker> all;
  return all;
}

}  // namespace

bool register_command(int place, CommandMaker make) {
  makers().emplace(place, make);
  return true;
}

void add_commands(CLI::App& program) {
  for (const auto& [place, make] : makers()) make(program);
}

void print_json(const Json& value) {
  std::cout << value.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace outspan
