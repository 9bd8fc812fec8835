#include "core/base/random.h"
#include "core/data/formats/csv.h"
#include "core/experiment/steps/step_files.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"
#include "tests/ui/shown.h"
#include "ui/charts/chart_view.h"
#include "ui/charts/print/plot_dialog.h"
#include "ui/curves/curves_view.h"
#include "ui/curves/trace.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string model = "<b>tuned</b> & co";

void log_score(const Path& log, const std::string& data, std::int64_t update, double f1) {
  const std::string dataset = data.substr(data.size() - 1);
  append_event(log, Evaluated{update, data, dataset, dataset == "a" ? 10 : 30, f1 / 2, f1, {}, {}, "answers.json"});
}

// Dataset a (10 questions, 20 updates) starts at F1 40 and b (30 questions, 10 updates) at 60. Every ten updates, a
// gains 10 at the high rate and b gains 10 at the low one; the other rate loses 5. Seed 2 scores 2 more than seed 1.
void write_sweep(const Path& workspace) {
  const Path steps = workspace / "steps";
  Plan plan{"sweep"};
  for (const std::string dataset : {"a", "b"}) {
    const double start = dataset == "a" ? 40 : 60;
    const int last = dataset == "a" ? 20 : 10;
    const Names data{"val-" + dataset, "held-" + dataset};
    plan.data.insert(plan.data.end(), {{data[0], dataset, "val"}, {data[1], dataset, "train", true}});
    plan.steps.push_back({"start-" + dataset, StepKind::predict});
    for (const std::string& id : data) log_score(steps / plan.steps.back().id, id, 0, start);
    for (const std::uint64_t seed : {1, 2}) {
      for (const double rate : {1e-5, 1e-3}) {
        const std::string log = strf("{}-{}-{}", dataset, seed, rate > 1e-4 ? "high" : "low");
        const std::string selector = strf("select-{}-{}", dataset, seed);
        const bool good = (dataset == "a") == (rate > 1e-4);
        plan.steps.push_back({log, StepKind::train});
        plan.trials.push_back(
            {log, model, 0, dataset, strf("lr {}", rate), {.lr = rate, .seed = seed}, {"start-" + dataset}, selector});
        for (int update = 1; update <= last; ++update) {
          append_event(steps / log,
                       Updated{update, last, {{"qa_loss", 1.0 / update}, {"mlm_loss", 2.0 / update}}, rate});
          if (update % 10 != 0) continue;
          for (const std::string& id : data)
            log_score(steps / log, id, update, start + (good ? 1 : -0.5) * update + (seed == 2 ? 2 : 0));
        }
        if (good) save_choice(steps, selector, {log, last});
      }
    }
  }
  save_plan(plan, workspace / "runs/1/plan.json");
}

// Two folds, of 10 and 30 questions and 6 and 10 updates, start at F1 40 and 60. At the low rate both gain 8. At the
// high one the first gains 50 and the second loses 20, so that it has the best fold but the worse score.
void write_folds(const Path& workspace) {
  const Path steps = workspace / "steps";
  Plan plan{"folds"};
  const auto add_trial = [&](const std::string& log, double rate, std::optional<int> fold, int updates) {
    const std::string label = strf("lr {}, {}", rate, fold ? strf("fold {}", *fold + 1) : "all data");
    const Names start = fold ? Names{strf("start-{}", *fold)} : Names{};
    plan.steps.push_back({log, StepKind::train});
    plan.trials.push_back({log, model, 0, "", label, {.lr = rate}, start, "search", fold});
    for (int update = 1; update <= updates; ++update)
      append_event(steps / log, Updated{update, updates, {{"qa_loss", 1.0 / update}}, rate});
  };
  for (const int fold : {0, 1}) {
    const std::string data = fold == 0 ? "fold-a" : "fold-b";
    plan.data.push_back({data, "few", "train", true});
    plan.steps.push_back({strf("start-{}", fold), StepKind::predict});
    log_score(steps / plan.steps.back().id, data, 0, 40 + 20 * fold);
    add_trial(strf("low-{}", fold), 1e-5, fold, 6 + 4 * fold);
    log_score(steps / plan.steps.back().id, data, 6 + 4 * fold, 48 + 20 * fold);
    add_trial(strf("high-{}", fold), 1e-3, fold, 6 + 4 * fold);
    log_score(steps / plan.steps.back().id, data, 6 + 4 * fold, 90 - 50 * fold);
  }
  add_trial("low", 1e-5, {}, 19);
  add_trial("high", 1e-3, {}, 0);
  save_choice(steps, "search", {.log = "low", .update = 19, .folds = FoldScores{}});
  save_plan(plan, workspace / "runs/1/plan.json");
}

struct Curves : Shown<CurvesView> {
  explicit Curves(CurveLayout layout, void (*write)(const Path&) = write_sweep) : Shown(write) {
    find<QComboBox>("layout").setCurrentIndex(static_cast<int>(layout));
    settle();
  }
  ChartView& chart() const { return find<ChartView>(); }
  const FigurePanel& panel(std::size_t index) const { return chart().figure().panels.at(index); }
  void click_point(PointPlace place) const {
    QTest::mouseClick(chart().viewport(), Qt::LeftButton, {}, chart().position_of(place));
  }
};

QList<double> values(const FigureLine& line, double FigurePoint::* field = &FigurePoint::y) {
  QList<double> list;
  for (const FigurePoint& point : line.points) list << std::round(point.*field * 1e6) / 1e6;
  return list;
}

std::set<double> marked(const FigureLine& line, FigureMark::Kind kind) {
  std::set<double> xs;
  for (const FigureMark& mark : line.marks) {
    if (mark.kind == kind) xs.insert(line.points.at(mark.point).x);
  }
  return xs;
}

}  // namespace

class CurvesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void modelsArePooledByQuestionsFromEachDatasetsSelectedTrial() {
    const Curves curves(CurveLayout::models);
    const FigureLine& f1 = curves.panel(1).lines.at(0);
    // (10 × 40 + 30 × 60) / 40, then (10 × 51 + 30 × 71) / 40, and then only a goes on.
    QCOMPARE(values(f1), QList({55.0, 66.0, 68.5}));
    QCOMPARE(values(f1, &FigurePoint::spread), QList({0.0, 1.414214, 1.414214}));
    QCOMPARE(values(curves.panel(0).lines.at(0)), QList({27.5, 33.0, 34.25}));
    QVERIFY(marked(f1, FigureMark::Kind::start) == std::set{0.0});
    QVERIFY(marked(f1, FigureMark::Kind::selected) == std::set({10.0, 20.0}));
  }

  void datasetsAndRatesEachGetALine() {
    const Curves datasets(CurveLayout::datasets);
    QCOMPARE(values(datasets.panel(1).lines.at(0)), QList({40.0, 51.0, 61.0}));
    QCOMPARE(values(datasets.panel(1).lines.at(1)), QList({60.0, 71.0}));

    const Curves rates(CurveLayout::rates);
    QCOMPARE(rates.chart().figure().panels.size(), 2);
    QCOMPARE(rates.panel(0).lines.at(0).name, "lr 1e-5");
    QCOMPARE(values(rates.panel(0).lines.at(0)), QList({40.0, 36.0, 31.0}));
    QVERIFY(marked(rates.panel(0).lines.at(0), FigureMark::Kind::selected).empty());
    QVERIFY(marked(rates.panel(0).lines.at(1), FigureMark::Kind::selected) == std::set{20.0});
  }

  void lossesAndTheScheduleAreSeparateCurves() {
    const Curves curves(CurveLayout::losses);
    std::map<QString, double> second;
    for (const FigurePanel& panel : curves.chart().figure().panels) {
      if (panel.title == "Training on a") second[panel.y_label] = panel.lines.at(0).points.at(1).y;
    }
    QVERIFY(second == (std::map<QString, double>{{"QA loss", 0.5}, {"MLM loss", 1}, {"Learning rate", 1e-3}}));
  }

  void bestRatesComeFromHeldOutDataAndReachLaunch() {
    Curves curves(CurveLayout::best_rate);
    std::map<std::string, double> rates;
    connect(&curves.session, &Session::rate_requested, [&](const RateRequest& rate) { rates[rate.dataset] = rate.lr; });
    QVERIFY(curves.chart().figure().log_x);
    QVERIFY(curves.panel(0).title.contains("held-out"));
    QCOMPARE(values(curves.panel(0).lines.at(0)), QList({36.0, 61.0}));
    curves.click("use_rates");
    QVERIFY(rates == (std::map<std::string, double>{{"a", 1e-3}, {"b", 1e-5}}));

    curves.click_point({0, 0, 0});
    QAction* first = curves.find<QMenu>().actions().front();
    QCOMPARE(first->text(), "Use this rate (1e-5)");
    first->trigger();
    QCOMPARE(rates["a"], 1e-5);
  }

  void clickOpensThatUpdatesAnswersOfEveryDataset() {
    Curves curves(CurveLayout::models);
    CompareRequest request;
    connect(&curves.session, &Session::compare_requested, [&](const CompareRequest& made) { request = made; });
    curves.click_point({1, 0, 2});
    const QList<QAction*> seeds = curves.find<QMenu>().actions();
    QCOMPARE(seeds.size(), 2);
    seeds[1]->trigger();
    QCOMPARE(request.split, "val");
    Names points;
    for (const auto& point : request.points) points.push_back(strf("{} {} {}", point.log, point.update, point.data));
    QCOMPARE(points, Names({"a-2-high 20 val-a", "b-2-low 10 val-b"}));
    QCOMPARE(request.points.front().label, model + ", seed 2, update 20");
  }

  void pointsAreSaidToBeReadOnceIfResultsAreNot() {
    for (const int readings : {1, 3}) {
      const Shown<CurvesView> curves([&](const Path& workspace) {
        const TempDir folder;
        Json study = tiny_study(2);
        study["readings"] = readings;
        QCOMPARE(run_outspan({"run", folder.write("study.json", study.dump()), "--workspace", workspace}).status, 0);
      });
      QVERIFY(!curves.find<ChartView>().figure().panels.empty());
      const auto says_so = [](const QLabel* label) { return label->text().contains("from one reading"); };
      QCOMPARE(std::ranges::any_of(curves.view.findChildren<QLabel*>(), says_so), readings > 1);
    }
  }

  void hoverGivesValuesAsText() {
    const Curves curves(CurveLayout::models);
    const QPoint place = curves.chart().position_of({1, 0, 1});
    QMouseEvent move(QEvent::MouseMove, place, curves.chart().mapToGlobal(place), Qt::NoButton, {}, {});
    QApplication::sendEvent(curves.chart().viewport(), &move);
    const QString tip = QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
    QCOMPARE(tip.section('\n', 0, 2).toStdString(), model + "\nUpdate: 10\nF1: 66 ± 1.41 over 2 seeds");
  }

  void zoomIsLinkedAndOutlastsAReload() {
    Curves curves(CurveLayout::models);
    ChartView& chart = curves.chart();
    const int before = chart.position_of({1, 0, 1}).x();
    QTest::mousePress(chart.viewport(), Qt::LeftButton, {}, chart.position_of({0, 0, 1}));
    QTest::mouseMove(chart.viewport(), chart.position_of({0, 0, 2}));
    QTest::mouseRelease(chart.viewport(), Qt::LeftButton, {}, chart.position_of({0, 0, 2}));
    QVERIFY(chart.zoom() && std::abs(chart.zoom()->low - 10) < 0.1 && std::abs(chart.zoom()->high - 20) < 0.1);
    QVERIFY(chart.position_of({1, 0, 1}).x() < before - 100);

    Q_EMIT curves.session.curves_changed();
    curves.settle();
    QVERIFY(chart.zoom());
    curves.click("reset_zoom");
    QVERIFY(!chart.zoom());
  }

  void overviewFollowsTheRunningTrialWithTheOthersFaint() {
    const Curves curves(CurveLayout::overview);
    QCOMPARE(curves.panel(2).lines.at(0).label, "lr 1e-3");

    StageCurves stage{1, curves.session.snapshot()->runs.at(0).plan, model, 0, "tuned", {}, {"a-2-low"}};
    load_trials(curves.session.workspace(), stage, /*with_updates=*/true);
    const CurveFigure live({stage}, {});
    const std::vector<FigureLine>& lines = live.figure.panels.at(2).lines;
    QCOMPARE(lines.size(), 4);
    QCOMPARE(lines[0].label, "lr 1e-5, seed 2, running");
    QCOMPARE(values(lines[0]), QList({40.0, 37.0, 32.0}));
    QVERIFY(lines[1].role == LineRole::rival && lines[2].role == LineRole::rival && lines[3].role == LineRole::level);
    QCOMPARE(values(lines[1]), QList({40.0, 35.0, 30.0}));
    QCOMPARE(values(lines[3]), QList({40.0, 40.0}));
    QCOMPARE(values(lines[3], &FigurePoint::x), QList({0.0, 20.0}));
    QCOMPARE(live.figure.panels.at(3).lines.at(0).label, "lr 1e-5");
  }

  void foldsArePooledByQuestionsIntoOneLineForEachSetting() {
    const Curves overview(CurveLayout::overview, write_folds);
    const std::vector<FigureLine>& lines = overview.panel(1).lines;
    QCOMPARE(lines.size(), 3);
    QCOMPARE(lines[0].label, "lr 1e-5");
    QCOMPARE(values(lines[0], &FigurePoint::x), QList({0.0, 10.0}));
    QCOMPARE(values(lines[0]), QList({55.0, 63.0}));
    QVERIFY(marked(lines[0], FigureMark::Kind::selected) == std::set{10.0});
    QCOMPARE(values(lines[1]), QList({55.0, 52.5}));
    QCOMPARE(overview.panel(2).lines.at(0).points.size(), 19);
    QCOMPARE(overview.panel(2).lines.size(), 5);  // each fold has its own losses

    const Curves best(CurveLayout::best_rate, write_folds);
    QCOMPARE(values(best.panel(0).lines.at(0)), QList({63.0, 52.5}));
  }

  void runningFoldLeadsTheLossesAndWaitsToJoinTheScore() {
    const Curves curves(CurveLayout::overview, write_folds);
    StageCurves stage{1, curves.session.snapshot()->runs.at(0).plan, model, 0, "tuned", {}, {"high-1"}};
    load_trials(curves.session.workspace(), stage, /*with_updates=*/true);
    const CurveFigure live({stage}, {});
    const FigureLine& f1 = live.figure.panels.at(1).lines.at(0);
    QCOMPARE(f1.label, "lr 1e-3, running");
    QCOMPARE(values(f1), QList({40.0, 90.0}));
    QCOMPARE(live.figure.panels.at(2).lines.at(0).label, "lr 1e-3, fold 2, running");
  }

  void oneRateHasOneNameWhetherOrNotItWasSwept() {
    const TrialSetting swept = TrialSetting::of({.label = "lr 1e-04", .settings = {.lr = 1e-4}});
    QCOMPARE(swept.name, TrialSetting::of({.settings = {.lr = 1e-4}}).name);
    QCOMPARE(TrialSetting::of({.label = "epochs 2, lr 1e-04", .settings = {.lr = 1e-4}}).name, "lr 1e-4, epochs 2");
  }

  void stackedPanelsShareTheirXRange() {
    ChartView chart;
    const FigureLine early{.points = {{0, 1}, {10, 2}}};
    const FigureLine late{.points = {{0, 1}, {10, 2}, {40, 2}}};
    chart.resize(600, 500);
    chart.set_figure(
        std::make_shared<Figure>(std::vector<FigurePanel>{{.lines = {early}}, {.row = 1, .lines = {late}}}));
    chart.show();
    QCOMPARE(chart.position_of({0, 0, 1}).x(), chart.position_of({1, 0, 1}).x());
  }

  void csvHoldsEveryPointOfTheTickedPanels() {
    const Curves curves(CurveLayout::overview);
    curves.click("export");
    auto& parts = curves.find<QListWidget>("parts");
    for (int part = 1; part < parts.count(); ++part) parts.item(part)->setCheckState(Qt::Unchecked);
    curves.find<QComboBox>("format").setCurrentText("CSV with every point");
    curves.find<PlotDialog>().save(curves.folder / "f.csv");
    QSettings().clear();

    const Table table = parse_table(read_file(curves.folder / "f.csv"), "f.csv", {{"curve"}});
    QCOMPARE(table.rows.size(), 3 + 3 + 2);
    QCOMPARE(table.rows.at(0).cells.back(), "step 0");
    QCOMPARE(table.rows.at(2).cells,
             Names({"a · val", model, "Step", "20", "EM", "30.5", "0.7071067812", "2", "selected"}));
  }

  void seedsOfNearlyEqualLengthShareTheirPoints() {
    std::vector<Trace> seeds{{.samples = {{0, 50}, {27, 52}, {136, 60}}, .selected = {{136}}},
                             {.samples = {{0, 50}, {28, 56}, {140, 70}}}};
    align_evaluations(seeds);
    const FigureLine line = mean_line(seeds);
    QCOMPARE(line.points.size(), 3);
    QVERIFY(line.points[1].x == 28 && line.points[1].y == 54);
    QVERIFY(line.points[2].x == 140 && line.points[2].y == 65 && line.points[2].count == 2);
    QCOMPARE(line.marks.back().point, 2);

    // As with two batch sizes.
    seeds = {{.samples = {{0, 50}, {70, 60}}}, {.samples = {{0, 50}, {140, 70}}}};
    align_evaluations(seeds);
    QCOMPARE(seeds[0].samples[1].x, 70);
  }

  void thinningKeepsTheEndsAndEverySpike() {
    for (int seed = 0; seed < 20; ++seed) {
      Random random(seed, "points");
      std::vector<FigurePoint> points;
      for (double x = 0; points.size() < 3000;) points.push_back({x += 1 + random.uniform() * seed, random.uniform()});
      for (std::size_t i = 1 + random.below(99); i < points.size(); i += 500) points[i].y = i % 2 == 0 ? 9 : -9;
      const std::vector<FigurePoint> kept = thinned(points, 50);
      const auto spike = [](const FigurePoint& point) { return std::abs(point.y) == 9; };
      QVERIFY(kept.size() <= 102 && std::ranges::is_sorted(kept, {}, &FigurePoint::x));
      QVERIFY(kept.front().x == points.front().x && kept.back().x == points.back().x);
      QCOMPARE(std::ranges::count_if(kept, spike), std::ranges::count_if(points, spike));
    }
  }

  void emptyViewSaysWhatToDo() {
    const Shown<CurvesView> empty;
    QVERIFY(!empty.find<QPushButton>("export").isEnabled());
    QVERIFY(std::ranges::any_of(empty.view.findChildren<QPushButton*>(), [](const QPushButton* button) {
      return button->isVisible() && button->text() == "Go to Launch";
    }));
  }
};

OUTSPAN_TEST(CurvesTest);
#include "curves_test.moc"
