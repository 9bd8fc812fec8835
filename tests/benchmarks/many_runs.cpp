// Times the window on a workspace of 1,000 runs and a million points.
// Usage: many_runs_benchmark DIR. The workspace is made in DIR if it is not there yet.

#include <QApplication>
#include <QScrollBar>
#include <QTableView>
#include <QThread>
#include <iostream>

#include "core/base/clock.h"
#include "core/store/runs/monitor.h"
#include "tests/support/made_up_runs.h"
#include "ui/common/theme/theme.h"
#include "ui/shell/main_window.h"

using namespace outspan;

namespace {

constexpr int runs = 1000;
constexpr int updates = 334;  // for each of a run's three seeds

void report(const std::string& what, double seconds) {
  std::cout << strf("{:<44}{:>9.1f} ms\n", what, 1000 * seconds);
}

void wait_until(const std::function<bool()>& condition) {
  for (QCoreApplication::processEvents(); !condition(); QCoreApplication::processEvents()) QThread::msleep(1);
}

// The slowest of twenty, each at another place in any table.
double redraw(QWidget& page) {
  double slowest = 0;
  for (int i = 0; i < 20; ++i) {
    const Stopwatch watch;
    if (auto* table = page.findChild<QTableView*>()) table->verticalScrollBar()->setValue(i * 45);
    page.grab();
    slowest = std::max(slowest, watch.seconds());
  }
  return slowest;
}

void time_window(const Path& folder) {
  const Stopwatch opening;
  MainWindow window(Workspace::open(folder), /*remember=*/false);
  Session& session = window.session();
  window.show();
  wait_until([&] { return session.loaded(); });
  window.grab();
  report("Open, until Results is drawn", opening.seconds());

  for (const View view : {View::results, View::queue, View::curves}) {
    const Stopwatch showing;
    QWidget& page = window.show_view(view);
    wait_until([&] { return !session.busy(); });
    report(strf("{}: until all of it is loaded", name_of(view)), showing.seconds());
    report(strf("{}: redraw", name_of(view)), redraw(page));
    wait_until([&] { return !window.busy(); });
  }
  window.show_view(View::results);
  const Stopwatch renewing;
  Q_EMIT session.runs_changed();
  Q_EMIT session.results_changed();
  window.grab();
  report("Renew and redraw when a result arrives", renewing.seconds());
}

}  // namespace

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  apply_theme(Theme::light);
  if (argc != 2) {
    std::cerr << "Name a folder for the workspace.\n";
    return 2;
  }
  const Path folder = argv[1];
  if (!Workspace::exists(folder)) {
    for (int run = 1; run <= runs; ++run) test::write_made_up_study(folder, run, {strf("study {}", run)}, updates);
  }
  if (!fs::exists(folder / "outspan.db")) {
    const Stopwatch indexing;
    Monitor(Workspace::open(folder)).refresh();
    report("Build the index from nothing", indexing.seconds());
  }
  time_window(folder);

  Monitor monitor(Workspace::open(folder));
  monitor.refresh();
  const Stopwatch polling;
  monitor.refresh();
  report("Look for changes, in the background", polling.seconds());
}
