#include "core/experiment/fallback.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"
#include "tests/ui/shown.h"
#include "ui/launch/device_line.h"
#include "ui/shell/doctor_dialog.h"
#include "ui/shell/fallback_offer.h"
#include "ui/shell/main_window.h"

using namespace outspan;
using namespace outspan::test;

class DoctorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void helpOpensTheReportAndCopyCopiesIt() {
    const TempDir folder;
    MainWindow window(Workspace::create(folder / "workspace"), /*remember=*/false);
    window.show();
    for (QAction* action : window.findChildren<QAction*>()) {
      if (action->text() == "&Check this machine…") action->trigger();
    }
    auto& dialog = visible<DoctorDialog>(window);
    const auto& report = visible<QPlainTextEdit>(dialog);
    wait_until([&] { return report.toPlainText().contains("ok     device"); }, "the first check");
    visible<QPushButton>(dialog, "Copy").click();
    VERIFY_CONTAINS(QGuiApplication::clipboard()->text().toStdString(), "Build    Outspan ");
    visible<QPushButton>(dialog, "Close").click();
    wait_until([&] { return !window.findChild<DoctorDialog*>(); }, "the dialog to go");
  }

  void checkIsOfferedOnceForARunThatFallsBack() {
    int checks = 0;
    FallbackOffer offer([&] { ++checks; });
    const auto offered_for = [&](RunId id, RunState state, std::string_view mark) {
      Run run{.id = id, .name = "study", .state = state};
      run.steps = {{.device = strf("CPU, 2 threads, fp32{}", mark)}};
      offer.show_runs({{run}});
      return offer.isVisible();
    };
    QVERIFY(!offered_for(1, RunState::done, fallback_mark));
    QVERIFY(!offered_for(2, RunState::running, ""));
    QVERIFY(offered_for(3, RunState::running, fallback_mark));
    visible<QPushButton>(offer, "Find out why…").click();
    QCOMPARE(checks, 1);
    QVERIFY(!offered_for(3, RunState::running, fallback_mark));
  }

  void launchTellsTheDeviceItsMemoryAndWhetherTheModelFits() {
    DeviceLine line;
    line.show();
    const auto answer = [&](const std::string& device, const char* label) {
      line.ask_about(device, {tiny_model()});
      wait_until([] { return !Background::any_busy(); }, "the answer");
      return visible<QLabel>(line, label).text().toStdString();
    };
    for (const char* part : {"CPU, ", "B free now", " fits: training needs about "}) {
      VERIFY_CONTAINS(answer("cpu", "device facts"), part);
    }
    VERIFY_CONTAINS(answer("cuda:99", "device trouble"), "CUDA device");
  }
};

OUTSPAN_TEST(DoctorTest);
#include "doctor_test.moc"
