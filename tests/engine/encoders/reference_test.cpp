// The mathematics, against what tests/reference/encoders.py computed with Transformers and against finite differences.

#include "core/engine/methods/table.h"
#include "core/experiment/steps/events.h"
#include "tests/engine/encoders/tiny_models.h"

using namespace outspan;
using namespace outspan::test;

namespace {

struct Reference {
  explicit Reference(const QString& name)
      : model(load_model(fixture("models") / name.toStdString())),
        expected(read_safetensors(model.folder.string() + "-expected.safetensors")) {
    const Windows windows(read_dataset(tiny_questions()), model.tokenizer, {}, Windows::Use::training);
    for (const Window& window : windows.all()) batch.push_back(sequence_of(windows, window));
  }

  // An expected gradient, in Outspan's layout.
  Weights gradient(const std::string& prefix, Part head = Part::qa_head) const {
    Weights weights;
    for (const Part part : {Part::encoder, head}) {
      for (const Slot& slot : slots_of(model.config, part)) {
        std::vector<at::Tensor> stack;
        for (const std::string& name : slot.stored) stack.push_back(expected.at(prefix + name));
        weights[slot.name] = at::cat(stack);
      }
    }
    return weights;
  }

  Episode episode() const { return {{{batch[0], batch[1]}, {batch[2], batch[3]}}, {batch[4], batch[5]}}; }

  Model model;
  NamedTensors expected;
  Batch batch;
  Network network{model.config, {}};
};

double relative_error(const Weights& found, const Weights& wanted) {
  double error = 0;
  double size = 0;
  for (const auto& [name, tensor] : wanted) {
    error += (found.at(name) - tensor).square().sum().item<double>();
    size += tensor.square().sum().item<double>();
  }
  return std::sqrt(error / size);
}

}  // namespace

class ReferenceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase_data() {
    QTest::addColumn<QString>("name");
    QTest::newRow("distilbert") << "distilbert";
    QTest::newRow("bert") << "bert";
    for (const char* name : tiny_families) QTest::newRow(name) << name;
  }

  void logitsAgreeWithTransformers() {
    QFETCH_GLOBAL(QString, name);
    const Reference it(name);
    VERIFY_BELOW(largest_difference(it.network.logits(it.model.weights, it.batch), it.expected.at("logits")), 1e-4);
  }

  void everyGradientAgreesHoweverTheBatchIsRun() {
    QFETCH_GLOBAL(QString, name);
    Reference it(name);
    for (const Kernels kernels : {Kernels::fused, Kernels::plain}) {
      for (const int piece_tokens : {10'000, 100, 1}) {
        it.network.piece_tokens = piece_tokens;
        Weights gradient;
        const Losses losses = it.network.add_gradient(it.model.weights, it.batch, {&span_loss}, {kernels}, 1, gradient);
        VERIFY_BELOW(largest_difference(losses.at("qa_loss"), it.expected.at("qa_loss")), 1e-4);
        VERIFY_BELOW(largest_difference(gradient, it.gradient("qa/")), 1e-4);
      }
    }
  }

  void maskedLmLossAndGradientsAgree() {
    QFETCH_GLOBAL(QString, name);
    Reference it(name);
    for (Sequence& sequence : it.batch) {
      for (int at = 1; at < std::ssize(sequence.ids); at += 4) {
        sequence.masked.push_back({at, std::exchange(sequence.ids[at], it.model.tokenizer.special().mask)});
      }
    }
    it.network.piece_tokens = 100;
    Weights gradient;
    const Losses losses = it.network.add_gradient(it.model.weights, it.batch, {&masked_lm_loss}, {}, 1, gradient);
    VERIFY_BELOW(largest_difference(losses.at("mlm_loss"), it.expected.at("mlm_loss")), 1e-4);
    VERIFY_BELOW(largest_difference(gradient, it.gradient("mlm/", Part::mlm_head)), 1e-4);
    const double held_out = it.network.loss_sum(masked_lm_loss, it.model.weights, it.batch) / count_masked(it.batch);
    VERIFY_BELOW(std::abs(held_out - losses.at("mlm_loss").item<double>()), 1e-4);

    // MLM-QA's gradient is that of the summed losses, both on the masked input.
    Weights summed;
    it.network.add_gradient(it.model.weights, it.batch, {&span_loss, &masked_lm_loss}, {}, 1, summed);
    it.network.add_gradient(it.model.weights, it.batch, {&span_loss}, {}, 1, gradient);
    VERIFY_BELOW(largest_difference(summed, gradient), 1e-4);
  }

  void tenAdamWLossesAgree() {
    QFETCH_GLOBAL(QString, name);
    const Reference it(name);
    const auto error = [&](TrainSettings settings, const char* key) {
      const TempDir folder;
      TrainJob job = tiny_job(folder.path());
      job.model = it.model.folder;
      settings.lr = 1e-3;
      settings.updates = 10;
      settings.dropout = 0;
      job.settings = settings;
      make_engine("cpu")->train(job, {});
      std::vector<double> losses;
      for (const Updated& update : read_history(job.folder).updates) losses.push_back(*update.metrics.value("qa_loss"));
      return largest_difference(at::tensor(losses, at::kDouble), it.expected.at(key));
    };
    VERIFY_BELOW(error({}, "losses"), 1e-4);
    VERIFY_BELOW(error({.batch_size = 2, .accumulate = 3}, "losses"), 1e-4);
    VERIFY_BELOW(error({.warmup = 0.2, .decay = Decay::linear, .weight_decay = 0.1, .clip = 0.5}, "scheduled_losses"),
                 1e-4);
  }

  void bf16StaysCloseToTheReference() {
    QFETCH_GLOBAL(QString, name);
    const Reference it(name);
    const Network network(it.model.config, {at::kCPU, at::kBFloat16, true});
    Weights gradient;
    network.add_gradient(it.model.weights, it.batch, {&span_loss}, {}, 1, gradient);
    VERIFY_BELOW(relative_error(gradient, it.gradient("qa/")), 0.03);
    QVERIFY(relative_error(gradient, it.gradient("qa/")) > 1e-4);
  }

  void firstOrderMamlAndReptileAgreeWithPyTorch() {
    QFETCH_GLOBAL(QString, name);
    const Reference it(name);
    for (const Method method : {named<Method>("fomaml"), named<Method>("reptile")}) {
      Weights gradient;
      const TrainSettings settings{.method = method, .inner_lr = 0.05};
      gradient_function(method)(
          {it.network, it.model.weights, it.model.tokenizer, settings, 0, {}, 1, {}, it.episode()}, gradient);
      VERIFY_BELOW(largest_difference(gradient, it.gradient(name_of(method) + "/")), 1e-4);
    }
  }

  void secondOrderGradientAgreesWithFiniteDifferences() {
    QFETCH_GLOBAL(QString, name);
    Reference it(name);
    remove_head(it.model, Part::mlm_head);
    Weights weights;
    for (const auto& [key, weight] : it.model.weights) weights[key] = weight.to(at::kDouble);
    Network network(it.model.config, {at::kCPU, at::kDouble, true});
    network.piece_tokens = 50;
    const Pass pass{Kernels::fused, it.model.config.dropout, 7};  // with dropout, whose masks the seed fixes
    const auto loss_at = [&](const Weights& point, Method method, Weights& gradient) {
      const TrainSettings settings{.method = method, .inner_lr = 0.05};
      const Draw draw{network, point, it.model.tokenizer, settings, 0, pass, 1, {}, it.episode()};
      return gradient_function(method)(draw, gradient).at("qa_loss").item<double>();
    };
    Weights second;
    Weights first;
    loss_at(weights, named<Method>("maml"), second);
    loss_at(weights, named<Method>("fomaml"), first);
    QVERIFY(relative_error(first, second) > 0.1);

    at::manual_seed(1);
    for (int trial = 0; trial < 3; ++trial) {
      constexpr double step = 1e-7;
      Weights ahead;
      Weights behind;
      double derivative = 0;
      for (const auto& [key, weight] : weights) {
        const at::Tensor direction = at::randn_like(weight);
        ahead[key] = weight + step * direction;
        behind[key] = weight - step * direction;
        derivative += (second.at(key) * direction).sum().item<double>();
      }
      Weights unused;
      const double measured =
          (loss_at(ahead, named<Method>("fomaml"), unused) - loss_at(behind, named<Method>("fomaml"), unused)) /
          (2 * step);
      VERIFY_BELOW(std::abs(measured - derivative) / std::abs(derivative), 1e-5);
    }
  }

  void fusedKernelsRepeatThePlainOnesUnderDropout() {
    QFETCH_GLOBAL(QString, name);
    const Reference it(name);
    const auto gradient_with = [&](Kernels kernels, std::uint64_t seed) {
      Weights gradient;
      it.network.add_gradient(it.model.weights, it.batch, {&span_loss}, {kernels, it.model.config.dropout, seed}, 1,
                              gradient);
      return gradient;
    };
    VERIFY_BELOW(largest_difference(gradient_with(Kernels::fused, 1), gradient_with(Kernels::plain, 1)), 1e-4);
    QVERIFY(relative_error(gradient_with(Kernels::fused, 1), gradient_with(Kernels::fused, 2)) > 0.1);
  }
};

OUTSPAN_TEST(ReferenceTest);
#include "reference_test.moc"
