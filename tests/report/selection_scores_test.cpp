#include "core/report/selection_scores.h"

#include "core/report/score_table.h"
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

  void seedWhoseTuningWasTurnedDownIsWarnedAbout() {
    Json study = tiny_study(4);
    study["models"][1]["stages"][0].update({{"select", "cross-validation"}, {"seed", {1, 2}}});
    const PlannedRuns runs;
    const Plan plan = PlannedRuns::plan_of(study);
    runs.add(study, plan);
    for (const Trial& trial : plan.trials) {
      const bool gained = trial.settings.seed == 1;
      if (trial.fold) continue;
      save_choice(runs.workspace.steps(), trial.selector,
                  {.log = gained ? trial.log : "", .folds = FoldScores{.gain = gained ? 3 : 1.26, .error = 1.4}});
    }

    const Report report = runs.report();
    QCOMPARE(report.rows.at(0).warnings_on(), Names());
    const Names warnings = report.rows.at(1).warnings_on();
    QCOMPARE(warnings.size(), 2);  // the first is that the study scores its own training data
    QCOMPARE(
        warnings[1],
        "Cross-validation kept tuned as it was, with seed 2: tuning changed F1 by +1.3, with a standard error of 1.4.");
    std::vector<ScoreLine> lines{{&report.rows[0]}, {&report.rows[1]}};
    refer_to_first(lines);
    VERIFY_CONTAINS(join(score_footnotes(lines)), "interval over seeds and passages");
    VERIFY_CONTAINS(lines[1].warning(), "only tuned was fine-tuned");
  }

  void modelThatStayedAsItWasCountsAsUntunedExceptAgainstOneGivenTheSameData() {
    Json study = tiny_study(4);
    Json careful = study["models"][1];
    careful["name"] = "careful";
    careful["stages"][0]["select"] = "cross-validation";
    study["models"].push_back(careful);
    const PlannedRuns runs;
    const Plan plan = PlannedRuns::plan_of(study);
    runs.add(study, plan);
    save_choice(runs.workspace.steps(), plan.trials.back().selector, {.folds = FoldScores{}});

    const Report report = runs.report();
    const ModelScores& untuned = report.rows.at(0);
    const ModelScores& tuned = report.rows.at(1);
    const ModelScores& unchanged = report.rows.at(2);
    QCOMPARE(difference_warning(untuned, unchanged), "");
    QCOMPARE(difference_warning(tuned, unchanged), "");
    QVERIFY(join(comparison_warnings({&untuned, &unchanged})).find("different data") == std::string::npos);
    QVERIFY(join(comparison_warnings({&tuned, &unchanged})).find("different data") == std::string::npos);
    VERIFY_CONTAINS(comparison_warnings({&untuned, &tuned, &unchanged}).at(0),
                    "baseline and careful (untuned); against tuned");
  }
};

OUTSPAN_TEST(SelectionScoresTest);
#include "selection_scores_test.moc"
