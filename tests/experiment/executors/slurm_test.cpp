#include "core/experiment/executors/slurm.h"

#include <thread>

#include "core/experiment/executors/repair.h"
#include "core/experiment/executors/runner.h"
#include "core/experiment/steps/step_files.h"
#include "tests/experiment/fake_engine.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// Thrown past the executor's handlers, as a kill would end it.
struct Killed {};

// A sweep on the mock programs of fixtures/slurm. Whenever the executor reports progress, the oldest job runs.
struct Cluster {
  explicit Cluster(const std::string& models = tuned(R"("lr": [1e-6, 1e-5])")) : plan(study.plan(models)) {
    qputenv("MOCK_SLURM", state.path().string());
    qputenv("PATH", fixture("slurm").string() + ":" + path_before.toStdString());
    make_folder(state / "jobs");
    state.write("default_partition", "cpu");
    state.write("most_jobs", "1000");
    state.write("last_id", "100");
    stage_plan(plan, study.steps(), {});
  }
  Cluster(const Cluster&) = delete;
  ~Cluster() { qputenv("PATH", path_before); }

  std::set<Path> jobs() const { return {fs::directory_iterator(state / "jobs"), {}}; }

  void run_oldest_job() {
    for (const Path& job : jobs()) {
      const std::string text = read_file(job);
      if (!text.starts_with("PENDING")) continue;
      const StepId step = text.substr(text.find("\nstep\n") + 6, 16);
      ran.emplace(step, text);
      const bool inputs_done = std::ranges::all_of(needs_of(load_spec(study.steps(), step)),
                                                   [&](const StepId& need) { return is_done(study.steps(), need); });
      if (inputs_done && !loses_jobs) error_of([&] { run_step(study.steps(), step, study.engine, {}); });
      fs::remove(job);
      return;
    }
  }

  void run() {
    const auto tick = [&](const Progress&) {
      before_tick();
      run_oldest_job();
    };
    run_plan_on_slurm(plan, study.steps(), options, {.progress = tick});
  }

  // Submits everything, and leaves it in the queue.
  void submit_and_die() {
    const auto die = [&](const Progress&) {
      if (!jobs().empty()) throw Killed();
    };
    QVERIFY_THROWS_EXCEPTION(Killed, run_plan_on_slurm(plan, study.steps(), options, {.progress = die}));
  }

  const PlannedStep& first(StepKind kind) const { return *std::ranges::find(plan.steps, kind, &PlannedStep::kind); }
  std::string job_of(StepKind kind) const { return ran.find(first(kind).id)->second; }
  int submitted() const { return std::stoi(read_file(state / "last_id")) - 100; }
  int steps_with_jobs() const {
    return static_cast<int>(std::ssize(plan.steps) -
                            std::ranges::count(plan.steps, StepKind::data, &PlannedStep::kind));
  }

  Study study;
  Plan plan;
  TempDir state;
  QByteArray path_before = qgetenv("PATH");
  SlurmOptions options{.partition = "gpu", .seconds_between_questions = 0.001, .late_mark_seconds = 600};
  std::function<void()> before_tick = [] {};
  bool loses_jobs = false;
  std::multimap<StepId, std::string> ran;
};

}  // namespace

class SlurmTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void stepsWithoutAModelGoToTheDefaultPartition() {
    Cluster cluster;
    cluster.run();
    QCOMPARE(cluster.study.f1(cluster.plan.results[0]), 90.0);
    QCOMPARE(cluster.submitted(), cluster.steps_with_jobs());
    VERIFY_CONTAINS(cluster.job_of(StepKind::train), "--partition=gpu\n--gres=gpu:1\n--dependency=afterok:");
    const std::string select = cluster.job_of(StepKind::select);
    QVERIFY(select.find("--partition") == std::string::npos && select.find("--gres") == std::string::npos);
  }

  void everyStepGetsAGpuWhereNoPartitionServesWithout() {
    for (const char* default_partition : {"gpu", "none"}) {
      Cluster cluster;
      cluster.state.write("default_partition", default_partition);
      cluster.run();
      VERIFY_CONTAINS(cluster.job_of(StepKind::select), "--partition=gpu\n--gres=gpu:1");
    }
  }

  void refusedJobGivesItsCauseAndCancelsTheRest() {
    Cluster cluster;
    cluster.options.partition = "nowhere";
    VERIFY_CONTAINS(error_of([&] { cluster.run(); }), "invalid partition specified: nowhere\"; check the partition");
    QVERIFY(cluster.submitted() > 0 && cluster.jobs().empty());
  }

  void sweepLargerThanTheLimitIsSubmittedAsRoomAppears() {
    Cluster cluster;
    cluster.state.write("most_jobs", "2");
    cluster.run();
    QCOMPARE(cluster.study.f1(cluster.plan.results[0]), 90.0);
    QCOMPARE(cluster.submitted(), cluster.steps_with_jobs());
  }

  void otherWorkThatFillsTheQueueIsWaitedFor() {
    Cluster cluster;
    cluster.options.late_mark_seconds = 0;
    cluster.state.write("most_jobs", "1");
    const Path other = cluster.state.write("jobs/1", "RUNNING thesis cpu\n");
    cluster.before_tick = [&, ticks = 0]() mutable {
      if (++ticks == 100) fs::remove(other);
    };
    cluster.run();
    QCOMPARE(cluster.submitted(), cluster.steps_with_jobs());
  }

  void limitThatNoJobCanLiftIsAnError() {
    Cluster cluster;
    cluster.options.late_mark_seconds = 0;
    cluster.state.write("most_jobs", "0");
    VERIFY_CONTAINS(error_of([&] { cluster.run(); }), "QOSMaxSubmitJobPerUserLimit");
  }

  void jobsInAHiddenPartitionAreAdopted() {
    Cluster cluster;
    cluster.submit_and_die();
    cluster.run();
    QCOMPARE(cluster.submitted(), cluster.steps_with_jobs());
  }

  void completingJobIsNotAdopted() {
    Cluster cluster;
    cluster.submit_and_die();
    for (const Path& job : cluster.jobs()) write_file(job, read_file(job).replace(0, 7, "COMPLETING"));
    cluster.run();
    QCOMPARE(cluster.submitted(), 2 * cluster.steps_with_jobs());
    QCOMPARE(cluster.study.f1(cluster.plan.results[0]), 90.0);
  }

  void failedStepEndsTheRunWithItsMessage() {
    Cluster cluster(tuned(R"("lr": 1)"));
    VERIFY_CONTAINS(error_of([&] { cluster.run(); }), "lower the rate");
  }

  void jobThatVanishesIsReportedAndNotSubmittedAgain() {
    Cluster cluster;
    cluster.options.late_mark_seconds = 0;
    cluster.loses_jobs = true;
    VERIFY_CONTAINS(error_of([&] { cluster.run(); }), "before it was done; read");
    QCOMPARE(cluster.submitted(), cluster.steps_with_jobs());
  }

  void lateMarkOfTheLastJobIsWaitedFor() {
    Cluster cluster;
    const Path folder = cluster.study.steps() / cluster.plan.steps.back().id;
    int ticks_hidden = 0;
    const auto tick = [&](const Progress&) {
      cluster.run_oldest_job();
      if (ticks_hidden == 0 && !fs::exists(folder / "done")) return;
      if (++ticks_hidden == 1) fs::rename(folder / "done", folder / "hidden");
      if (ticks_hidden == 100) fs::rename(folder / "hidden", folder / "done");
    };
    run_plan_on_slurm(cluster.plan, cluster.study.steps(), cluster.options, {.progress = tick});
    QVERIFY(ticks_hidden >= 100);
  }

  void jobWaitsForALateMarkOfItsInput() {
    Study study;
    const Plan plan = study.run(tuned(R"("lr": 1e-5)"));
    const Path trained = study.steps() / plan.trials[0].log;
    const StepId& answers = plan.results[0].answers;
    fs::remove(study.steps() / answers / "done");
    fs::rename(trained / "done", trained / "hidden");
    const std::jthread file_server([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      fs::rename(trained / "hidden", trained / "done");
    });
    run_step(study.steps(), answers, study.engine, {});
    QVERIFY(is_done(study.steps(), answers));
  }

  void answersWaitForAWinnerThatIsMadeAgain() {
    Cluster cluster;
    cluster.run();
    const Path steps = cluster.study.steps();
    const StepId& answers = cluster.plan.results[0].answers;
    fs::resize_file(steps / cluster.plan.trials[1].log / "model.safetensors", 1);
    fs::resize_file(steps / answers / "predictions.json", 1);
    reopen_damaged_steps(cluster.plan, steps, {});
    const int trial_job = 100 + cluster.submitted() + 1;
    cluster.ran.clear();
    cluster.run();
    VERIFY_CONTAINS(cluster.ran.find(answers)->second, strf("--dependency=afterok:{}\n", trial_job));
  }
};

OUTSPAN_TEST(SlurmTest);
#include "slurm_test.moc"
