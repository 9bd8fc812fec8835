#include <QAbstractItemModelTester>
#include <QInputDialog>
#include <QListWidget>
#include <QMenu>
#include <QSignalSpy>
#include <QToolButton>

#include "core/store/answers/annotations.h"
#include "core/store/answers/imports.h"
#include "tests/analysis/examples.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"
#include "tests/ui/shown.h"
#include "ui/analyse/analyse_view.h"
#include "ui/analyse/pages.h"
#include "ui/analyse/printable_sheet.h"
#include "ui/analyse/sheet_view.h"
#include "ui/charts/print/plot_dialog.h"
#include "ui/comparison/compared.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// The three models of the examples, imported and on show.
struct AnalyseWindow {
  explicit AnalyseWindow(bool labelled = true) : session(filled(labelled)) {
    view.resize(1200, 700);
    view.show();
    settle();
  }

  Workspace filled(bool labelled) const {
    const Comparison source = three_models();
    PendingImport import{"val", source.datasets()};
    for (const std::size_t model : source.all_models()) {
      PlacedAnswers answers{std::vector<Predictions>(2)};
      for (const Row row : source.all_rows())
        answers.predictions[source.facts(row).dataset].push_back(source.prediction(model, row));
      import.models.push_back({source.model(model).name, answers});
    }
    for (Dataset& dataset : import.datasets) {
      for (Question& question : dataset.questions) question.answers.resize(labelled ? 1 : 0);
    }
    Workspace workspace = Workspace::create(folder.path());
    store_import(workspace, import);
    return workspace;
  }

  void settle() const { QTRY_VERIFY(!session.busy()); }
  void turn_to(const char* page) {
    view.show_page(page);
    settle();
  }
  SheetView& table(const char* name) const { return *view.findChild<SheetView*>(name); }
  std::string text(const char* name) const { return to_csv(sheet_table(table(name).sheet())); }

  void click(const char* name, int row, int column) const {
    SheetView& plot = table(name);
    QTest::mouseClick(plot.viewport(), Qt::LeftButton, {}, plot.visualRect(plot.model()->index(row, column)).center());
    settle();
  }

  TempDir folder;
  Session session;
  Compared compared{session};
  AnalyseView view{compared};
};

}  // namespace

class AnalyseTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void differenceCarriesItsSampleWinsAndInterval() {
    const AnalyseWindow window;
    VERIFY_CONTAINS(window.text("upper"), "MLM-QAlt,6,66.67,'+33.33 (−50.00 to +75.00),");
    const auto& row = window.table("upper").sheet().rows.at(1);
    QCOMPARE(row[3].tint, SheetCell::Tint::neutral);
    VERIFY_CONTAINS(row[3].tip.toStdString(), "6 questions in 2 passages. Wins: 3. Losses: 1.");
    VERIFY_CONTAINS(window.text("upper"), "(1 unanswered)");
    VERIFY_CONTAINS(window.text("lower"), "not right,right,right,2,33.3%,85.00\n");
  }

  void everyCountOpensThatManyQuestions() {
    AnalyseWindow window;
    save_slice(window.session.workspace(), "mine", "A.wrong or A.partial");
    const QAbstractItemModelTester tester(window.table("lower").model());
    int checked = 0;
    for (const char* page : {"Overview", "Errors", "Slices"}) {
      window.turn_to(page);
      for (const char* name : {"upper", "lower"}) {
        for (const SheetCell& cell : window.table(name).sheet().rows | std::views::join) {
          if (!cell.filter) continue;
          const Rows rows = filter_rows(window.compared.comparison(), *cell.filter, window.compared.context());
          bool is_count = false;
          const std::size_t count = QString(cell.text).remove("only ").toUInt(&is_count);
          if (is_count) QCOMPARE(rows.size(), count);
          checked += is_count;
        }
      }
    }
    QVERIFY(checked > 50);
    VERIFY_CONTAINS(window.text("lower"), "mine,only 4,");
  }

  void clickOpensCompareWithinTheFilterAndComingBackRestoresIt() {
    AnalyseWindow window;
    window.compared.set_filter("answer.length = 1 or starred");
    window.settle();
    const QSignalSpy shown(&window.session, &Session::view_requested);
    window.click("upper", 1, 6);
    QCOMPARE(window.compared.rows(), Rows{1});
    QCOMPARE(shown.size(), 1);
    window.view.hide();
    window.view.show();
    window.settle();
    QCOMPARE(window.compared.filter(), "answer.length = 1 or starred");

    SheetView& table = window.table("upper");
    table.setCurrentIndex(table.model()->index(1, 6));
    QTest::keyClick(&table, Qt::Key_Right);
    QTest::keyClick(&table, Qt::Key_Return);
    QCOMPARE(window.compared.rows(), Rows{5});
  }

  void slicesPageFollowsTheSavingOfASliceAndItsUndoing() {
    AnalyseWindow window;
    window.compared.set_filter("A.wrong or A.partial");
    window.turn_to("Slices");
    const auto plotted = [&] { return window.text("lower").find("mine,only 4,") != std::string::npos; };
    for (QToolButton* button : window.view.findChildren<QToolButton*>()) {
      if (button->accessibleName() == "Slices") button->click();
    }
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu);
    menu->close();
    menu->actions().at(1)->trigger();
    window.view.findChild<QInputDialog*>()->setTextValue("mine");
    window.view.findChild<QInputDialog*>()->accept();
    QTRY_VERIFY(plotted());

    window.view.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window.view));
    window.view.setFocus();
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Z, Qt::ControlModifier);
    QTRY_VERIFY(!plotted());
    QVERIFY(saved_slices(window.session.workspace()).empty());
  }

  void tagsAreCountedAndScoredWhateverTheirCase() {
    AnalyseWindow window;
    window.turn_to("Tags");
    QVERIFY(window.table("lower").sheet().rows.empty());
    const auto tag = [&](Row row, const Names& tags) {
      window.compared.set_marks(window.compared.comparison().question(row), {.tags = tags});
    };
    tag(0, {"Names", "it's \"odd\""});
    tag(4, {"names"});
    window.turn_to("Slices");
    window.turn_to("Tags");
    // The first is right for all three models, and the fifth only for the last.
    VERIFY_CONTAINS(window.text("lower"), "\nNames,only 2,50.0,50.0,100.0,");
    VERIFY_CONTAINS(window.text("lower"), "Without a tag,only 4,");
    window.click("lower", 2, 0);
    QCOMPARE(window.compared.rows(), Rows{0});
  }

  void modelWithSeedsGetsARowForTheirMean() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    write_made_up_study(folder.path(), 1);
    Session session(workspace);
    Compared compared(session);
    AnalyseView view(compared);
    view.show();
    QTRY_VERIFY(!session.busy());
    // The seeds get 16, 20 and 24 of the 40 questions right, and the baseline 12.
    VERIFY_CONTAINS(to_csv(sheet_table(visible<SheetView>(view, "upper").sheet())), "3 seeds\",40,50.00,'+20.00");
  }

  void everyPagesPlotsFitAColumnOfAPaper() {
    AnalyseWindow window;
    int printed = 0;
    for (const AnalysePage& page : analyse_pages()) {
      window.turn_to(page.title);
      for (const char* name : {"upper", "lower"}) {
        const Sheet& sheet = window.table(name).sheet();
        if (sheet.rows.empty()) continue;
        const Printer printer(printable_sheet(sheet), {.width_mm = 77, .grey = true});
        QVERIFY2(printer.fits(), qPrintable(sheet.title));
        QVERIFY2(printer.image(1).allGray(), qPrintable(sheet.title));
        ++printed;
      }
    }
    QVERIFY(printed >= 7);
  }

  void exportLeavesOutTheSectionsAndColumnsThatAreUnticked() {
    AnalyseWindow window;
    window.turn_to("Slices");
    const Printable plot = printable_sheet(window.table("lower").sheet());
    std::vector<bool> chosen;
    for (const QString& part : plot.parts) chosen.push_back(part == "Dataset" || part == "Column: baseline");
    QCOMPARE(plot.numbers.back().text(chosen), "\xEF\xBB\xBFSlice,baseline\nDataset,\nmills,54.2\nshort films,50.0\n");

    window.table("lower").parentWidget()->findChild<QToolButton*>("export")->click();
    QVERIFY(dynamic_cast<PlotDialog*>(window.view.findChild<QDialog*>()));
  }

  void tickingModelsScoresTheirVote() {
    AnalyseWindow window;
    window.turn_to("Ensemble");
    VERIFY_CONTAINS(window.text("upper"), "Best member each time,100.00,100.00");
    window.view.findChild<QListWidget*>()->item(1)->setCheckState(Qt::Unchecked);
    window.settle();
    VERIFY_CONTAINS(window.text("upper"), "Majority vote,33.33,52.78");
    window.click("upper", 0, 1);
    QCOMPARE(window.compared.comparison().model(window.compared.shown().back()).name, "vote-A-C");
    QCOMPARE(window.compared.rows(), (Rows{0, 5}));
  }

  void unlabelledSplitShowsAgreementAndNoScores() {
    AnalyseWindow window(/*labelled=*/false);
    QVERIFY(!window.table("upper").isVisible());
    VERIFY_CONTAINS(window.text("lower"), "baseline,,33.3%,16.7%");
    window.turn_to("Slices");
    VERIFY_CONTAINS(window.text("lower"), "mills,only 4,25.00,3");
    window.turn_to("Ensemble");
    VERIFY_CONTAINS(window.text("upper"), "Clear majority,66.67");
  }
};

OUTSPAN_TEST(AnalyseTest);
#include "analyse_test.moc"
