#include "core/store/answers/annotations.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class AnnotationsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void notesAndTagsSurviveAKillWhileTyping() {
    const TempDir folder;
    const Dataset dataset{"d", {{"", "Pears."}}, {{"a", "What?"}}};
    const Path saved = folder / "saved";
    Workspace::create(folder / "workspace");

    // The child types for ever, as a window would, and counts each letter once it has been stored.
    const pid_t child = fork();
    if (child == 0) {
      const Workspace workspace = Workspace::open(folder / "workspace");
      for (std::string note = "x";; note += 'x') {
        save_marks(workspace, dataset.questions[0], {true, {"odd"}, note});
        append_file(saved, "x");
      }
    }
    const bool typed = QTest::qWaitFor([&] { return fs::exists(saved) && fs::file_size(saved) >= 5; }, 60000);
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    QVERIFY(typed);

    const Marks marks = load_marks(Workspace::open(folder / "workspace"), Comparison({dataset})).at(0);
    QVERIFY(marks.starred && marks.tags == Names{"odd"});
    QVERIFY(marks.note.starts_with(read_file(saved)));
  }
};

OUTSPAN_TEST(AnnotationsTest);
#include "annotations_test.moc"
