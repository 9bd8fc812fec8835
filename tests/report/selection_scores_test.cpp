#include "core/report/selection_scores.h"

#include "tests/report/planned_runs.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

class SelectionScoresTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void ensembleDoesNotRepeatItsMembersChoices() {
    Json study = tiny_study(4);
    study["models"][1]["stages"][0]["select"] = "cross-validation";
    study["models"].push_back({{"name", "both"}, {"ensemble", {{"of", {"baseline", "tuned"}}}}});
    const PlannedRuns runs;
    const Plan plan = PlannedRuns::plan_of(study);
    runs.add(study, plan);
    const Trial& last = plan.trials.back();
    save_choice(runs.workspace.steps(), last.selector, {last.log, 4, 61.5});

    const Report report = runs.report();
    const TextTable table = selection_table(runs.workspace, report.rows);
    QCOMPARE(table.rows.size(), 1);
    QCOMPARE(table.rows[0].at(0), "tuned");
    QCOMPARE(table.rows[0].at(5), "61.50");
    // Without its members' rows, it stands for them.
    QCOMPARE(selection_table(runs.workspace, {report.rows.back()}).rows.at(0).at(0), "both");
  }
};

OUTSPAN_TEST(SelectionScoresTest);
#include "selection_scores_test.moc"
