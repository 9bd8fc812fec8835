// What exists only for speed, against the plain way. tests/gpu checks the same paths on a card.

#include "core/engine/inference/predictor.h"
#include "core/engine/kernels/int8_linear.h"
#include "core/engine/training/learner.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

struct Run {
  explicit Run(const TrainSettings& chosen, at::ScalarType precision = at::kFloat)
      : settings(chosen), learner(model, data, settings, {at::kCPU, precision, true}, said.reporter) {}

  std::vector<Updated> learn(std::int64_t updates) {
    std::vector<Updated> events;
    for (std::int64_t update = 0; update <= updates; ++update) {
      if (const auto event = update < updates ? learner.learn(update) : learner.finish()) events.push_back(*event);
    }
    return events;
  }

  TrainSettings settings;
  Transcript said;
  Model model = model_for_training(tiny_model(), settings, {});
  std::vector<Dataset> data{read_dataset(tiny_questions())};
  Learner learner;
};

TrainSettings six_updates(Method method) {
  return {.method = method, .lr = 1e-3, .updates = 6, .batch_size = 2, .dropout = 0};
}

at::Tensor losses_of(const std::vector<Updated>& events) {
  std::vector<double> losses;
  losses.reserve(events.size());
  for (const Updated& event : events) losses.push_back(event.metrics.sum());
  return at::tensor(losses, at::kDouble);
}

Dataset many_questions() {
  Dataset dataset = read_dataset(tiny_questions());
  for (int n = 0; n < 300; ++n) {
    dataset.questions.push_back({strf("n{}", n), strf("Why {}?", n), static_cast<std::uint32_t>(n % 6)});
  }
  return dataset;
}

std::vector<Span> best_spans(const Predictions& predictions) {
  std::vector<Span> spans;
  for (const Prediction& prediction : predictions) spans.push_back(*prediction.candidates.at(0).span);
  return spans;
}

}  // namespace

class FastPathsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fillingBatchesForGraphsAndRunningAheadChangeNothing() {
    for (const Method method :
         {named<Method>("qa"), named<Method>("mlm-qa"), named<Method>("mlm-qalt"), named<Method>("fomaml")}) {
      Run plain(six_updates(method));
      Run fast(six_updates(method));
      fast.learner.network.graphs = std::make_unique<Graphs>(fast.model.config, fast.learner.network.device);
      fast.learner.runs_ahead = true;
      VERIFY_BELOW(largest_difference(losses_of(fast.learn(6)), losses_of(plain.learn(6))), 1e-4);
      // These shift every token's logit alike, so their gradient is only rounding, which AdamW magnifies.
      for (const char* bias : {"qa.bias", "layer.1.output_norm.bias"}) {
        VERIFY_BELOW(largest_difference(fast.model.weights.at(bias), plain.model.weights.at(bias)), 1e-3);
        fast.model.weights[bias] = plain.model.weights.at(bias);
      }
      VERIFY_BELOW(largest_difference(fast.model.weights, plain.model.weights), 1e-4);
      QCOMPARE(fast.said.warnings, "");
    }
  }

  void graphThatFailsGivesWayToThePlainRun() {
    const Run run(six_updates(named<Method>("qa")));
    const Batch batch{{{2, 9, 8, 7, 3}}};
    Network network(run.model.config, {});
    Weights wanted;
    network.add_gradient(run.model.weights, batch, {&span_loss}, {}, 1, wanted);

    EncoderConfig unfit = run.model.config;
    unfit.heads = 5;  // which LibTorch refuses, as it might a recording
    network.graphs = std::make_unique<Graphs>(unfit, network.device);
    Transcript said;
    Weights found;
    network.run(batch, said.reporter,
                [&] { network.add_gradient(run.model.weights, batch, {&span_loss}, {}, 1, found); });
    VERIFY_CONTAINS(said.warnings, "CUDA graphs fail");
    QCOMPARE(largest_difference(found, wanted), 0);
  }

  void fp16LearnsWhatFp32Does() {
    for (const Method method : {named<Method>("mlm-qa"), named<Method>("maml")}) {
      Run half(six_updates(method), at::kHalf);
      const double difference =
          largest_difference(losses_of(half.learn(6)), losses_of(Run(six_updates(method)).learn(6)));
      VERIFY_BELOW(difference, 3e-3);
      QVERIFY(difference > 0);
    }
  }

  void fp16UpdateThatOverflowsIsSkipped() {
    Run run(six_updates(named<Method>("fomaml")), at::kHalf);
    const at::Tensor before = run.model.weights.at("qa.weight").clone();
    run.learner.network.loss_scale.fill_(0x1p40);
    QVERIFY(!run.learn(1).at(0).metrics.value("qa_loss"));
    VERIFY_CONTAINS(run.said.notes, "Update 1 overflowed");
    QCOMPARE(largest_difference(run.model.weights.at("qa.weight"), before), 0);
    QCOMPARE(run.learner.optimizer.steps.at("qa.weight").item<double>(), 0);
    QCOMPARE(run.learner.network.loss_scale.item<double>(), 0x1p39);

    run.learner.network.loss_scale.fill_(4);
    run.model.weights.at("layer.0.up.weight").fill_(1e6);
    QVERIFY_THROWS_EXCEPTION(Diverged, run.learn(6));
  }

  void int8ProductIsCloseForEveryToken() {
    at::manual_seed(4);
    for (const int width : {1, 33, 256}) {
      const at::Tensor weight = at::randn({70, width}) * at::logspace(-3, 1, 70).unsqueeze(1);
      const at::Tensor bias = at::randn({70}) * 1e-3;
      const at::Tensor x = (at::randn({41, width}) + 1) * at::logspace(-2, 3, 41).unsqueeze(1);
      x[7].fill_(3);
      x[8].zero_();
      const at::Tensor wanted = at::linear(x.to(at::kDouble), weight.to(at::kDouble), bias.to(at::kDouble));
      const at::Tensor error = (int8_linear(x, to_int8(weight), bias) - wanted).norm(2, 1) / wanted.norm(2, 1);
      VERIFY_BELOW(error.max().item<double>(), 0.04);
    }
  }

  void lowerPrecisionsGiveTheClearAnswersOfFp32() {
    const Model model = load_model(tiny_model());
    const Dataset dataset = many_questions();
    const Windows windows(dataset, model.tokenizer, {}, Windows::Use::prediction);
    const auto answers = [&](at::ScalarType precision, const PredictSettings& settings) {
      Network network(model.config, {at::kCPU, precision, true});
      return answer_questions(network, model.weights, dataset, windows, settings, {});
    };
    const Predictions exact = answers(at::kFloat, {.candidates = 2});
    QCOMPARE(exact.size(), 306);
    const Predictions bf16 = answers(at::kBFloat16, {.candidates = 1});
    const Predictions int8 = answers(at::kFloat, {.candidates = 1, .quantize = Quantize::int8});
    int clear_calls = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      if (is_close_call(exact[i])) continue;
      ++clear_calls;
      QVERIFY(bf16[i].candidates[0].span == exact[i].candidates[0].span);
      QVERIFY(int8[i].candidates[0].span == exact[i].candidates[0].span);
    }
    QVERIFY(clear_calls > 100);
  }

  void secondDecoderReusesTheLogitsOfItsOwnModelOnly() {
    Model model = load_model(tiny_model());
    const Dataset dataset = many_questions();
    const Windows windows(dataset, model.tokenizer, {}, Windows::Use::prediction);
    Network network(model.config, {});
    const auto answers = [&](Decoder decoder, KeptLogits* kept) {
      return best_spans(answer_questions(network, model.weights, dataset, windows, {decoder}, {}, kept));
    };
    KeptLogits kept{"first"};
    const std::vector<Span> wanted = answers(Decoder::cs224n, nullptr);
    answers(Decoder::standard, &kept);
    model.weights.at("qa.weight").neg_();
    QVERIFY(answers(Decoder::cs224n, &kept) == wanted);
    kept.model = "second";
    QVERIFY(answers(Decoder::cs224n, &kept) != wanted);
  }
};

OUTSPAN_TEST(FastPathsTest);
#include "fast_paths_test.moc"
