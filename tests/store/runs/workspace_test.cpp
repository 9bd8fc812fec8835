#include <thread>

#include "core/base/lock.h"
#include "core/base/random.h"
#include "core/store/database/migrations.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/disk.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "tests/support/hardships.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// A run of one training step, whose log is named after the run.
void write_unfinished_run(const Path& workspace, int number) {
  const Plan plan{.name = strf("run {}", number),
                  .steps = {{std::to_string(number), StepKind::train, "Train", {}, 4000}}};
  save_plan(plan, workspace / "runs" / std::to_string(number) / "plan.json");
}

std::vector<RunId> queue_of(const Snapshot& snapshot) {
  std::vector<RunId> ids;
  for (const Run& run : snapshot.runs) {
    if (run.state == RunState::queued) ids.push_back(run.id);
  }
  std::ranges::sort(ids, {}, [&](RunId id) { return snapshot.find(id)->position; });
  return ids;
}

std::string text_of(const std::vector<Updated>& updates, std::vector<Evaluated> evaluations) {
  std::string text;
  for (const Updated& point : updates)
    text += strf("{}:{} ", point.update, point.metrics.value("qa_loss").value_or(-1));
  std::ranges::sort(evaluations, {}, [](const Evaluated& point) { return std::pair(point.update, point.data); });
  for (const Evaluated& point : evaluations) text += strf("{}{}:{} ", point.update, point.data, point.f1.value_or(-1));
  return text;
}

}  // namespace

class WorkspaceTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void indexEqualsTheLogWheneverItIsRead() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    write_unfinished_run(folder.path(), 1);
    const Path log = workspace.steps() / "1";
    Random random(1, "events");
    std::int64_t update = 0;
    for (int i = 0; i < 300; ++i) {
      const auto value = random.chance(0.2) ? std::nullopt : std::optional(random.uniform());
      if (random.chance(0.05)) append_event(log, Started{update = std::max<std::int64_t>(0, update - 3)});
      if (random.chance(0.05)) append_file(event_log(log), "{\"type\":\"upda");
      if (random.chance(0.3)) append_event(log, Evaluated{update, random.chance(0.5) ? "a" : "b", "", 1, value, value});
      if (random.chance(0.7))
        append_event(log, Updated{++update, 1000, value ? Metrics{{"qa_loss", *value}} : Metrics{}});
      if (!random.chance(0.1)) continue;
      Monitor(workspace).refresh();
      const History history = read_history(log);
      QCOMPARE(text_of(updates_of(workspace, "1"), evaluations_of(workspace, "1")),
               text_of(history.updates, history.evaluations));
    }
    QVERIFY(updates_of(workspace, "1").size() > 100);
  }

  void lostDatabaseIsRebuiltFromTheFolders() {
    const TempDir folder;
    write_made_up_study(folder.path(), 7);
    for (int opening = 0; opening < 2; ++opening) {
      const Workspace workspace = Workspace::open(folder.path());
      const auto snapshot = Monitor(workspace).refresh();
      QCOMPARE(snapshot->find(7)->name, "study");
      QCOMPARE(snapshot->find(7)->state, RunState::done);
      QCOMPARE(snapshot->results.size(), 10);
      QCOMPARE(updates_of(workspace, "7-1").size(), 10);
      QVERIFY(fs::remove(folder / "outspan.db"));
    }
  }

  void snapshotChangesOnlyWhenTheWorkspaceDoes() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const Workspace workspace = Workspace::open(folder.path());
    Monitor monitor(workspace);
    const auto first = monitor.refresh();
    QVERIFY(monitor.refresh() == first);
    rename_run(Workspace::open(folder.path()), 1, "x'); DROP TABLE runs; --");
    const auto second = monitor.refresh();
    QCOMPARE(second->runs.at(0).name, "x'); DROP TABLE runs; --");
    QVERIFY(second->results_version > first->results_version);
  }

  void queueKeepsTheOrderThatTheUserGivesIt() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    for (const int run : {1, 2, 3}) write_unfinished_run(folder.path(), run);
    Monitor monitor(workspace);
    QVERIFY(queue_of(*monitor.refresh()).empty());
    for (const RunId run : {2, 3, 1, 2}) queue_run(workspace, run);
    QCOMPARE(queue_of(*monitor.refresh()), (std::vector<RunId>{2, 3, 1}));
    move_run(workspace, 1, -1);
    move_run(workspace, 2, -1);
    QCOMPARE(queue_of(*monitor.refresh()), (std::vector<RunId>{2, 1, 3}));
    stop_run(workspace, 2);
    QCOMPARE(queue_of(*monitor.refresh()), (std::vector<RunId>{1, 3}));
    QCOMPARE(monitor.refresh()->find(2)->state, RunState::stopped);
  }

  void deletingKeepsTheStepsThatOtherRunsNeed() {
    const TempDir folder;
    for (const int run : {1, 10}) write_made_up_study(folder.path(), run);
    const Workspace workspace = Workspace::open(folder.path());
    Monitor monitor(workspace);
    const DiskUse use = disk_use(workspace, *monitor.refresh(), {1});
    QVERIFY(use.own > 0 && use.own < use.total);
    const auto stored = [&] { return folder_size(workspace.steps()) + folder_size(workspace.runs()); };
    const auto before = stored();
    {
      const auto working = FileLock::try_take(workspace.run_folder(1) / "lock");
      VERIFY_CONTAINS(error_of([&] { delete_runs(workspace, {1}); }), "stop it before you delete it");
    }
    delete_runs(workspace, {1});
    QCOMPARE(before - stored(), use.own);
    QVERIFY(updates_of(workspace, "1-1").empty());
    QCOMPARE(updates_of(workspace, "10-1").size(), 10);
    const auto snapshot = monitor.refresh();
    QCOMPARE(snapshot->runs.size(), 1);
    QCOMPARE(snapshot->find(10)->state, RunState::done);
    QCOMPARE(snapshot->results.size(), 10);
  }

  void damagedPlanSpoilsOnlyItsOwnRun() {
    const TempDir folder;
    for (const int run : {1, 2}) write_made_up_study(folder.path(), run);
    folder.write("runs/1/plan.json", "{\"name\": \"stu");
    const Workspace workspace = Workspace::open(folder.path());
    const auto snapshot = Monitor(workspace).refresh();
    VERIFY_CONTAINS(snapshot->find(1)->failure, "plan.json is damaged");
    QCOMPARE(snapshot->results.size(), 10);
    VERIFY_CONTAINS(error_of([&] { delete_runs(workspace, {2}); }), "delete it first");
    delete_runs(workspace, {1, 2});
    QVERIFY(Monitor(workspace).refresh()->runs.empty());
  }

  void newerFormatIsRefusedUntouched() {
    const TempDir folder;
    Workspace::create(folder.path());
    std::string bytes = read_file(folder / "outspan.db");
    bytes.at(63) = static_cast<char>(workspace_migrations().size() + 1);  // SQLite's user_version
    folder.write("outspan.db", bytes);
    VERIFY_CONTAINS(error_of([&] { Workspace::create(folder.path()); }), "install a newer Outspan");
    QCOMPARE(read_file(folder / "outspan.db"), bytes);
    QCOMPARE(folder_size(folder.path()), bytes.size());
  }

  void otherThingsAreNotTakenForWorkspaces() {
    const TempDir folder;
    VERIFY_CONTAINS(error_of([&] { Workspace::open(folder.path()); }), "is not a workspace");
    QVERIFY(fs::is_empty(folder.path()));
    const Path file = folder.write("outspan.db", std::string(2000, 'x'));
    VERIFY_CONTAINS(error_of([&] { Workspace::open(folder.path()); }), "restore it from a backup");
    VERIFY_CONTAINS(error_of([&] { Workspace::create(file); }), "is a file; name a folder");
  }

  void readOnlyWorkspaceShowsEverythingAndChangesNothing() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const Workspace writable = Workspace::open(folder.path());
    Monitor(writable).refresh();
    rename_run(writable, 1, "renamed");
    write_made_up_study(folder.path(), 2);  // which the index lacks
    const std::string bytes = read_file(folder / "outspan.db");

    const ReadOnly guard(folder.path());
    const Workspace workspace = Workspace::open(folder.path());
    const auto snapshot = Monitor(workspace).refresh();
    QVERIFY(workspace.read_only());
    QCOMPARE(snapshot->problem, "");
    QCOMPARE(snapshot->find(1)->name, "renamed");
    QCOMPARE(snapshot->results.size(), 20);
    VERIFY_CONTAINS(error_of([&] { rename_run(workspace, 1, "no"); }), "is read-only; copy it");
    VERIFY_CONTAINS(error_of([&] { delete_runs(workspace, {1}); }), "is read-only; copy it");
    QCOMPARE(read_file(folder / "outspan.db"), bytes);
  }

  void fullDiskShowsWhatIsIndexedAndCatchesUpLater() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const Workspace workspace = Workspace::open(folder.path());
    Monitor(workspace).refresh();
    write_made_up_study(folder.path(), 2);
    Monitor monitor(workspace);
    std::shared_ptr<const Snapshot> cramped;
    std::string refusal;
    {
      const FullDisk full(0);
      cramped = monitor.refresh();
      refusal = error_of([&] { rename_run(workspace, 1, "lost"); });
    }
    VERIFY_CONTAINS(cramped->problem, "free some disk space");
    QVERIFY2(refusal.find("free some disk space") != std::string::npos, refusal.c_str());
    QCOMPARE(cramped->results.size(), 10);
    const auto snapshot = monitor.refresh();
    QCOMPARE(snapshot->problem, "");
    QCOMPARE(snapshot->find(1)->name, "study");
    QCOMPARE(snapshot->results.size(), 20);
  }

  void manyConnectionsIndexEachEventOnce() {
    const TempDir folder;
    for (int run = 1; run <= 4; ++run) write_made_up_study(folder.path(), run);
    std::array<std::string, 4> errors;
    {
      std::vector<std::jthread> windows;
      for (int run = 1; run <= 4; ++run) {
        windows.emplace_back([&, run] {
          errors.at(run - 1) = error_of([&] {
            const Workspace workspace = Workspace::open(folder.path());
            Monitor(workspace).refresh();
            rename_run(workspace, run, std::to_string(run));
          });
        });
      }
    }
    for (const std::string& error : errors) QCOMPARE(error, "");
    const auto snapshot = Monitor(Workspace::open(folder.path())).refresh();
    for (const Run& run : snapshot->runs) QCOMPARE(run.name, std::to_string(run.id));
    QCOMPARE(snapshot->results.at(2).training.at("1-1"), 10);
  }

  void speedComesOnlyFromThisMachine() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    Snapshot snapshot = *Monitor(Workspace::open(folder.path())).refresh();
    QVERIFY(!measured_speed(snapshot, "tiny").train_tokens_per_s);
    snapshot.runs.front().ran_here = true;
    const MeasuredSpeed speed = measured_speed(snapshot, "tiny");
    QCOMPARE(speed.device, "Abacus");
    QCOMPARE(speed.train_tokens_per_s, 400);
    QCOMPARE(speed.predict_tokens_per_s, 1200);
    QVERIFY(!measured_speed(snapshot, "another model").train_tokens_per_s);
  }
};

OUTSPAN_TEST(WorkspaceTest);
#include "workspace_test.moc"
