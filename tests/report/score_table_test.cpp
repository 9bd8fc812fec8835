#include "core/report/score_table.h"

#include "core/report/report.h"
#include "core/report/row_answering.h"
#include "core/store/runs/monitor.h"
#include "core/text/unicode.h"
#include "tests/report/planned_runs.h"
#include "tests/support/latex.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::vector<ModelScores> rows_of(const TempDir& folder) {
  const Workspace workspace = Workspace::open(folder.path());
  return ReportWriter(workspace).write(*Monitor(workspace).refresh()).rows;
}

std::string cell(const TextTable& table, std::size_t row, const std::string& title) {
  return table.rows.at(row).at(std::ranges::find(table.columns, title, &TextTable::Column::heading) -
                               table.columns.begin());
}

}  // namespace

class ScoreTableTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void seedsBecomeOneRowOfMeanAndDeviation() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const std::vector<ModelScores> rows = rows_of(folder);
    QCOMPARE(rows.size(), 3);
    const std::vector<ScoreLine> lines{{&rows[0]}, {&rows[1]}};
    const TextTable table = reading_table(lines);
    QCOMPARE(cell(table, 0, "Pooled EM"), "30.00");  // 12 of 40
    QCOMPARE(cell(table, 0, "Macro EM"), "26.67");   // 2 of 10 and 10 of 30
    QCOMPARE(cell(table, 1, "Model"), "tuned † (3 seeds)");
    QCOMPARE(cell(table, 1, "a F1"), "50.00 ± 10.00");
    QCOMPARE(cell(table, 1, "Training"), "30 s");
    VERIFY_CONTAINS(table.caption, "† Selected on the reported split");
    QCOMPARE(cell(data_table(lines), 1, "Pooled F1 SD"), "10.0000");
    QCOMPARE(cell(data_table(lines), 0, "Pooled F1 SD"), "");
  }

  void unanswerableQuestionsAndTheChoiceToAbstainAreShown() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    ModelScores baseline = rows_of(folder).at(0);
    QVERIFY(!unanswerable_scores(baseline));
    Evaluated& first = baseline.seeds[0][0].score;
    first.answerable = {6, 0, 0};
    first.unanswerable = {4, 50, 50};
    first.rules = AnswerRules{.max_answer_tokens = 100, .may_abstain = true};
    baseline.seeds[0][1].score.rules = AnswerRules{.max_answer_tokens = 100};
    const TextTable table = reading_table(std::vector<ScoreLine>{{&baseline}});
    QCOMPARE(cell(table, 0, "Answerable EM"), "27.78");  // 0 of 6 and 10 of 30
    QCOMPARE(cell(table, 0, "Unanswerable F1"), "50.00");
    VERIFY_CONTAINS(cell(table, 0, "Decoder"), "standard, may abstain on a, up to 100 tokens");
    QVERIFY(!unanswerable_scores(on_dataset(baseline, "b")));
    ModelScores forced = baseline;
    forced.seeds[0][0].score.rules->may_abstain = false;
    VERIFY_CONTAINS(difference_warning(baseline, forced), "when to abstain");
  }

  void unfinishedSeedIsLeftOutOfThePooledScore() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    fs::remove_all(folder / "steps/1-3-1");
    const ModelScores tuned = rows_of(folder).at(1);
    QCOMPARE(tuned.pooled->em.mean, 45);
    QCOMPARE(tuned.datasets.at("a").seeds, 3);
    QCOMPARE(score_cell({&tuned}, {}).detail, "2 of 3 seeds, study");
  }

  void publishedScoreIsMarkedWhereOursDiffers() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1,
                        {.scale = 0.1, .published = {{"baseline", {"Table 3", {{"val", {32.98, 48.14}}}}}}});
    const std::vector<ModelScores> rows = rows_of(folder);
    const TextTable table = reading_table(std::vector<ScoreLine>{{&rows[0]}, {&rows[1]}});
    QCOMPARE(cell(table, 0, "Model"), "baseline ‡");
    QCOMPARE(cell(table, 0, "Published F1"), "48.14*");
    QCOMPARE(cell(table, 1, "Published F1"), "");
    VERIFY_CONTAINS(table.caption, "ours used other data, other questions, scale 0.1 and standard decoder");
  }

  void oneDatasetIsNotSetBesideThePooledPublishedScore() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1, {.published = {{"baseline", {"Table 3", {{"val", {32.98, 48.14}}}}}}});
    const std::vector<ModelScores> rows = rows_of(folder);
    const ModelScores baseline = on_dataset(rows[0], "a");
    QVERIFY(rows[0].published && !baseline.published);
    const auto difference = difference_from(Workspace::open(folder.path()), baseline, on_dataset(rows[1], "a"));
    QVERIFY(std::abs(difference->em.difference - 30) < 1e-4);
  }

  void scoresOfDifferentDecodersAreNeverSubtracted() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    std::vector<ModelScores> rows = rows_of(folder);
    rows[1].decoder = rows[2].decoder = Decoder::cs224n;
    QVERIFY(!difference_from(Workspace::open(folder.path()), rows[0], rows[1]));
    std::vector<ScoreLine> lines{{&rows[0]}, {&rows[1]}, {&rows[2]}};
    refer_to_named(lines, "baseline");
    QVERIFY(!lines[1].compared() && !lines[2].compared());
    refer_to_first(lines);
    QVERIFY(!lines[1].compared() && lines[2].reference == &rows[1]);
  }

  void bestScoreIsBoldUnlessItIsSpoiled() {
    const TempDir folder;
    write_made_up_run(folder.path(), 1, {"study"}, {{"low", {2, 10}}, {"fair", {5, 12}}, {"cheat", {10, 15}}});
    std::vector<ModelScores> rows = rows_of(folder);
    rows[2].warn({"It saw the answers.", "a", true});
    const std::string text = to_markdown(reading_table(std::vector<ScoreLine>{{&rows[0]}, {&rows[1]}, {&rows[2]}}));
    VERIFY_CONTAINS(text, "| fair | **50.00** | **50.00** | 40.00 | 40.00 | **42.50** |");
    VERIFY_CONTAINS(text, "| cheat § | 100.00§ | 100.00§ | **50.00** | **50.00** | 62.50§ |");
    VERIFY_CONTAINS(text, "\n§ cheat: It saw the answers.\n");
  }

  void modelThatRunsShareIsListedOnceAndRunsOfOneNameAreNumbered() {
    const PlannedRuns runs;
    Json study = tiny_study(4);
    study["name"] = "few";
    runs.add(study);
    study["models"][1]["name"] = "faster";
    study["models"][1]["stages"][0]["lr"] = 0.5;
    runs.add(study);
    const Report report = runs.report();
    std::vector<ScoreLine> lines;
    lines.reserve(report.rows.size());
    for (const ModelScores& row : report.rows) lines.push_back({&row});
    const auto names = [](std::vector<ScoreLine> shown) {
      drop_repeats(shown);
      Names cells;
      for (const Names& row : reading_table(shown).rows) cells.push_back(row.front());
      return cells;
    };
    refer_to_named(lines, "baseline");
    QCOMPARE(names(lines), Names({"baseline (few, run 1)", "tuned § (few, run 1)", "faster § (few, run 2)"}));

    lines.at(2).reference = lines.at(3).scores;  // now it has a difference that the first line lacks
    QCOMPARE(names(lines).size(), 4);

    for (const std::string printed : {"faster § (few, run 2)", "faster § (few)", "faster §"}) {
      for (ScoreLine& line : lines) line.reference = nullptr;
      refer_to_named(lines, printed);
      QVERIFY2(lines.at(0).reference == lines.at(3).scores, printed.c_str());
    }
    QVERIFY_THROWS_EXCEPTION(InputError, refer_to_named(lines, "faster § (few, run 1)"));
  }

  void latexTableGroupsItsHeadingsAndCompiles() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1, {.scale = 0.5, .published = {{"baseline", {"Table 3", {{"val", {1, 2}}}}}}});
    std::vector<ModelScores> rows = rows_of(folder);
    rows[0].name = "[R&D] 100% $a_b$ \\end{table} ~^#<|>` \"é\" 模型 🚲";
    for (char32_t character = 1; character < 0x180; ++character) append_character(rows[2].name, character);
    rows[0].warn({"It has 5% of {a} “warning” – α.", "a"});
    rows[1].training_data = {{"other"}};
    std::vector<ScoreLine> lines{{&rows[0]}, {&rows[1]}, {&rows[2]}};
    refer_to_first(lines);
    work_out_differences(Workspace::open(folder.path()), lines);
    const std::string text = to_latex(reading_table(lines));
    VERIFY_CONTAINS(text, R"( & \multicolumn{2}{c}{a} & \multicolumn{2}{c}{b} & \multicolumn{2}{c}{Pooled} & )");
    VERIFY_CONTAINS(text, R"(\cmidrule(lr){2-3}\cmidrule(lr){4-5})");
    VERIFY_CONTAINS(text, R"( & \textbf{50.00} $\pm$ 10.00 & )");
    VERIFY_CONTAINS(text, R"(\P{} & )");
    if (!has_pdflatex()) QSKIP("This needs pdflatex.");
    QCOMPARE(latex_faults(text), "");
  }

  void differenceIsOfTheMeanOverSeeds() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const std::vector<ModelScores> rows = rows_of(folder);
    const Difference difference = difference_from(Workspace::open(folder.path()), rows[0], rows[1]).value();
    QVERIFY(std::abs(difference.em.difference - 20) < 1e-4);
    QVERIFY(difference.em.low > 0 && difference.em.low < 20 && difference.em.high > 20);
    QCOMPARE(difference.questions, 40);
  }

  void modelsOnOtherQuestionsHaveNoDifference() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    std::vector<ModelScores> rows = rows_of(folder);
    rows[0].split.sets.pop_back();
    QVERIFY(!difference_from(Workspace::open(folder.path()), rows[0], rows[1]));
  }

  void ensembleIsReportedBesideItsMembers() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const EnsembleReport report = ensemble_report(Workspace::open(folder.path()), rows_of(folder).at(2));
    QCOMPARE(report.members, 3);
    QCOMPARE(report.statistics.em.mean, 50);
    QCOMPARE(report.statistics.em.sd, 10);
    QCOMPARE(report.statistics.oracle.em(), 60);
    QCOMPARE(report.statistics.unanimous, 80);  // all are right on 16, and all wrong alike on 16
    QCOMPARE(report.statistics.clear_majority, 100);
  }
};

OUTSPAN_TEST(ScoreTableTest);
#include "score_table_test.moc"
