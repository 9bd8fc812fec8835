#include "core/store/runs/disk.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class DamageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void runNamesItsDamageAndTheResultsThatItCosts_data() {
    QTest::addColumn<std::string>("file");
    QTest::addColumn<int>("results");
    QTest::addColumn<std::string>("lack");
    const auto row = [](const char* file, int results, const char* lack) {
      QTest::newRow(file) << std::string(file) << results << std::string(lack);
    };
    row("1-2-0/events.jsonl", 9, "The results lack tuned (seed 2) on val/a.");
    row("1-0-1/answers.json", 9, "The results lack baseline on val/b.");
    row("data-a/data.json", 5, "tuned (seed 3) on val/a and 1 more.");
    row("1-1/events.jsonl", 10, "bytes. Run the experiment again");
  }

  void runNamesItsDamageAndTheResultsThatItCosts() {
    QFETCH(const std::string, file);
    QFETCH(const int, results);
    QFETCH(const std::string, lack);
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const Workspace workspace = Workspace::open(folder.path());
    QCOMPARE(Monitor(workspace).refresh()->runs.at(0).state, RunState::done);
    fs::resize_file(workspace.steps() / file, 20);

    Monitor monitor(workspace);
    const auto snapshot = monitor.refresh();
    QCOMPARE(snapshot->runs[0].state, RunState::failed);
    VERIFY_CONTAINS(snapshot->runs[0].failure, file + " has 20 of its");
    VERIFY_CONTAINS(snapshot->runs[0].failure, lack);
    QCOMPARE(snapshot->results.size(), results);
    QVERIFY(monitor.refresh() == snapshot);
    queue_run(workspace, 1);
    QCOMPARE(monitor.refresh()->runs[0].state, RunState::queued);
  }

  void remadeLogIsIndexedFromItsStart() {
    const TempDir folder;
    const Plan plan = write_made_up_study(folder.path(), 1);
    const Workspace workspace = Workspace::open(folder.path());
    Monitor(workspace).refresh();
    const Path answers = workspace.steps() / "1-0-0";
    const Path partial = folder.write("steps/1-1/.model.safetensors.7-0.partial", "half");
    fs::resize_file(answers / "answers.json", 20);
    repair_run(workspace, 1, plan, {});
    QVERIFY(!fs::exists(partial) && !is_done(workspace.steps(), "1-0-0"));

    append_event(answers, made_up_score(plan, 0, 7));
    append_event(answers, Noted{std::string(500, 'x')});
    mark_done(workspace.steps(), "1-0-0");
    const auto snapshot = Monitor(workspace).refresh();
    QCOMPARE(snapshot->runs[0].state, RunState::done);
    QCOMPARE(*snapshot->results.at(0).score.f1, 70.0);
  }
};

OUTSPAN_TEST(DamageTest);
#include "damage_test.moc"
