#include "core/model/suggested.h"

#include "core/base/install.h"
#include "core/base/json.h"
#include "core/model/hub/hub.h"

namespace outspan {

std::vector<SuggestedModel> suggested_models() {
  std::vector<SuggestedModel> models;
  for (const Json& row : read_json(required_resource("models.json"))) {
    const std::string name = row.at("name");
    const bool downloaded = local_model_folder(name, ModelFiles::whole).has_value();
    models.push_back({name, row.at("millions"), row.at("languages"), row.at("licence"), row.at("answers"), downloaded});
  }
  return models;
}

}  // namespace outspan
