#include "tests/support/test.h"
#include "tests/support/tiny_model.h"
#include "tests/ui/shown.h"
#include "ui/data/data_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences.h"

using namespace outspan;
using namespace outspan::test;

class FirstStartTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sampleSaysWhatItIsAndLeadsOn() {
    MainWindow window(sample_workspace(), /*remember=*/false);
    window.show();
    const auto settle = [&] { wait_until([&] { return !window.busy(); }, "the window"); };
    visible<QPushButton>(window, "Read how to run a first study").click();
    auto& page = visible<QTextBrowser>(window);
    QVERIFY(page.toPlainText().startsWith("A first study"));
    visible<QPushButton>(window, "Glossary").click();
    QVERIFY(page.toPlainText().startsWith("Glossary"));
    page.window()->close();

    visible<QPushButton>(window, "Open your own data").click();
    settle();
    QVERIFY(!window.findChild<QWidget*>("welcome")->isVisible());
    QCOMPARE(visible<QTableWidget>(window).rowCount(), 8);
    dynamic_cast<DataView&>(window.show_view(View::data)).open({tiny_questions()});
    settle();
    QCOMPARE(visible<QTableWidget>(window).rowCount(), 1);

    window.show_view(View::results);
    visible<QPushButton>(window, "Hide this").click();
    settle();
    QVERIFY(!MainWindow(sample_workspace(), /*remember=*/false).findChild<QWidget*>("welcome"));
  }
};

OUTSPAN_TEST(FirstStartTest);
#include "first_start_test.moc"
