#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"
#include "tests/experiment/fake_engine.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Choice choice_of(const Study& study, const Plan& plan) {
  return read_choice(study.steps(), plan.trials.back().selector).value();
}

}  // namespace

class FewShotTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void foldsChooseASettingThatThenTrainsOnEverything() {
    Study study;
    const Plan plan =
        study.run(tuned(R"("select": "cross-validation", "folds": 4, "lr": [1e-6, 1e-5, 1], "watch": [])"));
    QCOMPARE(study.engine.jobs.size(), 3 * 4 + 1);
    for (const TrainJob& job : std::span(study.engine.jobs).first(12)) {
      QCOMPARE(job.data.at(0).questions.size(), 30);
      for (const Passage& held : job.evaluations.at(0).dataset.passages)
        QCOMPARE(std::ranges::count(job.data[0].passages, held), 0);
    }
    QCOMPARE(study.engine.jobs.back().data.at(0).questions.size(), 40);
    QCOMPARE(study.engine.jobs.back().settings.lr, 1e-5);
    const FoldScores scores = choice_of(study, plan).folds.value();
    QCOMPARE(scores.questions, 80);
    QVERIFY(std::abs(scores.start - 30) < 1e-6 && std::abs(scores.gain - 60) < 1e-6 && scores.trials.at(2) == 0);
    QCOMPARE(plan.results.at(0).selection, Selection::cross_validation);
    QCOMPARE(study.f1(plan.results.at(0)), 90);
    for (const Trial& trial : plan.trials)
      QCOMPARE(weights_folder(study.steps(), trial.log).has_value(), trial.log == choice_of(study, plan).log);
  }

  void gainWithinTheNoiseKeepsTheStartingModel() {
    Study study;
    const std::string settings = R"("select": "cross-validation", "lr": 3e-7, "watch": [], "margin": )";
    const Plan wary = study.run(tuned(settings + "5"));
    QVERIFY(choice_of(study, wary).log.empty() && choice_of(study, wary).folds.value().gain > 0);
    QCOMPARE(study.f1(wary.results.at(0)), 30);
    QCOMPARE(study.engine.jobs.size(), 3);
    QVERIFY(study.f1(study.run(tuned(settings + "0")).results.at(0)) > 30);
    QCOMPARE(study.engine.jobs.size(), 4);
  }

  void finalFitIsAveragedWithTheFoldsOfItsSetting() {
    Study study;
    const Plan plan = study.run(tuned(R"("select": "cross-validation", "average_folds": true, "lr": [1e-6, 1e-5])"));
    Names winners;
    for (const TrainJob& job : study.engine.jobs) {
      if (job.settings.lr == 1e-5) winners.push_back(job.folder);
    }
    QCOMPARE(winners.size(), 4);
    QCOMPARE(study.engine.averages.size(), 1);
    QVERIFY(std::ranges::is_permutation(study.engine.averages[0], winners));
    // The mean answers, though the final fit has answered the same questions, and only its weights are kept.
    const std::string mean = search_average_log(plan.trials.back().selector);
    QCOMPARE(model_of(study.steps(), plan.results.at(0).answers), (study.steps() / mean).string());
    QCOMPARE(study.engine.predictions.at(strf("{} a40", (study.steps() / mean).string())), 1);
    for (const Trial& trial : plan.trials) QVERIFY(!weights_folder(study.steps(), trial.log));
    QCOMPARE(damage_in(study.steps() / plan.trials.back().selector, Check::thorough), "");
  }

  void foldsThatWereDroppedAreTrainedAgainForTheMean() {
    Study study;
    study.run(tuned(R"("select": "cross-validation", "lr": 1e-5, "watch": [])"));
    const Plan plan =
        study.run(tuned(R"("select": "cross-validation", "lr": 1e-5, "watch": [], "average_folds": true)"));
    QCOMPARE(study.engine.jobs.size(), 8);
    QCOMPARE(study.engine.averages.at(0).size(), 4);
    QCOMPARE(study.f1(plan.results.at(0)), 90);
  }

  void nothingIsAveragedWithoutAGain() {
    Study study;
    const Plan plan =
        study.run(tuned(R"("select": "cross-validation", "average_folds": true, "lr": 3e-7, "margin": 5)"));
    QVERIFY(study.engine.averages.empty());
    QCOMPARE(model_of(study.steps(), plan.results.at(0).answers), "org/base");
  }

  void teachersAnswerOnceAndNoFoldSeesACopyOfWhatItHoldsOut() {
    Study study;
    study.run(
        R"({"name": "big", "from": "org/base", "stages": [{"data": "val/b", "lr": 1e-5, "watch": []}], "report": false},
      {"name": "m", "from": "org/base", "report": false, "stages": [{"data": {"use": "train/a", "augment": {}}, "method": "distill",
       "teacher": ["big", "org/base"], "select": "cross-validation", "folds": 2, "lr": 1e-5, "watch": []}]})");
    QCOMPARE(study.engine.predictions.at("org/base a40"), 2);  // the originals, and their copies
    const TrainJob& fold = study.engine.jobs.at(1);
    QCOMPARE(fold.data.at(0).questions.size(), 40);
    for (const Passage& held : fold.evaluations.at(0).dataset.passages)
      QCOMPARE(std::ranges::count(fold.data[0].passages, held), 0);
    const Predictions& lessons = study.engine.jobs.back().lessons.at(0);
    QCOMPARE(lessons.size(), 80);
    QCOMPARE(lessons[0].candidates.at(0).probability, 0.9F);
    QCOMPARE(lessons[20].candidates.at(0).probability, 0.45F);  // where only one teacher is right
  }

  void replayedQuestionsAreFewAndNeverSelect() {
    Study study;
    study.run(
        R"({"name": "m", "from": "org/base", "stages": [{"per_dataset": true, "watch": [], "data": ["train/a", {"use": "val/b", "replay": 10}]}]})");
    QCOMPARE(study.engine.jobs.size(), 1);
    QCOMPARE(study.engine.jobs[0].data.at(1).questions.size(), 10);
    QCOMPARE(study.engine.jobs[0].evaluations.size(), 1);
  }

  void mistakesNameTheirRemedy() {
    const Study study;
    VERIFY_CONTAINS(error_of([&] { study.plan(tuned(R"("method": "distill")")); }), "needs a teacher");
    VERIFY_CONTAINS(error_of([&] { study.plan(tuned(R"("teacher": "org/base")")); }), "only distillation has teachers");
    VERIFY_CONTAINS(error_of([&] { study.plan(tuned(R"("method": "mlm", "select": "cross-validation")")); }),
                    "use carved");
  }
};

OUTSPAN_TEST(FewShotTest);
#include "few_shot_test.moc"
