#include "core/base/json.h"
#include "core/experiment/plan/planner.h"
#include "core/store/answers/annotations.h"
#include "core/store/answers/answers.h"
#include "core/store/labels/collections.h"
#include "core/store/labels/labels.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "tests/support/hardships.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

// The fixtures are as each format was first written. If one of these fails, mend the reader, not the fixture.
class Version1Test : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void experimentFileMeansWhatItDid() {
    const ExperimentFile file = open_experiment(fixture("version-1/experiment.json"));
    const Plan plan = plan_experiment(parse_experiment(file.document, file.folder));
    QCOMPARE(plan.results.size(), 3);
    QCOMPARE(plan.results[1].selection, Selection::reported);
    QCOMPARE(plan.trials.size(), 2);
    QCOMPARE(plan.trials[1].settings.lr, 3e-3);
    QCOMPARE(plan.published.at("baseline").scores.at("val").f1, 2.5);
  }

  // Or else an experiment that the first release finished would run again.
  void stepsKeepTheirIdentities() {
    const ExperimentFile file = open_experiment(fixture("version-1/every-step.json"));
    const Plan plan = plan_experiment(parse_experiment(file.document, file.folder));
    std::set<StepId> ids;
    for (const PlannedStep& step : plan.steps) ids.insert(step.id);
    QCOMPARE(Json(ids).dump(), read_json(fixture("version-1/every-step-ids.json")).dump());
  }

  void runsOpenWhole_data() {
    QTest::addColumn<std::string>("version");
    QTest::addColumn<bool>("with_database");
    QTest::addColumn<bool>("writable");
    for (const std::string version : {"version-1", "version-2", "version-3"}) {
      QTest::addRow("%s as saved", version.c_str()) << version << true << true;
      QTest::addRow("%s read-only", version.c_str()) << version << true << false;
      QTest::addRow("%s from the folders alone", version.c_str()) << version << false << true;
    }
  }

  void runsOpenWhole() {
    QFETCH(const std::string, version);
    QFETCH(const bool, with_database);
    QFETCH(const bool, writable);
    const TempDir folder;
    fs::copy(fixture(version) / "workspace", folder.path(), fs::copy_options::recursive);
    if (!with_database) fs::remove(folder / "outspan.db");
    std::optional<ReadOnly> protection;
    if (!writable) protection.emplace(folder.path());
    const Workspace workspace = Workspace::open(folder.path());
    protection.reset();
    QCOMPARE(workspace.read_only(), !writable);
    QCOMPARE(fs::exists(folder / "outspan.db.format-1"), version == "version-1" && with_database && writable);
    const auto snapshot = Monitor(workspace).refresh();
    const Run& run = snapshot->runs.at(0);
    QCOMPARE(run.name, with_database ? "première" : "version one");
    QCOMPARE(run.state, RunState::done);
    QCOMPARE(updates_of(workspace, run.plan->trials.at(1).log).size(), 12);
    QVERIFY(updates_of(workspace, run.plan->trials.at(1).log).back().metrics.at("qa_loss") > 0);
    QCOMPARE(evaluations_of(workspace, run.plan->trials.at(1).log).size(), 2);
    const ExperimentFile clone = experiment_of(workspace, run.id);
    QCOMPARE(parse_experiment(clone.document, clone.folder).models.size(), 3);

    const Catalogue catalogue = list_answers(workspace, *snapshot);
    const Comparison comparison = load_comparison(workspace, catalogue.splits.at(0), catalogue.models);
    const Json expected = read_json(fixture(version) / "results.json");
    for (std::size_t i = 0; i < 3; ++i) {
      QCOMPARE(snapshot->results.at(i).planned->label(), expected.at(i)["model"].get<std::string>());
      QCOMPARE(snapshot->results.at(i).score.f1, expected.at(i)["f1"].get<double>());
      QVERIFY(std::abs(comparison.scores(i, comparison.all_rows()).f1() - expected.at(i)["f1"].get<double>()) < 1e-3);
    }
    QCOMPARE(comparison.model(3).name, "elsewhere");
    QCOMPARE(comparison.answer(3, 1), "1931");
    if (!with_database) return;
    const Marks marks = load_marks(workspace, comparison).at(0);
    QVERIFY(marks.starred && marks.tags == Names{"time"} && marks.note == "A note");
    QCOMPARE(saved_slices(workspace).at("gains"), "tuned.correct and not baseline.correct");
    if (version < "version-3") return;
    const Dataset letters = Labels(workspace).applied_to(load_collection(workspace, "letters"));
    QCOMPARE(letters.questions.at(0).answers.at(0).span, (Span{0, 3}));
  }
};

OUTSPAN_TEST(Version1Test);
#include "version_1_test.moc"
