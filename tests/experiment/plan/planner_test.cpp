#include "core/experiment/plan/planner.h"

#include <pwd.h>
#include <unistd.h>

#include "core/experiment/plan/halving.h"
#include "tests/experiment/fake_engine.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::vector<StepId> ids(const Plan& plan) {
  std::vector<StepId> all;
  all.reserve(plan.steps.size());
  for (const PlannedStep& step : plan.steps) all.push_back(step.id);
  return all;
}

}  // namespace

class PlannerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void errorsNameThePlaceAndTheRemedy_data() {
    QTest::addColumn<std::string>("models");
    QTest::addColumn<std::string>("message");
    const auto row = [](const std::string& models, const char* message) {
      QTest::newRow(message) << models << std::string(message);
    };
    row(tuned(R"("epoch": 2)"), "at /models/0/stages/0/epoch: 'epoch' is not a key here; did you mean 'epochs'?");
    row(tuned(R"("lr": [1e-5, "3,5"])"), "/stages/0/lr/1: \"3,5\" is not a number");
    row(tuned(R"("batch_size": 0)"), "the least is 1");
    row(tuned(R"("batch_size": 2.5)"), "whole number");
    row(tuned(R"("method": "reptil")"), "did you mean 'reptile'?");
    row(tuned(R"("lr": [])"), "the list is empty");
    row(tuned(R"("lr": [1e-5, 0.00001])"), "listed twice");
    row(tuned(R"("lr": 1e-5, "LR": 2e-5)"), "'lr' is given twice");
    row(tuned(R"("lr": {"a": 1e-5})"), "needs \"per_dataset\"");
    row(tuned(R"("per_dataset": true, "lr": {"a": 1e-5})"), "no value for 'b'");
    row(tuned(R"("per_dataset": true, "lr": {"aa": 1e-5, "*": 1e-6})"), "no dataset 'aa'; did you mean 'a'?");
    row(tuned(R"("lr": [1e-5, 2e-5], "select": "none")"), "a sweep has to choose");
    row(tuned(R"("lr": [1e-5, 2e-5], "search": "halving")"), "at least three trials");
    row(tuned(
            R"("epochs": [1,2,3,4,5,6,7,8,9,10,11], "steps": [1,2,3,4,5,6,7,8,9,10], "tasks": [1,2,3,4,5,6,7,8,9,10])"),
        "more than 1000 combinations");
    row(tuned(R"("lr": 1e-5}, {"data": ["train"], "per_dataset": true)"), "was trained on by an earlier stage");
    row(R"({"name": "m", "stages": [{"data": ["trian"]}]})", "did you mean 'train'?");
    row(R"({"name": "baseline"}, {"name": "m", "from": "basline"})",
        "/models/1/from: 'basline' is not an earlier model");
    row(R"({"name": "m"}, {"name": "m"})", "two models are named 'm'");
    row(R"({"name": "m"}, {"name": "e", "ensemble": {"of": ["m"]}})", "two members or more");
    row(R"({"name": "m", "from": "./gone"})", "a folder with config.json");
  }

  void errorsNameThePlaceAndTheRemedy() {
    QFETCH(std::string, models);
    QFETCH(std::string, message);
    VERIFY_CONTAINS(error_of([&] { study_.plan(models); }), message);
  }

  void newerFileIsRefused() {
    VERIFY_CONTAINS(error_of([] { parse_experiment(Json::parse(R"({"version": 2, "new": 1})"), "."); }),
                    "update Outspan");
  }

  void repeatedKeyIsRefused() {
    const Path file = study_.folder.write("twice.json", R"({"models": [{"lr": 1}, {"lr": 1, "seed": 2, "lr": 2}]})");
    VERIFY_CONTAINS(error_of([&] { open_experiment(file); }), "gives \"lr\" twice");
  }

  void fileAsWindowsSavesItGivesTheSameSteps() {
    const Path file = study_.folder.write(
        "saved.json",
        "\xEF\xBB\xBF{\"Version\": 1,\r\n\"DATA\": {\"train\": \"train\", \"val\": [\"./val\"]},\r\n"
        "\"evaluate \": \"val\", \"Models\": [{\"Name\": \"m\", \"from\": \"org/base\",\r\n"
        "\"stages\": [{\"data\": \"train\", \"Batch-Size\": 4.0, \"lr\": \"1e-5\"}]}]}\r\n");
    const ExperimentFile opened = open_experiment(file);
    const auto clean = ids(study_.plan(tuned(R"("batch_size": 4, "lr": 1e-5)")));
    QCOMPARE(ids(plan_experiment(parse_experiment(opened.document, opened.folder))), clean);
    QCOMPARE(ids(plan_experiment(parse_experiment(with_absolute_paths(opened.document, opened.folder), "/"))), clean);
  }

  void tildeIsTheHomeFolderEvenWithoutTheVariable() {
    const auto restore = qScopeGuard([home = qgetenv("HOME")] { qputenv("HOME", home); });
    const auto resolved = [] { return with_absolute_paths({{"data", "~/val"}}, "/study")["data"].get<std::string>(); };
    qputenv("HOME", "/home/ada");
    QCOMPARE(resolved(), "/home/ada/val");
    qunsetenv("HOME");
    const passwd* account = ::getpwuid(::getuid());
    if (account) QCOMPARE(resolved(), (Path(account->pw_dir) / "val").string());
  }

  void identityFollowsContentsAndNotPlace() {
    const Study elsewhere;
    const std::string models = tuned(R"("lr": 1e-5)");
    const Plan before = study_.plan(models);
    QCOMPARE(ids(elsewhere.plan(models)), ids(before));
    append_file(elsewhere.folder / "train/a", "\n");
    const Plan after = elsewhere.plan(models);
    QVERIFY(after.trials[0].log != before.trials[0].log);
    QCOMPARE(after.trials[0].start, before.trials[0].start);
  }

  void seedsGiveModelsAndRatesGiveTrials() {
    const Plan plan =
        study_.plan(tuned(R"("per_dataset": true, "seed": [1, 2], "lr": {"a": [1e-5, 3e-5], "*": 3e-7})"));
    QCOMPARE(plan.trials.size(), 6);
    QCOMPARE(plan.trials[1].label, "lr 3e-05");
    QCOMPARE(plan.trials[2].tuned_on, "b");
    QCOMPARE(plan.trials[2].settings.lr, 3e-7);
    QCOMPARE(plan.results.size(), 4);
    QCOMPARE(plan.results[3].label(), "m (seed 2)");
    QCOMPARE(plan.results[3].selection, Selection::carved);
  }

  void selectionOnTheReportedSplitMarksAllThatFollows() {
    const Plan plan =
        study_.plan(tuned(R"("select": "reported")") + R"(, {"name": "n", "from": "m", "stages": [{"data": "train"}]},
                                  {"name": "o"}, {"name": "e", "ensemble": {"of": ["n", "o"]}})");
    for (const PlannedResult& result : plan.results) {
      QCOMPARE(result.selection, result.model == "o" ? Selection::none : Selection::reported);
    }
  }

  void storedPlanReadsBackTheSame() {
    const Plan plan = study_.plan(tuned(R"("lr": [1e-5, 3e-5], "seed": [1, 2], "steps": 7)"));
    save_plan(plan, study_.folder / "plan.json");
    const Plan loaded = load_plan(study_.folder / "plan.json");
    QCOMPARE(ids(loaded), ids(plan));
    QVERIFY(loaded.trials[3].settings == plan.trials[3].settings);
    QCOMPARE(loaded.results[3].label(), "m (seed 2)");
  }

  void halvingCostsAtMostHalfTheGrid() {
    for (std::size_t trials = 3; trials <= 1000; ++trials) {
      double cost = 0;
      double reached = 0;
      for (const Rung& rung : halving_rungs(trials)) {
        QVERIFY(rung.share > reached);
        cost += static_cast<double>(rung.trials) * (rung.share - reached);
        reached = rung.share;
      }
      QCOMPARE(reached, 1.0);
      QVERIFY(cost <= static_cast<double>(trials) / 2 + 1e-9);
    }
  }

 private:
  Study study_;
};

OUTSPAN_TEST(PlannerTest);
#include "planner_test.moc"
