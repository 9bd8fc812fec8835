// What every family must do besides agreeing with Transformers on a batch, which reference_test.cpp checks.

#include "core/engine/cuda/graphs.h"
#include "core/engine/network.h"
#include "core/model/weight_files.h"
#include "tests/engine/encoders/tiny_models.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Path tiny(const QString& name) {
  return fixture("models") / name.toStdString();
}

Sequence sequence_with(const at::Tensor& ids) {
  const std::span<const std::int64_t> numbers(ids.data_ptr<std::int64_t>(), ids.numel());
  return {{numbers.begin(), numbers.end()}, static_cast<int>(numbers.size())};
}

Batch tiny_batch(const Model& model) {
  const Windows windows(read_dataset(tiny_questions()), model.tokenizer, {}, Windows::Use::training);
  Batch batch;
  for (const Window& window : windows.all()) batch.push_back(sequence_of(windows, window));
  return batch;
}

at::Tensor logits_of(const Model& model, const Weights& weights, const Batch& batch, Kernels kernels = Kernels::fused) {
  const Pass pass{kernels};
  return span_logits(weights, encode(model.config, weights, pack(batch, at::kCPU), pass), pass);
}

void add_family_rows() {
  QTest::addColumn<QString>("name");
  for (const char* name : tiny_families) QTest::newRow(name) << name;
}

}  // namespace

class FamiliesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void longestWindowAgreesWithTransformers_data() { add_family_rows(); }
  void longestWindowAgreesWithTransformers() {
    QFETCH(QString, name);
    const Model model = load_model(tiny(name));
    const NamedTensors expected = read_safetensors(tiny(name + "-expected.safetensors"));
    const Sequence longest = sequence_with(expected.at("longest/ids"));
    QCOMPARE(std::ssize(longest.ids), model.config.positions);
    const at::Tensor twice = expected.at("longest/logits").repeat({2, 1});
    for (const Kernels kernels : {Kernels::fused, Kernels::plain}) {
      VERIFY_BELOW(largest_difference(logits_of(model, model.weights, {longest, longest}, kernels), twice), 1e-4);
    }
  }

  void lowerPrecisionsStayCloseToFp32_data() { add_family_rows(); }
  void lowerPrecisionsStayCloseToFp32() {
    QFETCH(QString, name);
    const Model model = load_model(tiny(name));
    const Batch batch = tiny_batch(model);
    const at::Tensor exact = logits_of(model, model.weights, batch);
    for (const Weights& weights :
         {quantized(model.weights, input_centres(model.config, model.weights)),
          in_precision(model.weights, at::kBFloat16), in_precision(model.weights, at::kHalf)}) {
      const auto error = ((logits_of(model, weights, batch) - exact).norm() / exact.norm()).item<double>();
      VERIFY_BELOW(error, 0.03);
      QVERIFY(error > 0);
    }
  }

  void int8IsNotSpoiledByAnInputThatIsAlwaysLarge() {
    Model model = load_model(tiny("roberta"));
    Weights& weights = model.weights;
    // One unit is made constant, so that it loses nothing on processors that pass it on in bf16.
    weights.at("layer.0.up.weight")[0].zero_();
    weights.at("layer.0.up.bias")[0].zero_();
    const Batch batch = tiny_batch(model);
    const at::Tensor exact = logits_of(model, model.weights, batch);
    const auto error_of = [&](const Weights& tried) {
      return ((logits_of(model, tried, batch) - exact).norm() / exact.norm()).item<double>();
    };
    // The next bias takes the offset away again, so the model computes what it did.
    constexpr double offset = 256;
    weights.at("layer.0.up.bias")[0].add_(offset);
    weights.at("layer.0.down.bias").sub_(weights.at("layer.0.down.weight").select(1, 0), offset);
    VERIFY_BELOW(error_of(weights), 1e-3);
    VERIFY_BELOW(error_of(quantized(weights, input_centres(model.config, weights))), 0.03);
    QVERIFY(error_of(quantized(weights)) > 0.06);
  }

  void fillingABatchForAGraphChangesNoGradient_data() { add_family_rows(); }
  void fillingABatchForAGraphChangesNoGradient() {
    QFETCH(QString, name);
    const Model model = load_model(tiny(name));
    Batch batch = tiny_batch(model);
    mask_tokens(batch, 0.2, Masking::bert, model.tokenizer, Random(1, "test"));
    Network network(model.config, {});
    const auto gradient = [&] {
      Weights sum;
      network.add_gradient(model.weights, batch, {&span_loss, &masked_lm_loss}, {}, 1, sum);
      return sum;
    };
    const Weights plain = gradient();
    network.graphs = std::make_unique<Graphs>(model.config, network.device);
    VERIFY_BELOW(largest_difference(gradient(), plain), 1e-4);
    QCOMPARE(network.graphs->failure(), "");
  }

  void everyMethodTrainsAModelThatLoadsAgain_data() { add_family_rows(); }
  void everyMethodTrainsAModelThatLoadsAgain() {
    QFETCH(QString, name);
    const at::Tensor before = load_model(tiny(name)).weights.at("layer.0.qkv.weight");
    for (const char* method : {"qa", "mlm", "mlm-qa", "mlm-qalt", "fomaml", "maml", "reptile"}) {
      const TempDir folder;
      TrainJob job = tiny_job(folder.path(), named<Method>(method));
      job.model = tiny(name);
      job.settings.updates = 2;
      make_engine("cpu")->train(job, {});
      const double change = largest_difference(load_model(folder.path()).weights.at("layer.0.qkv.weight"), before);
      QVERIFY2(change > 1e-4 && change < 1e-2, method);
    }
  }

  void averageOfAModelWithItselfIsSavedUnderTransformersNames_data() { add_family_rows(); }
  void averageOfAModelWithItselfIsSavedUnderTransformersNames() {
    QFETCH(QString, name);
    const TempDir folder;
    make_engine("cpu")->average({tiny(name), tiny(name)}, folder.path(), {});
    NamedTensors original;
    for (const Path& file : weight_files(tiny(name))) original.merge(read_safetensors(file));
    // An untied model computes with its decoder's bias, and Outspan saves that under both names.
    if (name == "xlm-roberta") original["lm_head.bias"] = original.at("lm_head.decoder.bias");
    QCOMPARE(largest_difference(read_safetensors(folder / "model.safetensors"), original), 0);
    const std::string masked_lm = read_json(tiny(name) / "config.json")["architectures"][0];
    const std::string saved = read_json(folder / "config.json")["architectures"][0];
    QCOMPARE(saved, masked_lm.substr(0, masked_lm.find("For")) + "ForQuestionAnswering");
    VERIFY_CONTAINS(error_of([&] { average_models({tiny(name), tiny_bert()}, {}); }), "differ in shape");
  }

  void modernBertWithoutItsHeadsGetsNewOnes() {
    const Copy bare(tiny("modernbert"));
    for (const char* head : {"head.", "classifier.", "decoder."}) bare.drop_tensors(head);
    Model model = load_model(bare.path());
    QVERIFY(!model.has(Part::qa_head) && !model.has(Part::mlm_head));
    add_head(model, Part::qa_head, 1);
    QVERIFY(logits_of(model, model.weights, tiny_batch(model)).std(0, true).min().item<double>() > 0.1);
  }

  void modernBertClassifierIsNotTakenForAQaHead() {
    const Copy classifier(tiny("modernbert"));
    classifier.set("architectures", Json::array({"ModernBertForSequenceClassification"}));
    QVERIFY(!load_model(classifier.path()).has(Part::qa_head));
  }

  // tests/reference/masked_lm.py runs this.
  void publishedModelAgreesWithTransformers() {
    if (!qEnvironmentVariableIsSet("OUTSPAN_TEST_MODEL")) QSKIP("tests/reference/masked_lm.py runs this.");
    const Model model = load_model(qgetenv("OUTSPAN_TEST_MODEL").toStdString());
    const NamedTensors expected = read_safetensors(qgetenv("OUTSPAN_TEST_LOGITS").toStdString());
    const Packed batch = pack(Batch{sequence_with(expected.at("ids"))}, at::kCPU);
    const at::Tensor& wanted = expected.at("logits");
    const auto logits_with = [&](const Weights& weights) {
      return mlm_logits(model.config, weights, encode(model.config, weights, batch, {}), {});
    };
    const auto compare = [&](const char* precision, const at::Tensor& logits) {
      qInfo("%s: logits differ by up to %.2g, and %.1f%% of the best tokens are equal", precision,
            largest_difference(logits, wanted),
            100 * logits.argmax(1).eq(wanted.argmax(1)).to(at::kDouble).mean().item<double>());
      return largest_difference(logits, wanted);
    };
    compare("bf16", logits_with(in_precision(model.weights, at::kBFloat16)));
    compare("int8", logits_with(quantized(model.weights, input_centres(model.config, model.weights))));
    VERIFY_BELOW(compare("fp32", logits_with(model.weights)), 1e-4 * wanted.abs().max().item<double>());
  }
};

OUTSPAN_TEST(FamiliesTest);
#include "families_test.moc"
