// Times Compare on 100,000 generated questions and 10 models, eight of them shown: compare_benchmark FOLDER.
// The first run makes the workspace in FOLDER and ends, so that making it does not count as memory.

#include <QApplication>
#include <iostream>

#include "core/base/clock.h"
#include "tests/benchmarks/big_workspace.h"
#include "tests/benchmarks/peak_memory.h"
#include "ui/common/theme/theme.h"
#include "ui/compare/compare_view.h"
#include "ui/compare/questions/question_list.h"
#include "ui/comparison/compared.h"

using namespace outspan;

namespace {

// Until the result is painted.
double milliseconds(const std::function<void()>& action) {
  const Stopwatch watch;
  action();
  QCoreApplication::processEvents();
  return 1000 * watch.seconds();
}

void measure(const Path& folder) {
  const Stopwatch opening;
  Session session(Workspace::open(folder));
  Compared compared(session);
  CompareView view(compared);
  view.resize(1920, 1080);
  view.show();
  while (compared.loading()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  compared.show_models({0, 1, 2, 3, 4, 5, 6, 7});
  QCoreApplication::processEvents();
  std::cout << strf("open: {:.2f} s for {} questions and {} models\n", opening.seconds(), compared.comparison().size(),
                    compared.comparison().model_count());

  for (const char* filter : {"m1.correct and not m0.correct and passage.length > 2000", "disagree",
                             "m9.f1 > m2.f1 or any.too_long", "\"qzx\"", "\"CAFÉ\"", ""}) {
    const double taken = milliseconds([&] { compared.set_filter(filter); });
    std::cout << strf("filter: {:.0f} ms, {} pass: {}\n", taken, compared.rows().size(), filter);
  }

  auto* list = view.findChild<QuestionList*>();
  std::vector<double> steps(300);
  for (double& step : steps) step = milliseconds([&] { list->step(1); });
  std::ranges::sort(steps);
  std::cout << strf("next question: median {:.1f} ms, slowest of {} {:.1f} ms\n", steps[steps.size() / 2], steps.size(),
                    steps.back());

  std::cout << strf("peak memory: {}\n", test::peak_memory());
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  if (argc != 2) {
    std::cerr << "Name a folder for the benchmark's workspace.\n";
    return 2;
  }
  apply_theme(Theme::light);
  if (Workspace::exists(argv[1])) {
    measure(argv[1]);
  } else {
    test::write_big_workspace(argv[1]);
    std::cout << "The workspace is made; run this again to measure.\n";
  }
}
