#include "core/engine/doctor/doctor.h"

#include "core/engine/doctor/checks.h"
#include "core/engine/memory.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

class DoctorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void failedCheckDoesNotStopTheOthers() {
    Names failed;
    const MemoryLimit no_room(at::kCPU, 0);
    const auto rate = examine("cpu", [&](const CheckResult& check) {
      if (!check.passed && !check.detail.empty()) failed.push_back(check.name);
    });
    Names wanted = names_of(Method{});
    for (const Family& family : families) wanted.emplace_back(family.title);
    wanted.insert(wanted.end(),
                  {"prediction", "translation", "dropout", "second-order dropout", "resume", "full device", "speed"});
    QCOMPARE(join(failed), join(wanted));
    QVERIFY(!rate);
  }

  void wrongNumbersAndFallbacksFailACheck() {
    const Weights wanted{{"large", at::ones({100})}, {"small", at::ones({1})}};
    const auto passes = [&](double small) {
      Findings findings;
      findings.measure("gradient",
                       relative_error({{"large", at::ones({100})}, {"small", at::full({1}, small)}}, wanted), 0.1);
      return findings.passed();
    };
    QVERIFY(passes(1.05));
    QVERIFY(!passes(1.2));
    QVERIFY(!passes(NAN));
    Findings findings;
    findings.reporter.warn("CUDA graphs fail on this device.");
    QVERIFY(!findings.passed());
  }

  void whatCardsBeforeAmpereRunGivesThePlainGradient() {
    const Model model = load_model(tiny_model());
    const Batch batch = windows_of(read_dataset(tiny_questions()), model);
    Weights wanted;
    plain_network(model.config).add_gradient(model.weights, batch, {&span_loss}, {Kernels::plain}, 1, wanted);
    const Device volta{.card = Card{"Tesla V100", 70, true, 16'000'000'000, 15'000'000'000}};
    const Network network(model.config, volta);
    QCOMPARE(network.tactics_text(), "fp32, pieces of about 65536 tokens, padded attention, with CUDA graphs");
    Weights found;
    network.add_gradient(model.weights, batch, {&span_loss}, {network.kernels}, 1, found);
    QVERIFY(network.graphs->in_use() && network.graphs->failure().empty());
    VERIFY_BELOW(relative_error(found, wanted), 1e-4);
  }

  // On a GPU, another type means other dropout masks.
  void secondOrderPassesShareOnePrecisionInFp16() {
    const Model model = load_model(tiny_model());
    const Batch batch = windows_of(read_dataset(tiny_questions()), model);
    const Pass pass{Kernels::fused, model.config.dropout, 7};
    const auto passes = [&](at::ScalarType precision) {
      const Network network = Network(model.config, {at::kCPU, precision, true}).twice_differentiable();
      Weights gradient;
      network.add_gradient(model.weights, batch, {&span_loss}, pass, 1, gradient);
      return std::pair(gradient, network.hessian_times(model.weights, batch, pass, gradient));
    };
    const auto half = passes(at::kHalf);
    const auto full = passes(at::kFloat);
    QCOMPARE(largest_difference(half.first, full.first), 0);
    QCOMPARE(largest_difference(half.second, full.second), 0);
  }
};

OUTSPAN_TEST(DoctorTest);
#include "doctor_test.moc"
