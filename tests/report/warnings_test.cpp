#include "core/data/read.h"
#include "core/data/write.h"
#include "core/report/leaks.h"
#include "tests/report/planned_runs.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Json study_of(const Path& train, const Path& val) {
  Json study = tiny_study(4);
  study["data"] = {{"train", train}, {"val", val}};
  return study;
}

// The ways in which a study of these files is unlike the papers, granted their in-domain data.
Names unlike_published(const Path& train, const Path& val) {
  Json study = study_of(train, val);
  study["decoder"] = "cs224n";
  study["models"][1]["published"] = {{"source", "Table 1"}, {"scores", {{"val", {{"em", 1}, {"f1", 2}}}}}};
  Plan plan = PlannedRuns::plan_of(study);
  plan.course_data = true;
  const PlannedRuns runs;
  runs.add(study, plan);
  return runs.report().rows.at(1).unlike_published;
}

}  // namespace

class WarningsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void trainingQuestionsAreFoundInAnotherFileUnderOtherIds() {
    const PlannedRuns runs;
    Dataset train = made_up_dataset(0);
    for (Question& question : train.questions) question.id += "-copy";
    train.questions.resize(3);
    write_squad(runs.folder / "train.json", train);
    for (const int which : {0, 1}) write_squad(runs.folder / strf("val/{}.json", which), made_up_dataset(which));
    runs.add(study_of(runs.folder / "train.json", runs.folder / "val"));
    const Report report = runs.report();
    QVERIFY(report.rows[0].warnings.empty());
    QCOMPARE(report.rows[1].warnings_on("0"),
             Names{"Scored on its own training data: it was trained on 3 of the 10 questions of 0."});
    QVERIFY(report.rows[1].spoiled_on("0") && report.rows[1].warnings_on("1").empty());
  }

  void oneSharedQuestionAmongManyWarnsButSpoilsNothing() {
    const PlannedRuns runs;
    Dataset train = made_up_dataset(0);
    train.questions.resize(1);
    Dataset val = made_up_dataset(0);
    for (int i = 0; i < 50; ++i)
      val.questions.push_back({strf("more{}", i), strf("Metal {}?", i), 1, val.questions[1].answers});
    write_squad(runs.folder / "train.json", train);
    write_squad(runs.folder / "val.json", val);
    runs.add(study_of(runs.folder / "train.json", runs.folder / "val.json"));
    const ModelScores tuned = runs.report().rows.at(1);
    VERIFY_CONTAINS(tuned.warnings_on().at(0), "has 1 of the 60 questions of val too");
    QVERIFY(!tuned.spoiled_on());
  }

  void sharedPassagesWarnButSpoilNothing() {
    const PlannedRuns runs;
    Dataset train = made_up_dataset(0);
    train.questions.resize(2);
    for (Question& question : train.questions) question.text = "Which is dearer?";
    write_squad(runs.folder / "train.json", train);
    write_squad(runs.folder / "val.json", made_up_dataset(0));
    runs.add(study_of(runs.folder / "train.json", runs.folder / "val.json"));
    const ModelScores tuned = runs.report().rows.at(1);
    QCOMPARE(tuned.warnings_on(), Names{"It has seen 2 of the 10 passages of val before, with other questions."});
    QVERIFY(!tuned.spoiled_on());
  }

  void readingTheTextWithoutItsAnswersIsNoLeak() {
    Json study = tiny_study(4);
    QCOMPARE(planned_leaks(PlannedRuns::plan_of(study)).size(), 1);
    study["models"][1]["stages"][0]["method"] = "mlm";
    QVERIFY(planned_leaks(PlannedRuns::plan_of(study)).empty());
    const PlannedRuns runs;
    runs.add(study);
    QVERIFY(runs.report().rows.at(1).warnings.empty());
  }

  void quickStudyComparesEachMethodWithAControlOnTheSameData() {
    const PlannedRuns runs;
    runs.add(open_experiment("quick-study").document);
    std::vector<ModelScores> rows = runs.report().rows;
    std::erase_if(rows, [](const ModelScores& row) { return row.split.name != "ood_val"; });
    QCOMPARE(rows.size(), 5);
    QCOMPARE(rows.front().name, "control");
    for (const ModelScores& row : rows) {
      QCOMPARE(difference_warning(rows.front(), row).empty(), row.name != "baseline");
    }
    VERIFY_CONTAINS(difference_warning(rows[0], rows[1]), "trained on different data (only control was fine-tuned)");
  }

  void otherTrainingFilesConfoundADifference() {
    const PlannedRuns runs;
    write_squad(runs.folder / "questions.json", made_up_dataset(0));
    runs.add(tiny_study(4));
    runs.add(study_of(runs.folder / "questions.json", tiny_questions()));
    const Report report = runs.report();
    VERIFY_CONTAINS(difference_warning(report.rows[1], report.rows[3]),
                    "tuned and tuned (train/questions) were trained on different data, so");
  }

  void onlyTheCoursesQuestionsCompareWithThePapers() {
    SKIP_WITHOUT_REAL_DATA();
    const Path train = real_data() / "robustqa/oodomain_train";
    const Path val = real_data() / "robustqa/oodomain_val";
    QCOMPARE(unlike_published(train, val), Names());
    QCOMPARE(unlike_published(train, real_data() / "robustqa/oodomain_test"), Names());

    const TempDir folder;
    Dataset merged = merge_datasets(read_datasets({val}));
    std::ranges::reverse(merged.questions);
    write_squad(folder / "merged.json", merged);
    QCOMPARE(unlike_published(train, folder / "merged.json"), Names());
    merged.questions.back().text += "?";
    write_squad(folder / "edited.json", merged);
    QCOMPARE(unlike_published(train, folder / "edited.json"), Names{"other questions"});
    QCOMPARE(unlike_published(val, val), Names{"other data"});
  }
};

OUTSPAN_TEST(WarningsTest);
#include "warnings_test.moc"
