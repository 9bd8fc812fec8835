// What can be said of a model folder without reading its tensors.

#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/model/layout.h"
#include "core/model/weight_files.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

EncoderConfig changed(const std::string& name, const char* changes) {
  const TempDir folder;
  Json json = read_json(fixture("models") / name / "config.json");
  json.merge_patch(Json::parse(changes));
  return read_config(folder.write("config.json", json.dump()));
}

std::string refusal(const std::string& name, const char* changes) {
  return error_of([&] { changed(name, changes); });
}

}  // namespace

class ModelFolderTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void unsupportedFamilyIsToldTheSupportedOnes() {
    VERIFY_CONTAINS(refusal("bert", R"({"model_type": "deberta"})"),
                    "'deberta'; choose a BERT, DistilBERT, RoBERTa, XLM-RoBERTa, ELECTRA, ModernBERT or DeBERTa-v2/v3");
  }

  void settingThatWouldChangeTheMathematicsIsRefusedByName() {
    VERIFY_CONTAINS(refusal("roberta", R"({"position_embedding_type": "relative_key"})"), "'position_embedding_type'");
    VERIFY_CONTAINS(refusal("roberta", R"({"pad_token_id": 127})"), "'pad_token_id'");
    VERIFY_CONTAINS(refusal("electra", R"({"hidden_act": "mish"})"), "'mish'");
    VERIFY_CONTAINS(refusal("modernbert", R"({"rope_parameters": {"full_attention": {"rope_type": "yarn"}}})"),
                    "rope_type'");
    VERIFY_CONTAINS(refusal("modernbert", R"({"rope_scaling": {"factor": 2}})"), "'rope_scaling'");
    VERIFY_CONTAINS(refusal("modernbert", R"({"local_attention": "wide"})"), "wrong type for 'local_attention'");
    VERIFY_CONTAINS(refusal("deberta-v2", R"({"conv_kernel_size": 2})"), "'conv_kernel_size'");
    VERIFY_CONTAINS(refusal("deberta-v3", R"({"position_buckets": 512})"), "'position_buckets'");
  }

  void robertaReadsTwoTokensFewerThanItsTableHasRows() {
    QCOMPARE(changed("roberta", R"({"max_position_embeddings": 514})").positions, 512);
  }

  void modernBertTakesTheKeysOfTransformers4() {
    const EncoderConfig config = changed("modernbert", R"({"layer_types": null, "rope_parameters": null,
        "global_attn_every_n_layers": 3, "global_rope_theta": 500.0, "local_rope_theta": 20})");
    const auto& design = std::get<ModernBert>(config.design);
    QVERIFY(design.local == std::vector({false, true, true}));
    QCOMPARE(design.global_base, 500);
    QCOMPARE(design.local_base, 20);
  }

  void parametersAreCountedAsTransformersCountsThem() {
    const char* const base = R"({"hidden_size": 768, "intermediate_size": 3072, "num_hidden_layers": 12,
        "vocab_size": 50265, "max_position_embeddings": 514})";
    QCOMPARE(count_parameters(changed("roberta", base)).total, 124'055'040);
    QCOMPARE(count_parameters(changed("roberta", base)).in_layers, 85'054'464);
  }

  void oneDropoutRateGoesWhereTheFamilyHasDropout() {
    const auto places = [](const char* name) {
      const DropoutRates rates = dropout_at(changed(name, "{}"), 0.5);
      return std::vector{rates.hidden, rates.attention, rates.attention_output, rates.qa};
    };
    QVERIFY(places("distilbert") == std::vector({0.5, 0.5, 0.0, 0.5}));
    QVERIFY(places("deberta-v3") == std::vector({0.5, 0.5, 0.5, 0.0}));
    QVERIFY(places("modernbert") == std::vector({0.5, 0.5, 0.5, 0.5}));
  }

  void digestCoversEveryShardAndKeepsThatOfOneFile() {
    QCOMPARE(weights_digest(fixture("models/bert")), sha256_of_file(fixture("models/bert/model.safetensors")));
    const TempDir folder;
    fs::copy(fixture("models/xlm-roberta"), folder.path());
    const std::vector<Path> shards = weight_files(folder.path());
    QCOMPARE(shards.size(), 2);
    for (const Path& shard : shards) {
      const std::string before = weights_digest(folder.path());
      append_file(shard, " ");
      QVERIFY(weights_digest(folder.path()) != before);
    }
    fs::remove(shards[1]);
    VERIFY_CONTAINS(error_of([&] { weight_files(folder.path()); }), "lacks model-00002-of-00002.safetensors");
  }

  void indexMayListOnlyFilesBesideIt() {
    const TempDir folder;
    for (const char* index : {"[]", R"({"weight_map": {}})", R"({"weight_map": {"a": 1}})",
                              R"({"weight_map": {"a": "../other.safetensors"}})"}) {
      folder.write(shard_index, index);
      VERIFY_CONTAINS(error_of([&] { weight_files(folder.path()); }), "no usable 'weight_map'");
    }
  }

  void binWeightsGetTheCommandThatConvertsThem() {
    const TempDir home;
    const Path folder = home.write("Ada's model/pytorch_model.bin", "").parent_path();
    write_file(folder / "config.json", R"({"architectures": ["BertForQuestionAnswering"]})");
    const std::string message = error_of([&] { weight_files(folder); });
    VERIFY_CONTAINS(message, "has only .bin weights");
    VERIFY_CONTAINS(message, "(t.AutoModelForQuestionAnswering, t.AutoTokenizer)");
    VERIFY_CONTAINS(message, R"(/Ada'\''s model-safetensors')");
  }
};

OUTSPAN_TEST(ModelFolderTest);
#include "model_folder_test.moc"
