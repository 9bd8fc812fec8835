#include "ui/charts/print/printable_figure.h"

#include <map>

#include "ui/charts/figure_scene.h"

namespace outspan {
namespace {

Figure chosen_panels(const Figure& figure, const std::vector<bool>& chosen) {
  Figure part{.log_x = figure.log_x};
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    if (chosen[panel]) part.panels.push_back(figure.panels[panel]);
  }
  return part;
}

// Styles are dealt over the whole figure, so that a line looks the same whichever panels are exported.
std::map<QString, int> style_numbers(const Figure& figure) {
  std::map<QString, int> numbers;
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      if (line.role == LineRole::main) numbers.emplace(line.name, static_cast<int>(numbers.size()));
    }
  }
  return numbers;
}

void tell_lines_apart(Figure& figure, const std::map<QString, int>& numbers) {
  for (FigurePanel& panel : figure.panels) {
    for (FigureLine& line : panel.lines) {
      if (line.role == LineRole::main) line.stroke.dash = line.stroke.symbol = numbers.at(line.name);
    }
  }
}

// The scene points into its figure.
struct PrintedScene {
  Figure figure;
  FigureScene scene;
};

}  // namespace

Printable printable_figure(const QString& name, const std::shared_ptr<const Figure>& figure,
                           std::optional<Extent> zoom) {
  Printable plot{.name = name};
  for (const FigurePanel& panel : figure->panels) plot.parts << panel.y_label + ": " + panel.title;
  plot.lay_out = [figure, zoom](const PrintLayout& layout) {
    const auto printed = std::make_shared<PrintedScene>();
    printed->figure = chosen_panels(*figure, layout.chosen);
    tell_lines_apart(printed->figure, style_numbers(*figure));
    printed->scene.present(printed->figure, {layout.width, 0}, zoom, {layout.font, /*printed=*/true});
    const QRectF area = printed->scene.sceneRect();
    return Drawing{area.size(), [printed, area](QPainter& painter) { printed->scene.render(&painter, area, area); }};
  };
  const auto csv = [figure](const std::vector<bool>& chosen) { return figure_csv(chosen_panels(*figure, chosen)); };
  plot.numbers = {{"CSV with every point", "csv", csv}};
  return plot;
}

}  // namespace outspan
