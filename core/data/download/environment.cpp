#include "core/data/download/environment.h"

#include <cstdlib>

namespace outspan {
namespace {

Path user_home() {
  return environment("HOME").value_or(".");
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Path folder_setting(const char* name, const Path& otherwise) {
  const auto value = environment(name);
  if (!value) return otherwise;
  return value->starts_with("~/") ? user_home() / value->substr(2) : Path(*value);
}

Path user_cache_folder() {
  return folder_setting("XDG_CACHE_HOME", user_home() / ".cache");
}

}  // namespace outspan
