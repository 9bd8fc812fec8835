#include "core/model/hub/translators.h"

#include <map>

#include "core/base/error.h"
#include "core/model/hub/hub.h"

namespace outspan {
namespace {

const std::map<std::string, std::string> safetensors_revisions = {{"Helsinki-NLP/opus-mt-en-fr", "refs/pr/9"},
                                                                  {"Helsinki-NLP/opus-mt-fr-en", "refs/pr/4"}};

Path main_or_converted(const std::string& model, const std::string& converted, const Reporter& reporter) {
  for (const std::string& name : {model, converted}) {
    if (const auto cached = local_model_folder(name, ModelFiles::translator)) return *cached;
  }
  try {
    return model_folder(model, ModelFiles::translator, reporter);
  } catch (const InputError&) {
    return model_folder(converted, ModelFiles::translator, reporter);
  }
}

}  // namespace

Path translator_folder(const std::string& model, const Reporter& reporter) {
  const auto revision = safetensors_revisions.find(model);
  if (revision == safetensors_revisions.end()) return model_folder(model, ModelFiles::translator, reporter);
  try {
    return main_or_converted(model, model + "@" + revision->second, reporter);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    const std::string_view reason = error.what();
    throw Error(strf("{}; or translate with T5, by setting both forward and backward to google/flan-t5-base.",
                     reason.substr(0, reason.size() - 1)));
  }
}

}  // namespace outspan
