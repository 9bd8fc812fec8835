#include "core/experiment/executors/runner.h"

#include <thread>

#include "core/experiment/plan/planner.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "tests/experiment/fake_engine.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string search = tuned(R"("search": "halving", "lr": [1e-7, 1e-6, 1e-5, 3e-4, 1e-3, 1])");

double winning_rate(const Study& study, const Plan& plan) {
  const std::string log = read_choice(study.steps(), plan.trials[0].selector)->log;
  return log.empty() ? 0 : std::ranges::find(plan.trials, log, &Trial::log)->settings.lr;
}

auto weights_kept(const Study& study, const Plan& plan) {
  return std::ranges::count_if(
      plan.trials, [&](const Trial& trial) { return fs::exists(study.steps() / trial.log / "model.safetensors"); });
}

}  // namespace

class RunnerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sweepTrainsItsBaseAndEvaluatesStepZeroOnce() {
    Study study;
    const std::string models =
        R"({"name": "base", "from": "org/base", "stages": [{"data": "val/b", "lr": 1e-6, "watch": []}]},
        {"name": "m", "from": "base", "stages": [{"data": "train", "lr": [1e-6, 1e-5, 3e-5], "seed": [1, 2]}]})";
    const Plan plan = study.run(models);
    QCOMPARE(study.engine.jobs.size(), 1 + 6);
    QCOMPARE(std::ranges::count(study.engine.jobs, "org/base", &TrainJob::model), 1);
    QCOMPARE(std::ranges::count(study.engine.jobs, true, &TrainJob::evaluate_start), 0);
    // Two val and two carved datasets by the pretrained model's successor, and nothing for the winners.
    QCOMPARE(study.engine.predictions.size(), 4);
    for (const auto& [what, calls] : study.engine.predictions) QCOMPARE(calls, 1);
    study.run(models);
    QCOMPARE(study.engine.jobs.size(), 7);
  }

  void selectionDataIsCarvedBeforeAugmentation() {
    Study study;
    study.run(
        R"({"name": "m", "from": "org/base", "stages": [{"per_dataset": true, "data": {"use": "train", "augment": {}}}]})");
    const TrainJob& job = study.engine.jobs.at(0);
    QCOMPARE(job.data.at(0).questions.size(), 60);
    QCOMPARE(job.evaluations.size(), 2);
    QVERIFY(job.evaluations[0].selects && !job.evaluations[1].selects);
    QCOMPARE(job.evaluations[0].dataset.questions.size(), 10);
    for (const Passage& held : job.evaluations[0].dataset.passages)
      QCOMPARE(std::ranges::count(job.data[0].passages, held), 0);
  }

  void copiesCanReplaceTheirSources() {
    Study study;
    study.run(
        R"({"name": "m", "from": "org/base", "stages": [{"data": {"use": "train/a", "replace": true, "augment": {"passages": 0.25}}}]})");
    const Dataset& data = study.engine.jobs.at(0).data.at(0);
    QCOMPARE(data.questions.size(), 40);
    QCOMPARE(std::ranges::count(data.questions, "", &Question::source_id), 30);
    for (const Question& question : data.questions)
      QCOMPARE(question.answers[0].span->of(data.passage_of(question)), question.answers[0].text);
  }

  void scaleShrinksLargeDatasetsAndStepsButNotFewShotSets() {
    Study study;
    std::string table = "context,question,answer\n";
    for (int i = 0; i < 1000; ++i) table += strf("Room {0} is green.,Which room?,{0}\n", i);
    study.folder.write("train/large.csv", table);
    Json document = study.document(tuned(R"("steps": 40)"));
    document["scale"] = 0.25;
    const Plan plan = plan_experiment(parse_experiment(document, study.folder.path()));
    stage_plan(plan, study.steps(), {});
    run_plan(plan, study.steps(), study.engine, {});
    const TrainJob& job = study.engine.jobs.at(0);
    QCOMPARE(job.data.at(0).questions.size(), 40);
    QCOMPARE(job.data.at(2).questions.size(), 250);
    QCOMPARE(*job.settings.updates, 10);
    QCOMPARE(plan.scale, 0.25);
  }

  void questionGoesToItsDatasetsModel() {
    Study study;
    const Plan plan = study.run(tuned(R"("per_dataset": true, "lr": {"a": 1e-5, "b": 1e-2})"));
    QCOMPARE(study.f1(plan.results[0]), 90.0);
    // Training only harms b, so it keeps the model that it started from.
    QCOMPARE(study.f1(plan.results[1]), 30.0);
    QCOMPARE(*model_of(study.steps(), plan.results[1].answers), "org/base");
  }

  void sweepKeepsPredictionsAndOnlyTheWinnersWeights() {
    Study study;
    const Plan plan = study.run(tuned(R"("lr": [1e-6, 1e-5, 1e-3, 1])"));
    QCOMPARE(winning_rate(study, plan), 1e-5);
    QCOMPARE(weights_kept(study, plan), 1);
    const Path loser = study.steps() / plan.trials[0].log;
    QVERIFY(fs::exists(loser / read_history(loser).evaluations.at(0).predictions));
  }

  void droppedWeightsAreMadeAgainWhenNeeded() {
    Study study;
    study.run(tuned(R"("lr": [1e-6, 1e-5])"));
    const Plan plan =
        study.run(tuned(R"("lr": 1e-6, "select": "carved")") + R"(, {"name": "n", "from": "m", "decoder": "cs224n"})");
    QCOMPARE(study.engine.jobs.size(), 3);
    QCOMPARE(study.f1(plan.results[2]), study.f1(plan.results[0]));
  }

  void weightsLeftHalfMadeAgainAreFinishedBeforeUse() {
    Study study;
    drop_weights(study.steps(), study.run(search).trials[2].log);
    const std::string models = search + R"(, {"name": "n", "from": "m", "decoder": "cs224n"})";
    study.engine.interrupt_at = study.engine.updates + 30;  // after every pause of its 40 updates
    QVERIFY_THROWS_EXCEPTION(Interrupted, study.run(models));
    study.engine.interrupt_at = -1;
    QCOMPARE(study.f1(study.run(models).results[2]), 90.0);
  }

  void divergenceOutsideASweepFailsOnlyWhatNeedsIt() {
    Study study;
    const std::string models = tuned(R"("lr": 1)") + "," + tuned(R"("lr": 1e-5)", "fine");
    VERIFY_CONTAINS(error_of([&] { study.run(models); }), "lower the rate");
    const Plan plan = study.plan(models);
    QCOMPARE(step_state(study.steps(), plan.results[0].answers), StepState::waiting);
    QCOMPARE(study.f1(plan.results[2]), 90.0);
  }

  void halvingFindsTheRateForHalfTheUpdates() {
    Study study;
    const Plan plan = study.run(search);
    QCOMPARE(winning_rate(study, plan), 1e-5);
    QVERIFY(study.engine.updates <= 6 * 40 / 2);
    QCOMPARE(weights_kept(study, plan), 1);
    QCOMPARE(study.f1(plan.results[0]), 90.0);
  }

  void interruptedSearchEndsAsAnUnbrokenOne() {
    Study unbroken;
    unbroken.run(search);
    for (std::int64_t moment = 3; moment < unbroken.engine.updates; moment += 13) {
      Study study;
      study.engine.interrupt_at = moment;
      QVERIFY_THROWS_EXCEPTION(Interrupted, study.run(search));
      study.engine.interrupt_at = -1;
      QCOMPARE(winning_rate(study, study.run(search)), 1e-5);
      QCOMPARE(study.engine.updates, unbroken.engine.updates);
    }
  }

  void ensemblesVoteSumAndAverage() {
    Study study;
    const Plan plan = study.run(tuned(R"("lr": 1e-5)", "good") + "," + tuned(R"("lr": 1e-6)", "fair") + R"(,
        {"name": "base", "from": "org/base"},
        {"name": "vote", "ensemble": {"of": ["good", "fair", "base"]}},
        {"name": "sum", "ensemble": {"of": ["good", "fair", "base"], "by": "probability"}},
        {"name": "mean", "ensemble": {"of": ["good", "fair"], "by": "weights"}})");
    // Skills are 0.9, 0.54 and 0.3, over 40 questions.
    QCOMPARE(study.f1(plan.results[6]), 55.0);
    QCOMPARE(study.f1(plan.results[8]), 55.0);
    QCOMPARE(study.f1(plan.results[10]), 72.5);
  }

  void stagedPlanOutlivesItsDataAndIsSharedByTwoWorkers() {
    Study study;
    const Plan plan = study.plan(tuned(R"("lr": [1e-6, 1e-5, 3e-5], "seed": [1, 2])"));
    stage_plan(plan, study.steps(), {});
    fs::remove_all(study.folder / "train");
    FakeEngine other;
    std::jthread worker([&] { run_plan(plan, study.steps(), other, {}); });
    run_plan(plan, study.steps(), study.engine, {});
    worker.join();
    QCOMPARE(study.engine.jobs.size() + other.jobs.size(), 6);
    QCOMPARE(study.f1(plan.results[3]), 90.0);
  }

  void historyDropsWhatAResumeRepeats() {
    const TempDir folder;
    for (const std::int64_t update : {1, 2, 3}) append_event(folder.path(), Updated{.update = update, .lr = 1});
    append_event(folder.path(), Evaluated{.update = 3});
    append_file(event_log(folder.path()), "half a li");
    append_event(folder.path(), Started{2});
    append_event(folder.path(), Updated{.update = 3, .lr = 2});
    const History history = read_history(folder.path());
    QCOMPARE(history.updates.size(), 3);
    QCOMPARE(history.updates[2].lr, 2.0);
    QVERIFY(history.evaluations.empty());
  }

  void heldOutLossesPoolByTheirTokens() {
    const std::vector<Evaluated> parts = {{.questions = 90, .metrics = {{"mlm_loss", 1}}, .tokens = 10},
                                          {.questions = 10, .metrics = {{"mlm_loss", 3}}, .tokens = 30}};
    QCOMPARE(selection_score(pooled(parts)), -2.5);
    const std::vector<Evaluated> answered = {
        {.questions = 30, .em = 0, .f1 = 20}, {.questions = 10, .em = 0, .f1 = 60}, {}};
    QCOMPARE(selection_score(pooled(answered)), 30);
  }

  void metricsAreKeysOfALogsLine() {
    const std::string line = event_line(Updated{.metrics = {{"qa_loss", 0.5}}});
    QCOMPARE(Json::parse(line)["qa_loss"].get<double>(), 0.5);
    QCOMPARE(std::get<Updated>(*parse_event(line)).metrics.text(), "QA loss 0.5000");
  }
};

OUTSPAN_TEST(RunnerTest);
#include "runner_test.moc"
