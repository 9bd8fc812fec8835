#include "ui/charts/figure_scene.h"

#include <algorithm>
#include <cmath>

#include "ui/charts/legend_item.h"
#include "ui/charts/panel_chart.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

constexpr double least_panel_width = 210;
constexpr double least_panel_height = 170;
// Dense lines share this many columns, so that a crowded figure takes no longer to draw than a plain one.
constexpr int column_budget = 3000;

Extent x_range(const Figure& figure, int row) {
  Extent range{INFINITY, -INFINITY};
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      if (panel.row != row || line.points.empty()) continue;
      range = {std::min(range.low, line.points.front().x), std::max(range.high, line.points.back().x)};
    }
  }
  if (range.low > range.high) return {1, 10};
  if (!figure.log_x) return {0, std::max(1.0, range.high)};
  return range.size() > 0 ? range : Extent{range.low / 3, range.low * 3};
}

// How many panels each row on the screen has.
std::vector<int> wrap_rows(const Figure& figure, double width) {
  const int most = std::max(1, static_cast<int>(width / least_panel_width));
  std::vector<int> rows;
  for (auto first = figure.panels.begin(); first != figure.panels.end();) {
    const auto last = std::find_if(first, figure.panels.end(), [&](const auto& p) { return p.row != first->row; });
    auto left = static_cast<int>(last - first);
    for (int parts = (left + most - 1) / most; parts > 0; --parts)
      left -= rows.emplace_back((left + parts - 1) / parts);
    first = last;
  }
  return rows;
}

int columns_for_a_line(const Figure& figure) {
  int dense = 0;
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) dense += line.points.size() > 100 ? 1 : 0;
  }
  return std::max(50, column_budget / std::max(1, dense));
}

}  // namespace

void FigureScene::present(const Figure& figure, QSizeF size, std::optional<Extent> zoom, bool dark) {
  figure_ = &figure;

  setItemIndexMethod(NoIndex);
  setBackgroundBrush(colors(dark).surface);
  if (!legend_) addItem(legend_ = new LegendItem);
  legend_->present(figure, size.width(), dark);
  while (charts_.size() < figure.panels.size()) addItem(charts_.emplace_back(new PanelChart));
  for (std::size_t i = 0; i < charts_.size(); ++i) charts_[i]->setVisible(i < figure.panels.size());

  const std::vector<int> rows = wrap_rows(figure, size.width());
  const int detail = columns_for_a_line(figure);
  double top = std::ceil(legend_->boundingRect().height());
  const double share = std::floor((size.height() - top) / std::max<double>(1, std::ssize(rows)));
  std::size_t panel = 0;
  for (const int count : rows) {
    const double width = std::floor(size.width() / count);
    const double height = std::max(least_panel_height, std::min(share, width));
    for (int column = 0; column < count; ++column, ++panel) {
      charts_[panel]->present(figure.panels[panel], {.area = {column * width, top, width, height},
                                                     .x = zoom.value_or(x_range(figure, figure.panels[panel].row)),
                                                     .log_x = figure.log_x,
                                                     .dark = dark,
                                                     .detail = std::min(detail, static_cast<int>(width))});
    }
    top += height;
  }
  setSceneRect(0, 0, size.width(), top);
  update();
}

std::optional<std::size_t> FigureScene::panel_at(QPointF position) const {
  for (std::size_t i = 0; figure_ && i < figure_->panels.size(); ++i) {
    if (plot(i).adjusted(-8, -8, 8, 8).contains(position)) return i;
  }
  return std::nullopt;
}

std::optional<PointPlace> FigureScene::point_near(QPointF position) const {
  const std::optional<std::size_t> panel = panel_at(position);
  if (!panel) return std::nullopt;
  const Extent shown = charts_[*panel]->x_range();
  double nearest = 30;  // pixels
  const Extent reach{std::max(shown.low, x_at(*panel, position.x() - nearest)),
                     std::min(shown.high, x_at(*panel, position.x() + nearest))};
  std::optional<PointPlace> found;
  const std::vector<FigureLine>& lines = figure_->panels[*panel].lines;
  for (std::size_t line = 0; line < lines.size() && reach.size() >= 0; ++line) {
    for (const FigurePoint& point : points_within(lines[line].points, reach)) {
      const double distance = QLineF(position, charts_[*panel]->position_of(point)).length();
      if (distance >= nearest || point.x < shown.low || point.x > shown.high) continue;
      nearest = distance;
      found = {*panel, line, static_cast<std::size_t>(&point - lines[line].points.data())};
    }
  }
  return found;
}

QPointF FigureScene::position_of(PointPlace place) const {
  return charts_[place.panel]->position_of(figure_->panels[place.panel].lines[place.line].points[place.point]);
}

QRectF FigureScene::plot(std::size_t panel) const {
  return charts_[panel]->plot();
}

double FigureScene::position_of_x(std::size_t panel, double x) const {
  return charts_[panel]->position_of({.x = x}).x();
}

double FigureScene::x_at(std::size_t panel, double position) const {
  return charts_[panel]->x_at(position);
}

}  // namespace outspan
