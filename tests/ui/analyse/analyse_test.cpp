#include <QAbstractItemModelTester>
#include <QInputDialog>
#include <QListWidget>
#include <QMenu>
#include <QSignalSpy>
#include <QToolButton>

#include "core/store/answers/annotations.h"
#include "core/store/answers/imports.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"
#include "ui/analyse/analyse_view.h"
#include "ui/analyse/sheet_view.h"
#include "ui/comparison/compared.h"

using namespace outspan;
using namespace outspan::test;

namespace {

using Page = AnalyseView::Page;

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
  void turn_to(Page page) {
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
    for (const Page page : {Page::overview, Page::errors, Page::slices}) {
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
    window.turn_to(Page::slices);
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

  void tickingModelsScoresTheirVote() {
    AnalyseWindow window;
    window.turn_to(Page::ensemble);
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
    window.turn_to(Page::slices);
    VERIFY_CONTAINS(window.text("lower"), "mills,only 4,25.00,3");
    window.turn_to(Page::ensemble);
    VERIFY_CONTAINS(window.text("upper"), "Clear majority,66.67");
  }
};

OUTSPAN_TEST(AnalyseTest);
#include "analyse_test.moc"
