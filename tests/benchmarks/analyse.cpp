// Times opening, filtering and analysing 100,000 questions × 10 models: analyse_benchmark FOLDER.
// The first run makes the workspace in FOLDER; later runs measure.

#include <QApplication>
#include <iostream>

#include "core/base/clock.h"
#include "tests/benchmarks/big_workspace.h"
#include "tests/benchmarks/peak_memory.h"
#include "ui/analyse/analyse_view.h"
#include "ui/comparison/compared.h"

using namespace outspan;

namespace {

void report(const std::string& what, const Stopwatch& watch) {
  std::cout << strf("{:7.0f} ms  {}\n", 1000 * watch.seconds(), what);
}

void settle(const Session& session) {
  while (session.busy()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  if (argc != 2) {
    std::cerr << "Usage: analyse_benchmark FOLDER\n";
    return 2;
  }
  if (!Workspace::exists(argv[1])) {
    test::write_big_workspace(argv[1]);
    std::cout << "Made the workspace; run again to measure.\n";
    return 0;
  }

  const Stopwatch opening;
  Session session(Workspace::open(argv[1]));
  Compared compared(session);
  settle(session);
  report(strf("open {} questions, {} models", compared.comparison().size(), compared.comparison().model_count()),
         opening);

  compared.show_models({0, 1, 2, 3, 4, 5, 6, 7});
  for (const char* filter : {"m1.correct and not m0.correct and passage.length > 2000", "disagree and any.too_long",
                             "m0.answer = \"abc\"", "answer = \"abc\"", "all.length > 1", "\"qzx\"", "\"CAFÉ\""}) {
    const Stopwatch filtering;
    compared.set_filter(filter);
    report(strf("filter {} ({} pass)", filter, compared.rows().size()), filtering);
  }
  compared.set_filter("");

  AnalyseView view(compared);
  for (const char* name : {"Overview", "Errors", "Slices", "Weak spots", "Ensemble", "Trust", "Suspects"}) {
    const Stopwatch plotting;
    view.show_page(name);
    view.show();
    settle(session);
    report(strf("plot {} for 8 models", name), plotting);
  }
  std::cout << strf("{:>10}  peak memory\n", test::peak_memory());
}
