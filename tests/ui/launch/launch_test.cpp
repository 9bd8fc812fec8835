#include <QSignalSpy>

#include "core/base/install.h"
#include "core/experiment/file/experiment.h"
#include "core/experiment/plan/planner.h"
#include "core/store/runs/queue.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"
#include "tests/ui/shown.h"
#include "ui/charts/chart_view.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/data/data_view.h"
#include "ui/data/roles.h"
#include "ui/forms/setting.h"
#include "ui/launch/launch_view.h"
#include "ui/shell/main_window.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const QString stage = "/models/1/stages/0";

struct Launch : Shown<LaunchView> {
  QString summary() const {
    wait_until([this] { return !session.busy() && find<QLabel>("summary").text() != "Checking…"; }, "the check");
    return find<QLabel>("summary").text();
  }
  const Json& at(const QString& place) const { return view.draft().at(Place(place.toStdString())); }
  std::string problem_at(const QString& place) const {
    summary();
    return find<QLabel>("problem:" + place).text().toStdString();
  }
  void open_page(const QString& title) const {
    if (!find<QPushButton>("All settings").isChecked()) click("All settings");
    auto& outline = find<QListWidget>("outline");
    outline.setCurrentItem(outline.findItems(title, Qt::MatchExactly).value(0));
  }
  void unfold() const {
    for (QToolButton* fold : view.findChildren<QToolButton*>()) {
      if (fold->isVisible() && fold->arrowType() == Qt::RightArrow) fold->click();
    }
  }
};

Names step_ids(const ExperimentFile& file) {
  Names ids;
  for (const PlannedStep& step : plan_experiment(parse_experiment(file.document, file.folder)).steps)
    ids.push_back(step.id);
  return ids;
}

}  // namespace

class LaunchTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void studyGoesFromOpenedDataThroughTheWorkerToCurvesAndCompare() {
    const TempDir folder;
    MainWindow window(Workspace::create(folder / "workspace"), /*remember=*/false);
    window.resize(1366, 768);
    window.show();
    Session& session = window.session();
    const auto settle = [&] { wait_until([&] { return !window.busy(); }, "the window"); };
    dynamic_cast<DataView&>(window.show_view(View::data)).open({resource("sample")});
    settle();
    auto& datasets = visible<QTableWidget>(window);
    for (int row = 0; row < datasets.rowCount(); ++row) {
      const bool trains = dynamic_cast<QComboBox&>(*datasets.cellWidget(row, 1)).currentText() == "ood_train";
      if (trains && datasets.item(row, 0)->text() == "facts") datasets.selectRow(row);
    }
    visible<QPushButton>(window, "Train on it…").click();
    QVERIFY(visible<QCheckBox>(window, "ood_train/facts").isChecked());
    QVERIFY(!visible<QCheckBox>(window, "ood_train/plots").isChecked());
    retype(window, "/models/0/from", qs(tiny_model()));
    retype(window, stage + "/lr", "1e-3");
    visible<QPushButton>(window, "Start").click();
    wait_until([&] { return !session.snapshot()->runs.empty() && !window.busy(); }, "the run");
    window.show_view(View::curves);
    const auto run = [&] { return session.snapshot()->runs.front(); };
    wait_until([&] { return run().state == RunState::done || run().state == RunState::failed; }, "the run's end");
    QCOMPARE(run().failure, "");
    settle();

    auto& chart = visible<ChartView>(window);
    QCOMPARE(chart.figure().panels.size(), 2 * 3 + 1);
    QCOMPARE(chart.figure().panels.back().lines.at(0).points.size(), 4);  // 2 epochs of 32 questions, 16 at a time
    const std::vector<FigurePoint> scores = chart.figure().panels.front().lines.at(0).points;
    QVERIFY(scores.size() >= 3 && scores.front().x == 0 && scores.back().x == 4);

    Compared compared(session);
    const auto shown = [&] {
      settle();
      Names names;
      for (const auto model : compared.shown()) names.push_back(compared.comparison().model(model).name);
      return names;
    };
    QCOMPARE(shown(), Names({"baseline", "fine-tuned"}));
    QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, chart.position_of({0, 0, 1}));
    QCOMPARE(std::ranges::count(shown(), strf("fine-tuned, update {}", scores[1].x)), 1);

    session.clone_in_launch(run().id);
    settle();
    VERIFY_CONTAINS(visible<QLabel>(window, "estimate").text().toStdString(), "Every step is done already");
    retype(window, stage + "/epochs", "1");
    QTRY_VERIFY_WITH_TIMEOUT(visible<QLabel>(window, "estimate").text().contains("last measured here"), 60'000);
    VERIFY_CONTAINS(visible<QLabel>(window, "summary").text().toStdString(), "done already");
  }

  void errorShowsBesideItsFieldAndHoldsStartBack() {
    const Launch launch;
    QVERIFY(launch.summary().endsWith("steps"));
    retype(launch.view, stage + "/lr", "1e-5, fast");
    VERIFY_CONTAINS(launch.problem_at(stage + "/lr"), "\"fast\" is not a number");
    QVERIFY(!launch.find<QPushButton>("Start").isEnabled());
    launch.open_page("Experiment");
    launch.click("Show the problem");
    VERIFY_CONTAINS(launch.problem_at(stage + "/lr"), "\"fast\" is not a number");

    retype(launch.view, stage + "/lr", "1e-5, 3e-5");
    launch.summary();
    QVERIFY(launch.at(stage + "/lr") == Json({1e-5, 3e-5}));
    QCOMPARE(launch.find<QTreeWidget>("steps").findItems("Train fine-tuned (lr", Qt::MatchStartsWith).size(), 2);
    QVERIFY(launch.find<QPushButton>("Start").isEnabled());
  }

  void startRightAfterABadEditStartsNothing() {
    const Launch launch;
    retype(launch.view, stage + "/epochs", "-1");
    launch.click("Start");
    VERIFY_CONTAINS(launch.problem_at(stage + "/epochs"), "too small");
    QVERIFY(launch.session.snapshot()->runs.empty());
  }

  void oneLabelledFileIsSplitByPassage() {
    Launch launch;
    const Path file = resource("sample/oodomain_train/facts.json");
    for (const char* role : {"ood_train", "ood_val"}) {
      launch.session.set_data({{role, {file}}});
      launch.session.train_in_launch({strf("{}/facts", role)});
      QVERIFY(launch.summary().endsWith("steps"));
      QVERIFY(launch.at("/hold_out/ood_val") == 0.25);
      QVERIFY(launch.at("/evaluate") == Json{"ood_val"});
      QVERIFY(launch.at(stage + "/data/0/use") == "ood_train");
      QCOMPARE(launch.find<QTreeWidget>("steps").findItems("Keep all but 25%", Qt::MatchStartsWith).size(), 1);
    }
    launch.session.set_data({{"ood_train", {file}}, {"ood_val", {tiny_questions()}}});
    QVERIFY(launch.at("/hold_out").is_null());
  }

  void secondStartingModelGetsTheSameTraining() {
    const Launch launch;
    launch.click("Add a starting model");
    retype(launch.view, "/models/0/from/1", qs(tiny_bert()));
    QVERIFY(launch.summary().endsWith("steps"));
    QCOMPARE(launch.find<QTreeWidget>("steps").findItems("Train fine-tuned (", Qt::MatchStartsWith).size(), 2);
    QVERIFY(!launch.find<QPushButton>("All settings").isChecked());
  }

  void recipeSaysWhatItNeedsAndWhatItCosts() {
    Launch launch;
    launch.click("Recipes…");
    auto& recipes = launch.find<QListWidget>("recipes");
    QCOMPARE(recipes.findItems("paper1-", Qt::MatchStartsWith).size(), 0);
    const auto choose = [&](const QString& title) {
      recipes.setCurrentItem(recipes.findItems(title, Qt::MatchStartsWith).value(0));
      launch.settle();
    };
    choose("Recommended");
    VERIFY_CONTAINS(launch.find<QLabel>("recipe_data").text().toStdString(), "training data (ood_train): not open");
    VERIFY_CONTAINS(launch.find<QLabel>("recipe_problem").text().toStdString(), "Get the MRQA data");
    launch.session.set_data({{"ood_train", {resource("sample/oodomain_train")}}});
    choose("Paper 1: baseline");
    choose("Recommended");
    VERIFY_CONTAINS(launch.find<QLabel>("recipe_data").text().toStdString(), "(ood_val): held out");
    VERIFY_CONTAINS(launch.find<QLabel>("recipe_estimate").text().toStdString(), "Time");
    launch.find<QDialog>().accept();
    QVERIFY(launch.summary().endsWith("steps"));
    QVERIFY(launch.at("/name") == "recommended");

    launch.open_page("recommended");
    launch.unfold();
    auto& average = launch.find<QCheckBox>(stage + "/average_folds");
    QVERIFY(average.isChecked());
    average.click();
    QVERIFY(launch.at(stage + "/average_folds").is_null());
    QVERIFY(launch.summary().endsWith("steps"));
  }

  void unsavedDraftSurvivesClosing() {
    const TempDir folder;
    for (const QString typed_before : {"42", "7"}) {
      Session session(Workspace::create(folder.path()));
      {
        LaunchView view(session);
        view.show();
        QCOMPARE(visible<QLineEdit>(view, stage + "/seed").text(), typed_before);
        retype(view, stage + "/seed", "7");
      }
      wait_until([&] { return !session.busy(); }, "the draft");
    }
  }

  void everyEmptyFieldShowsItsDefault() {
    for (const auto* settings : {&train_settings(), &predict_settings(), &augment_settings()}) {
      for (const Setting& setting : *settings) {
        QVERIFY2(!typed(setting.fallback).isEmpty() || !setting.unset.isEmpty(), setting.key.c_str());
      }
    }
  }

  void everySettingHasAField() {
    const Launch launch;
    launch.open_page("fine-tuned");
    for (int method = 0; method < 3; ++method)
      launch.find<QPushButton>("Augment").menu()->actions().at(method)->trigger();
    launch.find<QWidget>(stage + "/lr");
    launch.unfold();
    for (const Setting& setting : train_settings()) launch.find<QWidget>(stage + "/" + qs(setting.key));
    for (const Setting& setting : augment_settings()) {
      const QRegularExpression place("^" + stage + "/data/0/augment/\\d/" + qs(setting.key) + "$");
      QVERIFY2(!launch.view.findChildren<QWidget*>(place).isEmpty(), setting.key.c_str());
    }
    launch.open_page("Experiment");
    for (const Setting& setting : predict_settings()) launch.find<QWidget>("/" + qs(setting.key));
    QVERIFY(launch.summary().endsWith("steps"));
  }

  void studyBuiltInTheFormIsTheFileThatIsSaved() {
    Launch launch;
    launch.open_page("fine-tuned");
    launch.click(stage + "/per_dataset");
    launch.click("by_dataset:" + stage + "/lr");
    retype(launch.view, stage + "/lr/facts", "1e-5, 1e-4, 1e-3");
    retype(launch.view, stage + "/seed", "1,2");
    launch.find<QComboBox>(stage + "/search").setCurrentText("halving");
    launch.click("Add an ensemble");
    launch.click("fine-tuned");
    launch.open_page("fine-tuned");
    retype(launch.view, "/models/1/name", "a & <b>");
    QTest::keyClick(&launch.find<QWidget>("/models/1/name"), Qt::Key_Return);
    QVERIFY(launch.summary().endsWith("steps"));

    launch.view.save_as(launch.folder / "study.json");
    const Json models = read_json(launch.folder / "study.json")["models"];
    QCOMPARE(qs(models[1]["stages"][0].dump()).remove('"'),
             "{data:[ood_train],lr:{*:3e-05,facts:[1e-05,0.0001,0.001]},epochs:2,per_dataset:true,seed:[1,2],search:"
             "halving}");
    QCOMPARE(models[2].dump(), R"({"name":"ensemble","ensemble":{"of":["a & <b>"]}})");
    launch.click("Remove");
    VERIFY_CONTAINS(launch.summary().toStdString(), "cannot start");
    launch.click("Undo");
    QVERIFY(launch.summary().endsWith("steps"));
  }

  void recipesTakeTheOpenedDataAndSurviveEveryPage() {
    Launch launch;
    DataGroups data = with_paths({}, {resource("sample")});
    data["ood_test"] = data["ood_val"];
    launch.session.set_data(data);
    for (const std::string& name : Names{"quick-study", "fame-bert", "paper1-mlm-qalt-combination-3"}) {
      launch.view.open_recipe(name);
      launch.settle();
      const Json opened = launch.view.draft().document();
      auto& outline = launch.find<QListWidget>("outline");
      for (int row = 0; row < outline.count(); ++row) outline.setCurrentRow(row);
      QVERIFY(launch.view.draft().document() == opened);
      QCOMPARE(launch.at("/name").get<std::string>(), name);
      const std::string path = launch.at("/data/ood_val/0");
      QCOMPARE(path, name == "quick-study" ? "outspan:sample/oodomain_val" : data["ood_val"].front().string());
    }
    launch.view.open_recipe("quick-study");
    launch.settle();
    QCOMPARE(step_ids({launch.view.draft().for_saving(), "/"}), step_ids(open_experiment("quick-study")));
  }

  void fileInAnySpellingOpensAndBrokenOnesLoseNothing() {
    Launch launch;
    launch.folder.write("q.json", read_file(tiny_questions()));
    launch.view.open(launch.folder.write("a.json", R"({"Version": 1, "DATA": {"7": "q.json"}, "evaluate": "7",
        "models": {"Name": "m", "stages": {"data": "7", "Batch-Size": 0}}})"));
    launch.settle();
    launch.click("Show the problem");
    VERIFY_CONTAINS(launch.problem_at("/models/0/stages/0/batch_size"), "too small");
    retype(launch.view, "/models/0/stages/0/batch_size", "2");
    QVERIFY(launch.summary().endsWith("steps"));

    QSignalSpy errors(&launch.session, &Session::error_reported);
    for (const char* text : {"{", "[1]"}) {
      launch.view.open(launch.folder.write("b.json", text));
      launch.settle();
    }
    QCOMPARE(errors.size(), 2);
    QVERIFY(launch.at("/models/0/name") == "m");

    launch.view.open(launch.folder.write(
        "c.json", R"({"data": 3, "models": [4, {"stages": [5, {"data": [6]}]}, {"ensemble": 7}]})"));
    launch.settle();
    auto& outline = launch.find<QListWidget>("outline");
    for (int row = 0; row < outline.count(); ++row) outline.setCurrentRow(row);
    VERIFY_CONTAINS(launch.summary().toStdString(), "cannot start");
  }

  void ratesFromCurvesGoIntoOneClone() {
    const QString swept = "/models/2/stages/0";
    Launch launch;
    const RunId run = add_run(launch.session.workspace(), open_experiment("quick-study"), {});
    launch.session.use_rate_in_launch({run, "augmented", 0, "facts", 1e-4});
    launch.session.use_rate_in_launch({run, "augmented", 0, "plots", 3e-7});
    QVERIFY(launch.summary().contains("steps"));
    QCOMPARE(launch.find<QLineEdit>(swept + "/lr/facts").text(), "1e-4");
    QCOMPARE(launch.find<QLineEdit>(swept + "/lr/plots").text(), "3e-7");
    QVERIFY(launch.at(swept + "/lr/*") == open_experiment("quick-study").document["models"][2]["stages"][0]["lr"]);
  }

  void copiedCommandSurvivesAShell() {
    Launch launch;
    launch.find<QComboBox>("Run on").setCurrentIndex(1);
    retype(launch.view, "Partition", "it's $HOME");
    retype(launch.view, "Time limit", "two hours");
    QVERIFY(!launch.find<QPushButton>("Start").isEnabled());
    retype(launch.view, "Time limit", "2:00:00");
    launch.click("Copy command");
    QProcess shell;
    shell.start("sh", {"-c", "printf '%s\\n' " + QGuiApplication::clipboard()->text()});
    QVERIFY(shell.waitForFinished());
    const QStringList words = QString(shell.readAll()).trimmed().split('\n');
    QCOMPARE(words.mid(3),
             QStringList({"--workspace", qs(launch.session.workspace().folder().string()), "--executor", "slurm",
                          "--gpus", "1", "--time-limit", "2:00:00", "--partition", "it's $HOME"}));
    QVERIFY(read_json(words[2].toStdString()) == launch.view.draft().for_saving());
  }
};

OUTSPAN_TEST(LaunchTest);
#include "launch_test.moc"
