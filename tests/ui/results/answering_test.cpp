#include "core/base/install.h"
#include "core/store/runs/queue.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"
#include "tests/ui/shown.h"
#include "ui/launch/launch_view.h"
#include "ui/results/answer_menu.h"
#include "ui/results/results_view.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// A finished run of a baseline, a model tuned with two seeds, and their vote.
void run_study(const Path& workspace) {
  const Path data = workspace.parent_path() / "questions.json";
  fs::copy(tiny_questions(), data);
  Json study = tiny_study(2, data);
  study["models"][1]["stages"][0]["seed"] = {1, 2};
  study["models"].push_back({{"name", "vote"}, {"ensemble", {{"of", {"tuned", "baseline"}}}}});
  write_json(workspace.parent_path() / "study.json", study);
  const Outcome run = run_outspan({"run", workspace.parent_path() / "study.json", "--workspace", workspace});
  if (run.status != 0) throw Error(run.err);
}

QuestionsToAnswer other_questions() {
  return {"val", Names{resource("sample/oodomain_val/facts.json")}};
}

}  // namespace

class AnsweringTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void ensembleAnswersOtherQuestionsWithoutTraining() {
    Shown<ResultsView> results(run_study);
    AnswerMenu menu(results.session, &results.view);
    const Path file = results.folder / "answers.json";
    menu.answer(1, "vote", other_questions(), file);
    wait_until([&] { return fs::exists(file); }, "the answers");
    const Json scores =
        run_outspan({"score", resource("sample/oodomain_val/facts.json"), "--predictions", file, "--json"}).json();
    QCOMPARE(scores["missing"].get<int>(), 0);

    const ModelScores& row = results.session.report()->rows.back();
    QCOMPARE(row.name, "vote");
    QCOMPARE(row.split.name, "val 2");
    QVERIFY(std::abs(row.pooled->f1.mean - scores["f1"].get<double>()) < 1e-6);
    const std::vector<Run>& runs = results.session.snapshot()->runs;
    QVERIFY(std::ranges::equal(runs.at(0).plan->trials, runs.at(1).plan->trials, {}, &Trial::log, &Trial::log));
  }

  void answersThatTheRunHasAddNoRunAndNoRow() {
    Shown<ResultsView> results(run_study);
    AnswerMenu menu(results.session, &results.view);
    menu.answer(1, "tuned", {"val", Names{results.folder / "questions.json"}}, results.folder / "answers.json");
    wait_until([&] { return fs::exists(results.folder / "answers.json"); }, "the answers");
    QCOMPARE(read_json(results.folder / "answers.json").size(), 6);
    QCOMPARE(results.session.snapshot()->runs.size(), 1);
  }

  void splitFromTheMenuOpensInCompare() {
    Shown<ResultsView> results(run_study);
    std::optional<CompareRequest> request;
    connect(&results.session, &Session::compare_requested, this, [&](const CompareRequest& made) { request = made; });
    QMenu& menu = *results.view.findChild<QMenu*>("questions_to_answer");
    Q_EMIT menu.aboutToShow();
    menu.actions().at(1)->menu()->actions().at(0)->trigger();
    wait_until([&] { return request.has_value(); }, "Compare");
    QCOMPARE(request->split, "train");
    QCOMPARE(request->models.at(0).label, "baseline");
  }

  void changedTrainingDataIsRefusedRatherThanTrainedOn() {
    const Shown<ResultsView> results(run_study);
    append_file(results.folder / "questions.json", "\n");
    const auto plan = [&] {
      answering_run(results.session.workspace(), results.session.snapshot()->runs.at(0), "tuned", other_questions());
    };
    VERIFY_CONTAINS(error_of(plan), "have changed since");
  }

  void launchStartsFromAnEarlierRunsModel() {
    const Shown<LaunchView> launch(run_study);
    launch.click("Earlier run");
    const QList<QAction*> models = launch.find<QMenu>().actions();
    QCOMPARE(models.size(), 2);
    QCOMPARE(models.front()->text(), "tuned (seed 1) (run 1)");
    models.front()->trigger();
    const Path folder = launch.view.draft().text_at(Place("/models/0/from"));
    QCOMPARE(folder.filename().string(), launch.session.snapshot()->runs.at(0).plan->trials.at(0).log);
  }
};

OUTSPAN_TEST(AnsweringTest);
#include "answering_test.moc"
