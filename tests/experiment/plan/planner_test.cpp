#include "core/experiment/plan/planner.h"

#include <pwd.h>
#include <unistd.h>

#include "core/experiment/executors/runner.h"
#include "core/experiment/plan/halving.h"
#include "core/experiment/plan/specs.h"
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
    row(tuned(R"("seed": [1, 2])") + R"j(, {"name": "m (seed 1)"})j", "/models/1/name: 'm (seed 1)' is both");
    row(R"j({"name": "m (seed 2)"},)j" + tuned(R"("seed": [1, 2])"), "/models/1/name: 'm (seed 2)' is both");
    row(tuned(R"("select": "validation")"), "'select_on' is missing");
    row(tuned(R"("select": "carved", "select_on": "val")"), "select_on goes with");
    row(tuned(R"("checkpoint_every": 0)"), "/checkpoint_every: ");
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

  void heldOutGroupSharesNoPassageWithTheTraining() {
    Study study;
    Json document = study.document(tuned(R"("steps": 2)"));
    document["data"]["val"] = "train";
    document["hold_out"] = {{"val", 0.25}};
    const Plan plan = plan_experiment(parse_experiment(document, study.folder.path()));
    stage_plan(plan, study.steps(), {});
    run_plan(plan, study.steps(), study.engine, {});
    const TrainJob& job = study.engine.jobs.at(0);
    const Dataset& trained = job.data.at(0);
    const Dataset& scored = job.evaluations.at(0).dataset;
    QCOMPARE(trained.passages.size(), 30);
    QCOMPARE(scored.passages.size(), 10);
    for (const Passage& passage : scored.passages) QCOMPARE(std::ranges::count(trained.passages, passage), 0);
    QCOMPARE(plan.results.at(0).data, job.evaluations.at(0).key);
  }

  void severalStartingModelsEachGetTheSameTraining() {
    const Plan plan = study_.plan(R"({"name": "base", "from": ["org/one", "org/two"]},
        {"name": "tuned", "from": "base", "stages": [{"data": ["train"]}]}, {"name": "vote", "ensemble": {"of": "tuned"}})");
    std::set<std::string> names;
    for (const PlannedResult& result : plan.results) names.insert(result.model);
    QCOMPARE(names, (std::set<std::string>{"base (one)", "base (two)", "tuned (one)", "tuned (two)", "vote"}));
    QCOMPARE(plan.results.back().members.size(), 2);
    const Plan alone = study_.plan(R"({"name": "m", "from": "org/two", "stages": [{"data": ["train"]}]})");
    QCOMPARE(plan.trials.at(1).log, alone.trials.at(0).log);
  }

  void recipeWithoutItsDataNamesTheRoleAndNoPath() {
    const TempDir empty;
    const std::string message =
        error_of([&] { plan_experiment(parse_experiment(open_experiment("recommended").document, empty.path())); });
    VERIFY_CONTAINS(message, "needs out-of-domain validation data (ood_val)");
    VERIFY_CONTAINS(message, "--data ood_val=PATH");
    QVERIFY(message.find("datasets/") == std::string::npos);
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

  void selectionOnOneGroupFlattersOnlyThatGroup() {
    Json document = study_.document(tuned(R"("select_on": "home")") + R"(, {"name": "o", "from": "org/base"},
        {"name": "vote", "ensemble": {"of": ["m", "o"]}}, {"name": "mean", "ensemble": {"of": ["o", "m"], "by": "weights"}})");
    document["data"].update({{"home", "val/a"}, {"away", "val/b"}});
    document["evaluate"] = {"home", "away"};
    const Plan plan = plan_experiment(parse_experiment(document, study_.folder.path()));
    for (const PlannedResult& result : plan.results) {
      const Selection chosen = result.data == plan.data[0].id ? Selection::reported : Selection::validation;
      QCOMPARE(result.selection, result.model == "o" ? Selection::none : chosen);
    }
    const auto trained = std::get<TrainSpec>(spec_from_json(plan.specs.at(plan.trials[0].log)));
    QCOMPARE(trained.watch.size(), 2);
    for (const Watch& watch : trained.watch) QCOMPARE(watch.selects, watch.data == plan.data[0].id);
  }

  void submittedGroupIsOptionalAndChangesNoTraining() {
    const Plan plain = study_.plan(tuned(R"("lr": 1e-5)"));
    Json document = study_.document(tuned(R"("lr": 1e-5)"));
    document["submit"] = "test";
    const auto with_test = [&](const Json& paths) {
      document["data"]["test"] = paths;
      return plan_experiment(parse_experiment(document, study_.folder.path()));
    };
    QCOMPARE(ids(with_test(Json::array())), ids(plain));
    QVERIFY(!with_test(Json::array()).submit);
    QCOMPARE(with_test("val").results.size(), plain.results.size());
    VERIFY_CONTAINS(error_of([&] { with_test("absent"); }), "at /data/test:");

    std::string table = "context,question\n";
    for (int i = 0; i < 1000; ++i) table += strf("Room {} is green.,Which room?\n", i);
    document["scale"] = 0.5;
    const Plan tested = with_test(study_.folder.write("test.csv", table).string());
    QCOMPARE(tested.trials[0].log, plain.trials[0].log);
    QCOMPARE(tested.results.size(), 3);
    QCOMPARE(tested.submit->at("test"), Names{tested.results[2].data});
    QCOMPARE(std::ranges::count(tested.steps, StepKind::split, &PlannedStep::kind), 0);
  }

  void recipesThatNameADatasetStartWithoutIt() {
    int naming = 0;
    for (const std::string& name : recipe_names()) {
      Json document = open_experiment(name).document;
      if (document.dump().find("\"relation_extraction\":") == std::string::npos) continue;
      ++naming;
      document["data"].update(
          {{"id_train", "train/a"}, {"id_val", "val/a"}, {"ood_train", "train/b"}, {"ood_val", "val/b"}});
      const auto problem = [&] {
        return error_of([&] { plan_experiment(parse_experiment(document, study_.folder.path())); });
      };
      QCOMPARE(problem(), "");
      document["optional_datasets"] = "relation_extractoin";
      VERIFY_CONTAINS(problem(), "the stage has no dataset 'relation_extraction'");
    }
    QVERIFY(naming > 0);
  }

  void wholeTableRecipeHasEveryRowOfItsPaper() {
    for (const std::string& name : recipe_names()) {
      if (!name.starts_with("paper")) continue;
      const Json whole = open_experiment(name.substr(0, 6) + "-all").document["models"];
      const Json rows = open_experiment(name).document["models"];
      for (const Json& row : rows) {
        const auto found = std::ranges::find_if(whole, [&](const Json& model) { return model["name"] == row["name"]; });
        QVERIFY2(found != whole.end(), name.c_str());
        // The ensemble's members have five seeds, and so other names than the table's rows of one.
        if (name != "paper2-ensemble") QCOMPARE(found->dump(), row.dump());
      }
    }
  }

  void searchCountsItsTrialsTowardsTheLimit() {
    Json document = study_.document(tuned(R"("search": "halving")"));
    Json& stage = document["models"][0]["stages"][0];
    for (int i = 1; i <= 1000; ++i) stage["seed"].push_back(i);
    for (int i = 1; i <= 100; ++i) stage["lr"].push_back(i * 1e-7);
    VERIFY_CONTAINS(error_of([&] { plan_experiment(parse_experiment(document, study_.folder.path())); }),
                    "more than 20000 steps and trials");
  }

  void checkpointIntervalReachesTheTrainerButNotTheIdentity() {
    for (const std::string sweep : {R"("lr": 1e-5)", R"("lr": [1e-6, 1e-5, 1e-4], "search": "halving")"}) {
      Study study;
      QCOMPARE(ids(study.run(tuned(sweep + R"(, "checkpoint_every": 7)"))), ids(study.plan(tuned(sweep))));
      QCOMPARE(study.engine.jobs.at(0).checkpoint_every, 7);
    }
  }

  void editedHeadMeetsNoStaleStep() {
    Study study;
    study.folder.write("head/config.json", "{}");
    study.folder.write("head/model.safetensors", "first");
    const std::string models = tuned(R"("method": "mlm-qa", "mlm_head": "./head")");
    const Plan before = study.plan(models);
    stage_plan(before, study.steps(), {});
    study.folder.write("head/model.safetensors", "the second");
    QVERIFY(study.plan(models).trials[0].log != before.trials[0].log);
    VERIFY_CONTAINS(error_of([&] { run_plan(before, study.steps(), study.engine, {}); }), "head has changed or gone");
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
