#include "core/base/process.h"

#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class ProcessTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void statusAndBothStreamsComeBack() {
    const ProcessResult result =
        run_process({"sh", "-c", R"(cat; printf %s "$0"; echo fault >&2; exit 7)", "$HOME; *"});
    QCOMPARE(result.status, 7);
    QCOMPARE(result.out, "$HOME; *");
    QCOMPARE(result.err, "fault\n");
  }

  void missingProgramIsNamed() {
    const TempDir dir;
    const std::string program = dir / "absent";
    VERIFY_CONTAINS(error_of([&] { run_process({program}); }), "absent does not start (No such file");
    VERIFY_CONTAINS(error_of([&] { ChildProcesses().start({program}); }), "absent does not start");
    VERIFY_CONTAINS(error_of([&] { start_detached({program}, dir / "log"); }), "absent does not start");
  }

  void childrenAreAskedToStopAndWaitedFor() {
    const TempDir dir;
    {
      ChildProcesses children;
      children.start({"sh", "-c",
                      R"(trap 'touch "$0/saved"; exit' TERM; touch "$0/ready"; while sleep 0.05; do :; done)",
                      dir.path()});
      QTRY_VERIFY_WITH_TIMEOUT(fs::exists(dir / "ready"), 60000);
    }
    QVERIFY(fs::exists(dir / "saved"));
  }

  void detachedProgramHasItsOwnSessionAndAddsToTheLog() {
    const TempDir dir;
    const Path log = dir.write("log", "earlier\n");
    // The sixth field is the session, which bears its leader's process id.
    start_detached({"/bin/sh", "-c", R"sh([ "$(cut -d' ' -f6 /proc/$$/stat)" = $$ ] && echo leader >&2)sh"}, log);
    QTRY_COMPARE_WITH_TIMEOUT(read_file(log), "earlier\nleader\n", 60000);
  }
};

OUTSPAN_TEST(ProcessTest);
#include "process_test.moc"
