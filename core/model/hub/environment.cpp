#include "core/model/hub/environment.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace outspan {
namespace {

// A batch job may have no HOME.
Path user_home() {
  if (const auto home = environment("HOME")) return *home;
  static const Path of_account = [] {
    const passwd* account = ::getpwuid(::getuid());
    return account ? Path(account->pw_dir) : fs::current_path();
  }();
  return of_account;
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

Path expand_home(const std::string& text) {
  return text == "~" || text.starts_with("~/") ? Path(user_home().string() + text.substr(1)) : Path(text);
}

Path folder_setting(const char* name, const Path& otherwise) {
  const auto value = environment(name);
  return value ? expand_home(*value) : otherwise;
}

Path user_cache_folder() {
  return folder_setting("XDG_CACHE_HOME", user_home() / ".cache");
}

}  // namespace outspan
