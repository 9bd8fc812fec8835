#include "core/model/encoder_config.h"

#include "core/base/names.h"
#include "core/model/families/config_file.h"

namespace outspan {
namespace {

const Family& find_family(const ConfigFile& file, const std::string& origin) {
  const auto model_type = file.get<std::string>("model_type", "");
  Names supported;
  for (const Family& family : families) {
    if (family.model_type == model_type) return family;
    supported.emplace_back(family.title);
  }
  throw InputError(strf("{} has model_type '{}'; choose a {} model.", origin, model_type, join(supported)));
}

}  // namespace

EncoderConfig read_config(const Path& path) {
  ConfigFile file(path);
  EncoderConfig config{&find_family(file, path.string())};
  config.vocabulary = file.size("vocab_size");
  config.positions = file.size("max_position_embeddings");
  config.tied = file.get("tie_word_embeddings", true);
  config.family->read(file, config);
  config.json = file.json.dump();
  return config;
}

void check_family(const Path& file, const std::string& origin) {
  find_family(ConfigFile(file), origin);
}

void write_config(const Path& file, const EncoderConfig& config, Part head) {
  Json json = Json::parse(config.json);
  // These describe the model that was loaded: its stored precision, and a head that it may have had.
  for (const char* key : {"dtype", "torch_dtype", "_name_or_path", "id2label", "label2id", "num_labels"})
    json.erase(key);
  const char* const task = head == Part::mlm_head ? "ForMaskedLM" : "ForQuestionAnswering";
  json["architectures"] = Json::array({strf("{}{}", config.family->class_name, task)});
  json["tie_word_embeddings"] = config.tied;
  write_json(file, json);
}

DropoutRates dropout_at(const EncoderConfig& config, double rate) {
  const auto at = [&](DropoutPlace place) { return (config.family->dropout_places & place) != 0 ? rate : 0; };
  return {rate, rate, at(after_attention), at(before_qa_head)};
}

}  // namespace outspan
