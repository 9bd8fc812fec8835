#include "core/experiment/file/paths.h"

#include <algorithm>

#include "core/base/install.h"
#include "core/experiment/file/node.h"
#include "core/model/hub/environment.h"

namespace outspan {
namespace {

constexpr std::string_view shipped_prefix = "outspan:";

// Applies `change` to every text in `value`, however deep.
void change_texts(Json& value, const std::function<std::string(const std::string&)>& change) {
  if (value.is_string()) value = change(value.get<std::string>());
  if (!value.is_structured()) return;
  for (Json& child : value) change_texts(child, change);
}

// `named` collects the models met so far: "from" and "teacher" mean one of those before it means a folder.
void make_models_absolute(Json& value, const Path& folder, Names& named) {
  if (!value.is_structured()) return;
  for (const auto& [spelt, child] : value.items()) {
    const std::string key = plain_key(spelt);
    const bool may_be_earlier = key == "from" || key == "teacher";
    if (may_be_earlier || key == "mlm_head" || key == "forward" || key == "backward") {
      change_texts(child, [&](const std::string& text) {
        return may_be_earlier && std::ranges::count(named, text) > 0 ? text : resolve_model(text, folder);
      });
    } else {
      make_models_absolute(child, folder, named);
    }
  }
  const auto name = Node(value, "").find("name");
  if (name && name->value().is_string()) named.push_back(name->value().get<std::string>());
}

}  // namespace

Path resolve_path(const std::string& text, const Path& folder) {
  if (text.starts_with(shipped_prefix)) return resource(text.substr(shipped_prefix.size()));
  return fs::absolute(folder / expand_home(text)).lexically_normal();
}

std::string resolve_model(const std::string& text, const Path& folder) {
  std::error_code unknown;
  const bool path = text.starts_with('.') || text.starts_with('~') || fs::is_directory(folder / text, unknown);
  return !text.empty() && path ? resolve_path(text, folder).string() : text;
}

Json with_absolute_paths(Json document, const Path& folder) {
  if (!document.is_object()) return document;
  // A shipped file keeps its short name, which is right on every machine.
  const auto absolute = [&](const std::string& text) {
    return text.empty() || text.starts_with(shipped_prefix) ? text : resolve_path(text, folder).string();
  };
  Names named;
  for (const auto& [key, value] : document.items()) {
    if (plain_key(key) == "data") change_texts(value, absolute);
    if (plain_key(key) == "models") make_models_absolute(value, folder, named);
  }
  return document;
}

}  // namespace outspan
