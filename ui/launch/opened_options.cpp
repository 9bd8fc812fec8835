#include "ui/launch/opened_options.h"

#include "ui/session/file_options.h"

namespace outspan {

Json with_opened_options(Json document, const Session& session) {
  if (!document.is_object() || !document.value("data", Json()).is_object()) return document;
  const Json groups = document["data"];
  const Json earlier = document.value("datasets", Json::object());
  if (!earlier.is_object()) return document;
  Json datasets = Json::object();
  for (const auto& [name, options] : earlier.items()) {
    const std::string group = name.substr(0, name.find('/'));
    const bool follows_data = group != name && session.data().contains(group);
    if (groups.contains(group) && !follows_data) datasets[name] = options;
  }
  datasets.update(options_by_dataset(session.workspace(), groups));
  document.erase("datasets");
  if (!datasets.empty()) document["datasets"] = std::move(datasets);
  return document;
}

}  // namespace outspan
