#include "ui/charts/panel_grid.h"

#include <algorithm>
#include <cmath>

namespace outspan {
namespace {

int divided_up(int count, int parts) {
  return (count + parts - 1) / parts;
}

int panels_across(const QRectF& area, double least_width) {
  return std::max(1, static_cast<int>(area.width() / least_width));
}

// How many panels each of the figure's rows has.
std::vector<int> row_lengths(const Figure& figure) {
  std::vector<int> lengths;
  for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
    if (panel == 0 || figure.panels[panel].row != figure.panels[panel - 1].row) lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

// Breaks each row that is too long into parts of even length.
std::vector<int> wrapped(const std::vector<int>& lengths, int most) {
  std::vector<int> rows;
  for (int left : lengths) {
    for (int parts = divided_up(left, most); parts > 0; --parts) {
      rows.push_back(divided_up(left, parts));
      left -= rows.back();
    }
  }
  return rows;
}

void add_row(std::vector<QRectF>& places, const QRectF& area, int count, QSizeF size) {
  const double top = places.empty() ? area.top() : places.back().bottom();
  for (int column = 0; column < count; ++column) places.emplace_back(QPointF(column * size.width(), top), size);
}

}  // namespace

std::vector<QRectF> panels_on_screen(const Figure& figure, const QRectF& area) {
  constexpr QSizeF least(210, 170);
  const std::vector<int> rows = wrapped(row_lengths(figure), panels_across(area, least.width()));
  std::vector<QRectF> places;
  for (const int count : rows) {
    const double width = std::floor(area.width() / count);
    const double share = std::floor(area.height() / static_cast<double>(rows.size()));
    add_row(places, area, count, {width, std::max(least.height(), std::min(share, width))});
  }
  return places;
}

std::vector<QRectF> panels_on_paper(const Figure& figure, const QRectF& area) {
  if (figure.panels.empty()) return {};
  const int most = panels_across(area, /*least_width=*/155);
  std::vector<int> rows = row_lengths(figure);
  const int longest = std::ranges::max(rows);
  if (longest == 1 || longest > most) rows = wrapped({static_cast<int>(figure.panels.size())}, most);
  const double width = std::floor(area.width() / std::ranges::max(rows));
  const double height = std::clamp(std::round(0.7 * width), 165.0, 260.0);
  std::vector<QRectF> places;
  for (const int count : rows) add_row(places, area, count, {width, height});
  return places;
}

}  // namespace outspan
