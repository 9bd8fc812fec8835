#include "core/base/random.h"
#include "core/engine/device.h"
#include "core/engine/training/learner.h"
#include "tests/engine/encoders/tiny_models.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::string safetensors_file(const std::string& header, std::size_t data_bytes) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + std::string(data_bytes, '\0');
}

}  // namespace

class ModelTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void savedModelHasTheTensorsAndFilesThatTransformersWrote() {
    for (const std::string& name : {tiny_model(), tiny_bert()}) {
      const TempDir folder;
      const Model model = load_model(name);
      save_model(model, model.weights, folder.path());
      QCOMPARE(largest_difference(read_safetensors(folder / "model.safetensors"),
                                  read_safetensors(model.folder / "model.safetensors")),
               0);
      QCOMPARE(read_file(folder / "tokenizer.json"), read_file(model.folder / "tokenizer.json"));
      VERIFY_CONTAINS(read_json(folder / "config.json")["architectures"][0].get<std::string>(),
                      "BertForQuestionAnswering");
    }
  }

  void olderSpellingsAndHalfPrecisionLoad() {
    const Copy copy(tiny_bert());
    copy.edit_tensors([](NamedTensors& tensors) {
      NamedTensors renamed{{"embeddings.position_ids", at::arange(512)}};
      for (const auto& [name, tensor] : tensors) {
        QString spelling = QString::fromStdString(name).remove("bert.");
        spelling.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        spelling.replace("embeddings.word_embeddings", "cls.predictions.decoder");
        renamed[spelling.toStdString()] = tensor.to(at::kHalf);
      }
      tensors = renamed;
    });
    VERIFY_BELOW(largest_difference(load_model(copy.path()).weights, load_model(tiny_bert()).weights), 1e-3);
  }

  void mappedTensorsEqualCopiedOnesAndOutliveTheirFile() {
    const TempDir folder;
    // Three bytes leave the numbers after them unaligned.
    const NamedTensors tensors{{"a", at::arange(4.0)}, {"b", at::arange(3, at::kByte)}, {"c", at::arange(5.0)}};
    write_safetensors(folder / "file", tensors);
    const NamedTensors mapped = read_safetensors(folder / "file", Loading::map);
    mapped.at("a").neg_();
    QCOMPARE(largest_difference(read_safetensors(folder / "file", Loading::map), tensors), 0);
    fs::remove(folder / "file");
    QVERIFY(mapped.at("a").equal(-tensors.at("a")));
    QCOMPARE(reinterpret_cast<std::uintptr_t>(mapped.at("c").data_ptr()) % sizeof(float), 0);
  }

  void brokenFolderGetsASentenceThatSaysWhatToDo() {
    const auto refusal_after = [](const std::function<void(const Copy&)>& damage) {
      const Copy copy;
      damage(copy);
      return copy.refusal();
    };
    VERIFY_CONTAINS(refusal_after([](auto& it) { fs::remove(it.weights); }), "has no model.safetensors; name a");
    VERIFY_CONTAINS(refusal_after([](auto& it) { fs::remove(it / "config.json"); }), "has no config.json");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("model_type", "gpt2"); }), "choose a BERT, DistilBERT, ");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("n_heads", 5); }), "no usable 'n_heads'");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("dim", "wide"); }), "wrong type");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("hidden_dim", 64); }),
                    "[48, 32] where config.json implies [64, 32]");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("n_layers", 3); }),
                    "layer.2.attention.q_lin.weight' is missing");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("n_layers", 1); }), "more layers");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.set("vocab_size", 10); }), "use the model's own tokenizer");
    VERIFY_CONTAINS(refusal_after([](auto& it) { it.write("model.safetensors", "version https://git-lfs"); }),
                    "Git LFS");
    const auto spoil = [](NamedTensors& tensors) { tensors["qa_outputs.bias"].fill_(NAN); };
    VERIFY_CONTAINS(refusal_after([&](auto& it) { it.edit_tensors(spoil); }), "finite");
  }

  void inconsistentTensorFilesAreRefused() {
    const Copy copy;
    const auto refusal = [&](const std::string& entries, std::size_t bytes) {
      write_file(copy.weights, safetensors_file("{" + entries + "}", bytes));
      return copy.refusal();
    };
    const auto entry = [](const char* name, const char* shape, const char* offsets) {
      return strf(R"("{}":{{"dtype":"F32","shape":{},"data_offsets":{}}})", name, shape, offsets);
    };
    VERIFY_CONTAINS(refusal(entry("a", "[2]", "[0,8]"), 4), "4 bytes of tensors where its header promises 8");
    VERIFY_CONTAINS(refusal(entry("a", "[3]", "[0,8]"), 8), "does not match its bytes");
    VERIFY_CONTAINS(refusal(entry("a", "[-2]", "[0,8]"), 8), "not a count");
    VERIFY_CONTAINS(refusal(entry("a", "[4611686018427387904,4]", "[0,0]"), 0), "does not match its bytes");
    VERIFY_CONTAINS(refusal(entry("a", "[0,4611686018427387904,4]", "[0,0]"), 0), "does not match its bytes");
    VERIFY_CONTAINS(refusal(entry("a", "[2]", "[0,8]") + "," + entry("b", "[2]", "[4,12]"), 12),
                    "does not begin where");
    VERIFY_CONTAINS(refusal(R"("a":1)", 0), "does not describe tensors");
  }

  void noCutOrChangedByteCrashesTheReader() {
    const Copy copy;
    const std::string whole = read_file(copy.weights);
    Random random(1, "test");
    for (int trial = 0; trial < 150; ++trial) {
      write_file(copy.weights, whole.substr(0, trial < 12 ? trial : random.below(whole.size())));
      VERIFY_CONTAINS(copy.refusal(), "is damaged");
      std::string changed = whole;
      changed[random.below(4000)] = static_cast<char>(random.below(256));
      write_file(copy.weights, changed);
      copy.refusal();
    }
  }

  void missingMaskedLmHeadIsBorrowedOrNewAndSaysWhich() {
    const Copy copy;
    copy.drop_tensors("vocab_");
    const at::Tensor lent = load_model(tiny_bert()).weights.at("mlm.dense.weight");
    Transcript said;
    const Model fresh = model_for_training(copy.path(), {.method = named<Method>("mlm")}, said.reporter);
    VERIFY_CONTAINS(said.notes, "no masked-LM head, so a new one is trained");
    VERIFY_BELOW(std::abs(fresh.weights.at("mlm.dense.weight").std().item<double>() - 0.02), 0.002);
    const Model borrower =
        model_for_training(copy.path(), {.method = named<Method>("mlm"), .mlm_head = tiny_bert()}, said.reporter);
    VERIFY_CONTAINS(said.notes, "so that of " + tiny_bert() + " is used");
    QCOMPARE(largest_difference(borrower.weights.at("mlm.dense.weight"), lent), 0);
    const TrainSettings from_itself{.method = named<Method>("mlm"), .mlm_head = copy.path()};
    VERIFY_CONTAINS(error_of([&] { model_for_training(copy.path(), from_itself, {}); }), "no masked-LM head to lend");
  }

  void modelWithoutQaHeadGuessesRepeatablyOrIsRefused() {
    const Copy copy;
    copy.drop_tensors("qa_outputs");
    const Dataset dataset = read_dataset(tiny_questions());
    Transcript said;
    QVERIFY(make_engine("cpu")->predict(copy.path(), dataset, {}, said.reporter) ==
            make_engine("cpu")->predict(copy.path(), dataset, {}, {}));
    VERIFY_CONTAINS(said.warnings, "its answers are random");
    VERIFY_CONTAINS(error_of([&] { make_engine("cpu", Untrained::refuse)->predict(copy.path(), dataset, {}, {}); }),
                    "train it first");
  }

  void averageIsTheMeanOfTheWeights() {
    const Copy tripled;
    tripled.edit_tensors([](NamedTensors& tensors) {
      for (auto& [name, tensor] : tensors) tensor *= 3;
    });
    const TempDir folder;
    make_engine("cpu")->average({tiny_model(), tripled.path()}, folder.path(), {});
    Weights doubled;
    add_scaled(doubled, load_model(tiny_model()).weights, 2);
    VERIFY_BELOW(largest_difference(load_model(folder.path()).weights, doubled), 1e-6);
    VERIFY_CONTAINS(error_of([] { average_models({tiny_model(), tiny_bert()}, {}); }), "differ in shape");
  }

  void deviceNamesAreChecked() {
    VERIFY_CONTAINS(make_engine("cpu")->device(), "CPU, ");
    for (const char* name : {"gpu", "cuda:", "cuda:-1", "cuda:1x", ""}) {
      VERIFY_CONTAINS(error_of([&] { choose_device(name); }), "is not a device");
    }
    VERIFY_CONTAINS(error_of([] { choose_device("cuda:99"); }), "CUDA device");
  }
};

OUTSPAN_TEST(ModelTest);
#include "model_test.moc"
