#include "core/experiment/methods.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

using namespace outspan;
using namespace outspan::test;

class DoctorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyCheckPassesOnTheCpuAndNothingIsLeftBehind() {
    const TempDir temporary;
    const QByteArray usual = qgetenv("TMPDIR");
    qputenv("TMPDIR", temporary.path().string());
    const Outcome outcome = run_outspan({"doctor", "--device", "cpu", "--json"});
    usual.isEmpty() ? qunsetenv("TMPDIR") : qputenv("TMPDIR", usual);
    QVERIFY2(outcome.status == 0, outcome.out.c_str());
    const Json report = outcome.json();
    QCOMPARE(report["device"].get<std::string>(), "cpu");
    QVERIFY(report["precision"] == "fp32" || report["precision"] == "bf16");
    QVERIFY(report["updates_per_s"] > 0);
    Names passed;
    for (const Json& check : report["checks"]) {
      if (check["passed"] == true && !check["detail"].get<std::string>().empty()) passed.push_back(check["name"]);
    }
    QCOMPARE(passed.size(), report["checks"].size());
    for (const std::string& method : names_of(Method{})) QCOMPARE(std::ranges::count(passed, method), 1);
    QVERIFY(fs::is_empty(temporary.path()));
  }

  void cardThatIsNotThereIsAFailedCheck() {
    const Outcome outcome = run_outspan({"doctor", "--device", "cuda:99", "--json"});
    QCOMPARE(outcome.status, 1);
    QVERIFY(outcome.json()["checks"][0]["passed"] == false);
    VERIFY_CONTAINS(outcome.err, "CUDA device");
    QCOMPARE(run_outspan({"doctor", "--device", "gpu"}).status, 2);
  }

  void modelsAreMeasuredAgainstTheFreeMemory() {
    const TempDir huge;
    fs::copy(tiny_model(), huge.path());
    Json config = read_json(huge / "config.json");
    config.update({{"dim", 1'000'000}, {"n_layers", 100}});
    write_json(huge / "config.json", config);
    const Json report = run_outspan({"doctor", "--no-checks", "--json", "--model", tiny_model(), "--model", huge.path(),
                                     "--model", "nobody/not-downloaded"})
                            .json();
    QVERIFY(report["free_bytes"] > 0 && report["updates_per_s"].is_null());
    QVERIFY(report["models"][0]["fits"] == true);
    QVERIFY(report["models"][1]["fits"] == false);
    QVERIFY(report["models"][2]["fits"].is_null());
  }

  void deviceLineSaysInt8WhenPredictionRunsInIt() {
    const TempDir folder;
    const Outcome outcome = run_outspan({"predict", tiny_questions(), "--model", tiny_model(), "--quantize", "int8",
                                         "--device", "cpu", "-o", folder / "answers.json"});
    VERIFY_CONTAINS(outcome.err, ", int8)");
  }
};

OUTSPAN_TEST(DoctorTest);
#include "doctor_test.moc"
