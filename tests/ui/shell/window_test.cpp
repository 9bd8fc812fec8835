#include <QAbstractItemModelTester>
#include <QAction>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QScopeGuard>
#include <QSignalSpy>
#include <QTabBar>
#include <QTableView>
#include <clocale>

#include "core/base/install.h"
#include "core/store/answers/imports.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/disk.h"
#include "core/store/runs/queue.h"
#include "tests/support/hardships.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"
#include "ui/common/text.h"
#include "ui/queue/queue_models.h"
#include "ui/results/results_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences.h"

using namespace outspan;
using namespace outspan::test;

#define WAIT_UNTIL(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 120'000)

namespace {

// Enough that a run is still training when a test comes to it.
constexpr int endless = 1'000'000;

// A shown window, and what a user reads and does in it.
class Sitting : public MainWindow {
 public:
  explicit Sitting(const Path& folder, bool remember = false) : MainWindow(Workspace::create(folder), remember) {
    show();
  }

  QTableView& table(View view) { return *show_view(view).findChild<QTableView*>(view == View::queue ? "runs" : ""); }
  QString cell(View view, int row, int column) { return table(view).model()->index(row, column).data().toString(); }
  QString state(int row = 0) { return cell(View::queue, row, JobModel::state); }
  QAction& action(View view, const QString& name) { return *show_view(view).findChild<QAction*>(name); }
  void launch(int steps) { session().launch({tiny_study(steps), "/"}); }

  bool says(const QString& text) const {
    return std::ranges::any_of(findChildren<QLabel*>(),
                               [&](QLabel* label) { return label->isVisible() && label->text().contains(text); });
  }

  std::int64_t updates(RunId id = 1) const {
    const Run* run = session().snapshot()->find(id);
    return run ? std::ssize(updates_of(session().workspace(), run->plan->trials.at(0).log)) : 0;
  }
};

// The workers that were started on this test's workspace. They are detached, so only /proc knows them.
std::vector<pid_t> workers_on(const Path& workspace) {
  const std::string wanted =
      outspan_program().string() + strf("{0}work{0}--workspace{0}{1}{0}", '\0', workspace.string());
  std::vector<pid_t> workers;
  for (const auto& process : fs::directory_iterator("/proc")) {
    std::string words;
    if (error_of([&] { words = read_file(process.path() / "cmdline"); }).empty() && words.starts_with(wanted)) {
      workers.push_back(std::stoi(process.path().filename()));
    }
  }
  return workers;
}

// No worker outlives it, whatever became of the test.
struct WorkFolder : TempDir {
  ~WorkFolder() { kill_workers(); }
  void kill_workers() const {
    for (const pid_t worker : workers_on(path())) ::kill(worker, SIGKILL);
  }
};

Outcome run_studio(const QStringList& arguments) {
  QProcess studio;
  studio.start(qs(outspan_program().string()) + "-studio", arguments);
  studio.waitForFinished(-1);
  return {studio.exitStatus() == QProcess::NormalExit ? studio.exitCode() : -1, "",
          studio.readAllStandardError().toStdString()};
}

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() { QCoreApplication::setOrganizationName("outspan"); }

  void launchedRunEndsInTheResultsOfBothWindows() {
    const WorkFolder folder;
    Sitting window(folder.path());
    Sitting other(folder.path());
    WAIT_UNTIL(window.says("No results yet"));
    const QAbstractItemModelTester runs(window.table(View::queue).model());
    const QAbstractItemModelTester results(other.table(View::results).model());
    window.launch(4);
    WAIT_UNTIL(window.state() == "Done");
    WAIT_UNTIL(window.findChild<QPlainTextEdit*>()->toPlainText().endsWith("Done."));
    WAIT_UNTIL(other.cell(View::results, 1, 0) == "tuned §");
    WAIT_UNTIL(workers_on(folder.path()).empty());
  }

  void runGoesOnWhileTheWindowIsClosed() {
    const WorkFolder folder;
    std::int64_t seen = 0;
    {
      Sitting window(folder.path());
      window.launch(endless);
      WAIT_UNTIL(window.updates() > 0);
      seen = window.updates();
    }
    Sitting window(folder.path());
    WAIT_UNTIL(window.state() == "Running" && window.updates() > seen + 50);
    QVERIFY(!window.cell(View::queue, 0, JobModel::speed).isEmpty());
    QVERIFY(window.cell(View::queue, 0, JobModel::time).endsWith("left"));
    QVERIFY(!window.action(View::queue, "delete").isEnabled());
  }

  void stopLetsTheNextRunStartAndResumeRepeatsNoUpdate() {
    const WorkFolder folder;
    Sitting window(folder.path());
    window.launch(endless);
    window.launch(4);
    WAIT_UNTIL(window.updates() > 0 && window.state(1) == "Queued" && !window.busy());
    window.session().show_in_queue(1);
    window.action(View::queue, "stop").trigger();
    WAIT_UNTIL(window.state(0) == "Done" && window.state(1) == "Stopped");

    const std::int64_t stopped_at = window.updates();
    window.action(View::queue, "resume").trigger();
    WAIT_UNTIL(window.state() == "Running" && window.updates() > stopped_at);
    std::vector<std::int64_t> starts;
    for (const Event& event :
         read_events(folder / "steps" / window.session().snapshot()->find(1)->plan->trials[0].log).events) {
      if (const auto* started = std::get_if<Started>(&event)) starts.push_back(started->update);
    }
    QCOMPARE(starts, (std::vector<std::int64_t>{0, stopped_at}));
  }

  void killedWorkerNeverShowsAsRunningAndCanBeRetried() {
    const WorkFolder folder;
    Sitting window(folder.path());
    window.launch(endless);
    WAIT_UNTIL(window.updates() > 0);
    folder.kill_workers();
    WAIT_UNTIL(window.state() == "Failed");
    QVERIFY(window.says("Retry goes on from the last checkpoint"));
    QCOMPARE(window.action(View::queue, "resume").text(), "Retry");
    window.action(View::queue, "resume").trigger();
    WAIT_UNTIL(window.state() == "Running");
  }

  void queueThatLostItsWorkerGetsANewOne() {
    const WorkFolder folder;
    const Workspace workspace = Workspace::create(folder.path());
    queue_run(workspace, add_run(workspace, {tiny_study(4), "/"}, {}));
    Sitting window(folder.path());
    WAIT_UNTIL(window.state() == "Done");
  }

  void queueOpensOnTheStepThatRuns() {
    const WorkFolder folder;
    Json study = tiny_study(endless, resource("sample/oodomain_train"));
    study["models"][1]["stages"][0]["select"] = "cross-validation";
    Sitting window(folder.path());
    window.session().launch({study, "/"});
    WAIT_UNTIL(window.updates() > 0);

    Sitting later(folder.path());
    const QTableView& steps = *later.show_view(View::queue).findChild<QTableView*>("steps");
    WAIT_UNTIL(steps.model()->rowCount() > 0);
    const QModelIndex running =
        steps.model()->match(steps.model()->index(0, JobModel::state), Qt::DisplayRole, "Running").value(0);
    QTRY_VERIFY(steps.viewport()->rect().intersects(steps.visualRect(running)));
    QVERIFY(steps.verticalScrollBar()->value() > 0);
  }

  void longLogGrowsWithoutMovingItsReader() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    std::string lines;
    for (int line = 0; line < 3000; ++line) lines += strf("{:50}\n", line);
    const Path file = folder.write("runs/1/log", lines);
    Sitting window(folder.path());
    const QPlainTextEdit& log = *window.show_view(View::queue).findChild<QPlainTextEdit*>();
    WAIT_UNTIL(log.toPlainText().endsWith("2999"));
    log.verticalScrollBar()->setValue(100);
    const QString before = log.toPlainText();

    const std::string news = std::string(80, 'x') + "\nDone.";
    append_file(file, news + "\n");
    Q_EMIT window.session().runs_changed();
    WAIT_UNTIL(log.toPlainText().endsWith("Done."));
    QCOMPARE(log.verticalScrollBar()->value(), 100);
    QVERIFY(log.toPlainText() == before + "\n" + qs(news));
  }

  void launchThatCannotBePlannedSaysWhy() {
    const WorkFolder folder;
    Sitting window(folder.path());
    window.session().launch({tiny_study(4, folder / "<b>absent.json"), "/"});
    WAIT_UNTIL(window.says("<b>absent.json does not exist"));
  }

  void resultsShowDifferencesAndTheEnsembleReport() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    Sitting window(folder.path());
    constexpr int em_difference = 9;
    WAIT_UNTIL(window.cell(View::results, 1, em_difference) == "+20.00");
    QCOMPARE(window.cell(View::results, 0, em_difference), "reference");
    window.table(View::results).selectRow(2);
    WAIT_UNTIL(window.says("EM 50.00 ± 10.00") && window.says("80.0% of questions"));
    window.action(View::results, "reference").trigger();
    WAIT_UNTIL(window.cell(View::results, 0, em_difference) == "-20.00");
    window.table(View::results).sortByColumn(1, Qt::DescendingOrder);
    Q_EMIT window.session().results_changed();
    QCOMPARE(window.cell(View::results, 2, 0), "baseline");

    for (const char* name : {"t.md", "t.csv", "upper.CSV", "t.tex"}) {
      static_cast<ResultsView&>(window.show_view(View::results)).export_table(folder / name);
      WAIT_UNTIL(!window.busy());
      VERIFY_CONTAINS(read_file(folder / name), "20.00");
    }
    QCOMPARE(read_file(folder / "upper.CSV"), read_file(folder / "t.csv"));
  }

  void marksFollowThePlanWhicheverModelIsAskedForFirst() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    Session session(Workspace::open(folder.path()));
    WAIT_UNTIL(!session.busy());
    QCOMPARE(session.marks().of("vote").letter(), "C");
    QCOMPARE(Session(session.workspace()).marks().of("tuned").letter(), "B");
  }

  void modelHasOneNameAndLetterInResultsAndCompare() {
    const TempDir folder;
    for (const int run : {1, 2}) write_made_up_study(folder.path(), run);
    Sitting window(folder.path());
    WAIT_UNTIL(window.cell(View::results, 0, 0) == "baseline (run 2)");
    Session& session = window.session();
    const Catalogue catalogue = list_models(session.workspace(), *session.snapshot());
    QCOMPARE(catalogue.find_result(2, "baseline")->name, "baseline (run 2)");
    for (const ModelScores& row : session.report()->rows) {
      QCOMPARE(session.mark(row.run, row.model).letter(), qs(row.letter));
      QCOMPARE(session.marks().of(catalogue.find_model(row.answers.front().id)->name).letter(), qs(row.letter));
    }
    QCOMPARE(session.mark(2, "tuned").letter(), "E");
  }

  void chosenModelShowsItsCardAndTwoShowWhatDiffers() {
    const TempDir folder;
    const Path file = folder.write("study.json", tiny_study(4).dump());
    QCOMPARE(run_outspan({"run", file, "--workspace", folder / "w"}).status, 0);
    Sitting window(folder / "w");
    WAIT_UNTIL(window.says(qs(tiny_model())));
    window.table(View::results).selectRow(1);
    WAIT_UNTIL(window.says("lr 0.001, update 4") && window.says("val/questions"));
    QVERIFY(window.says("Scored on its own training data") && window.says("(only tuned was fine-tuned)"));
    window.table(View::results).selectAll();
    WAIT_UNTIL(window.says("What differs between baseline and tuned") && !window.says(qs(tiny_model())));
    for (const View view : {View::compare, View::analyse}) {
      window.show_view(view);
      WAIT_UNTIL(window.says("baseline (untuned); against tuned."));
    }
  }

  void importedModelHasARowThatOpensInCompare() {
    const TempDir folder;
    write_made_up_study(folder / "w", 1);
    for (const int which : {0, 1}) write_squad(folder / strf("data/{}.json", which), made_up_dataset(which));
    const Path answers = folder.write("theirs.json", R"({"a0": "gold"})");
    const Names ids = store_import(Workspace::open(folder / "w"), prepare_import({answers}, {folder / "data"}));
    Sitting window(folder / "w");
    WAIT_UNTIL(window.cell(View::results, 3, 0) == "theirs §");
    QCOMPARE(window.cell(View::results, 3, 1), "10.00§");
    window.table(View::results).selectRow(3);
    WAIT_UNTIL(window.says("It answered only 1 of the 10 questions of a."));
    QVERIFY(!window.action(View::results, "delete").isEnabled());
    Q_EMIT window.table(View::results).activated({});
    WAIT_UNTIL(window.session().workspace().setting("compare.models") == ids.front());
  }

  void runsTimeIsHowLongItWasWorkedOn() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1, {"study"}, /*updates=*/160);
    folder.write("runs/1/log",
                 "2025-01-10 09:00:00  Running study\n2025-01-10 09:00:10  [1/2] Killed during this\n"
                 "2025-01-10 10:00:00  Running study\n2025-01-10 10:00:20  Stopped.\n"
                 "2025-01-10 23:59:58  Job 7: Train\n2025-01-11 00:00:10  Done.\n");
    Sitting window(folder.path());
    WAIT_UNTIL(window.state() == "Done" && !window.busy());
    QCOMPARE(window.cell(View::queue, 0, JobModel::time), "42 s");
  }

  void sizeOnDiskFollowsARunThatStops() {
    const WorkFolder folder;
    Sitting window(folder.path());
    window.launch(endless);
    WAIT_UNTIL(window.updates() > 0 && window.says("on disk"));
    write_file(folder / "runs/1/checkpoint", std::string(50'000'000, 'x'));
    window.action(View::queue, "stop").trigger();
    WAIT_UNTIL(window.state() == "Stopped" && !window.busy());
    const DiskUse use = disk_use(window.session().workspace(), *window.session().snapshot(), {1});
    QVERIFY(use.total > 50'000'000 && window.says(qs(size_text(use.total) + " on disk")));
  }

  void runsAreRenamedArchivedAndDeleted() {
    const TempDir folder;
    for (const int run : {1, 2}) write_made_up_study(folder.path(), run);
    Sitting window(folder.path());
    const auto rows = [&] { return window.table(View::results).model()->rowCount(); };
    WAIT_UNTIL(rows() == 6 && window.says("on disk"));
    window.action(View::results, "rename").trigger();
    window.findChild<QInputDialog*>()->setTextValue(" <i>né</i> ");
    window.findChild<QInputDialog*>()->accept();
    WAIT_UNTIL(window.cell(View::queue, 0, JobModel::name) == "2  <i>né</i>");
    window.action(View::results, "archive").trigger();
    WAIT_UNTIL(rows() == 3);
    window.action(View::results, "delete").trigger();
    WAIT_UNTIL(window.findChild<QMessageBox*>());
    for (QAbstractButton* button : window.findChild<QMessageBox*>()->buttons()) {
      if (button->text() == "Delete") button->click();
    }
    WAIT_UNTIL(rows() == 0);
    QVERIFY(!fs::exists(folder / "runs/1") && fs::exists(folder / "runs/2"));
  }

  void readOnlyWorkspaceCanBeViewedButNotChanged() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const ReadOnly guard(folder.path());
    Sitting window(folder.path());
    WAIT_UNTIL(window.cell(View::results, 1, 9) == "+20.00" && !window.busy());
    QVERIFY(window.windowTitle().contains("read-only") && !window.says("read-only"));
    QVERIFY(!window.action(View::results, "rename").isEnabled());
    window.launch(4);
    WAIT_UNTIL(window.says("is read-only; copy it"));
  }

  void decimalCommaLocaleChangesNoNumber() {
    const WorkFolder folder;
    const TempDir locales;
    if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", qs((locales / "de_DE").string())}) != 0) {
      QSKIP("This needs localedef and the sources of the locales.");
    }
    const auto restore = qScopeGuard([before = std::string(std::setlocale(LC_NUMERIC, nullptr)), qt = QLocale()] {
      qunsetenv("LOCPATH");
      qunsetenv("LC_NUMERIC");
      std::setlocale(LC_NUMERIC, before.c_str());
      QLocale::setDefault(qt);
    });
    const TempDir plain;
    const Path file = plain.write("study.json", tiny_study(40).dump());
    QCOMPARE(run_outspan({"run", file, "--workspace", plain / "workspace"}).status, 0);
    qputenv("LOCPATH", locales.path().c_str());
    qputenv("LC_NUMERIC", "de_DE");
    QLocale::setDefault(QLocale::German);
    QVERIFY(std::setlocale(LC_NUMERIC, "de_DE"));

    Sitting window(folder.path());
    window.session().launch(open_experiment(file));
    WAIT_UNTIL(window.state() == "Done");
    const double f1 = run_outspan({"results", "--workspace", plain / "workspace", "--json"}).json()[1]["f1"];
    QCOMPARE(window.cell(View::results, 1, 2), qs(strf("{:.2f}§", f1)));
  }

  void windowComesBackAsItWasLeft() {
    const TempDir folder;
    {
      Sitting window(folder / "first", /*remember=*/true);
      window.change_workspace([&] { return open_or_start_workspace(folder / "second"); });
      WAIT_UNTIL(window.windowTitle().startsWith("second"));
      window.change_workspace([&] { return open_or_start_workspace(folder.path()); });
      WAIT_UNTIL(window.says("is not a workspace"));
      window.show_view(View::queue);
      window.close();
    }
    QCOMPARE(recent_workspaces(), (std::vector{folder / "second", folder / "first"}));
    const Sitting window(folder / "second", /*remember=*/true);
    QCOMPARE(window.findChild<QTabBar*>()->currentIndex(), static_cast<int>(View::queue));
  }

  void everyViewHasAScreenshotOfTheAskedSize() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    const QString workspace = qs(folder.path().string());
    for (const QString& view : qs_list(names_of(View{}))) {
      const QString file = workspace + "/" + view + ".png";
      const Outcome outcome = run_studio({workspace, "--view", view, "--screenshot", file, "--size", "1366x768"});
      QVERIFY2(outcome.status == 0, outcome.err.c_str());
      QCOMPARE(QImage(file).size(), QSize(1366, 768));
    }
    const Outcome refusal = run_studio({workspace, "--view", "analyze", "--screenshot", workspace + "/no.png"});
    QCOMPARE(refusal.status, 2);
    VERIFY_CONTAINS(refusal.err, "did you mean 'analyse'?");
  }
};

OUTSPAN_TEST(WindowTest);
#include "window_test.moc"
