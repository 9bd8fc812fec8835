// Times Curves in the workspace of 1,000 runs and a million points that many_runs_benchmark makes.
// Usage: curves_benchmark DIR

#include <QtWidgets>
#include <iostream>

#include "core/base/clock.h"
#include "core/base/random.h"
#include "ui/charts/chart_view.h"
#include "ui/curves/curves_view.h"
#include "ui/curves/stage_picker.h"

using namespace outspan;

namespace {

void report(const std::string& what, const std::function<void()>& action) {
  std::vector<double> times;
  for (int i = 0; i < 5; ++i) {
    const Stopwatch watch;
    action();
    times.push_back(1000 * watch.seconds());
  }
  std::ranges::sort(times);
  std::cout << strf("{:<52}median {:4.0f} ms, slowest {:4.0f} ms\n", what, times[2], times[4]);
}

// Noise is the hardest thing to draw, since every column of pixels is a long stroke.
std::shared_ptr<const Figure> million_noisy_points() {
  auto figure = std::make_shared<Figure>();
  Random random(1, "losses");
  for (int panel = 0; panel < 4; ++panel) {
    figure->panels.push_back({panel / 2, "Training", "Step", "QA loss"});
    for (int model = 0; model < 5; ++model) {
      FigureLine& line = figure->panels.back().lines.emplace_back(QString::number(model), Stroke{model});
      for (double step = 1; line.points.size() < 50'000; ++step)
        line.points.push_back({step, random.uniform() + 3 / std::sqrt(step)});
    }
  }
  return figure;
}

}  // namespace

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  if (argc != 2 || !Workspace::exists(argv[1])) {
    std::cerr << "Name the folder that many_runs_benchmark made.\n";
    return 2;
  }
  Session session(Workspace::open(argv[1]));
  CurvesView view(session);
  const auto settle = [&] {
    while (session.busy()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
  };
  view.resize(1920, 1000);
  view.show();
  settle();
  const auto* runs = view.findChild<QTreeWidget*>();
  for (std::size_t i = 0; i < std::min<std::size_t>(StagePicker::most_stages, runs->topLevelItemCount()); ++i)
    runs->topLevelItem(static_cast<int>(i))->setCheckState(0, Qt::Checked);

  auto* layout = view.findChild<QComboBox*>("layout");
  auto* chart = view.findChild<ChartView*>();
  const auto redraw = [chart](const std::shared_ptr<const Figure>& figure) {
    chart->set_figure(figure);
    chart->viewport()->repaint();
  };
  for (int index = 0; index < layout->count(); ++index) {
    layout->setCurrentIndex(index);
    settle();
    const std::string name = layout->currentText().toStdString();
    const auto copy = std::make_shared<const Figure>(chart->figure());
    report(name + ": redraw", [&] { redraw(copy); });
    report(name + ": read again and redraw", [&] {
      Q_EMIT session.curves_changed();
      settle();
    });
  }
  const std::shared_ptr<const Figure> figure = million_noisy_points();
  report("Redraw a million points in one figure", [&] { redraw(figure); });
}
