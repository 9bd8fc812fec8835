#include "ui/charts/figure_scene.h"

#include <algorithm>
#include <cmath>

#include "ui/charts/legend_item.h"
#include "ui/charts/panel_chart.h"
#include "ui/charts/panel_grid.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

// Dense lines share this many columns, so that a crowded figure takes no longer to draw than a plain one.
constexpr int column_budget = 3000;

Extent x_range(const Figure& figure) {
  Extent range{INFINITY, -INFINITY};
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      if (line.points.empty()) continue;
      range = {std::min(range.low, line.points.front().x), std::max(range.high, line.points.back().x)};
    }
  }
  if (range.low > range.high) return {1, 10};
  if (!figure.log_x) return {0, std::max(1.0, range.high)};
  return range.size() > 0 ? range : Extent{range.low / 3, range.low * 3};
}

bool has_long_title(const Figure& figure, const std::vector<QRectF>& places, const QFont& font) {
  for (std::size_t panel = 0; panel < places.size(); ++panel) {
    const double width = QFontMetricsF(font).horizontalAdvance(figure.panels[panel].title);
    if (width > places[panel].width() - 14) return true;
  }
  return false;
}

int columns_for_a_line(const Figure& figure) {
  int dense = 0;
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) dense += line.points.size() > 100 ? 1 : 0;
  }
  return std::max(50, column_budget / std::max(1, dense));
}

}  // namespace

void FigureScene::present(const Figure& figure, QSizeF size, std::optional<Extent> zoom, const ChartLook& look) {
  figure_ = &figure;

  setItemIndexMethod(NoIndex);
  setBackgroundBrush(colors().surface);
  if (!legend_) addItem(legend_ = new LegendItem);
  legend_->present(figure, size.width(), look);
  while (charts_.size() < figure.panels.size()) addItem(charts_.emplace_back(new PanelChart));
  for (std::size_t i = 0; i < charts_.size(); ++i) charts_[i]->setVisible(i < figure.panels.size());

  const double top = std::ceil(legend_->boundingRect().height());
  const QRectF area(0, top, size.width(), size.height() - top);
  const std::vector<QRectF> places = look.printed ? panels_on_paper(figure, area) : panels_on_screen(figure, area);
  const int detail = columns_for_a_line(figure);
  PanelChart::Framing framing{.x = zoom.value_or(x_range(figure)),
                              .log_x = figure.log_x,
                              .look = look,
                              .title_lines = look.printed && has_long_title(figure, places, look.font) ? 2 : 1};
  for (std::size_t panel = 0; panel < places.size(); ++panel) {
    framing.area = places[panel];
    framing.detail = std::min(detail, static_cast<int>(places[panel].width()));
    charts_[panel]->present(figure.panels[panel], framing);
  }
  setSceneRect(0, 0, size.width(), places.empty() ? top : places.back().bottom());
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
