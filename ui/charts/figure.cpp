#include "ui/charts/figure.h"

#include <QStringList>
#include <algorithm>

#include "core/data/formats/csv.h"

namespace outspan {
namespace {

// Scripts read the CSV, so it keeps the first release's word for an update.
std::string csv_word(const QString& word) {
  if (word == "Update") return "Step";
  return word == name_of_mark(FigureMark::Kind::start) ? "step 0" : word.toStdString();
}

}  // namespace

std::span<const FigurePoint> points_within(std::span<const FigurePoint> points, Extent range) {
  auto first = std::ranges::lower_bound(points, range.low, {}, &FigurePoint::x);
  auto last = std::ranges::upper_bound(points, range.high, {}, &FigurePoint::x);
  if (first == points.end() || last == points.begin()) return {};
  if (first != points.begin()) --first;
  if (last != points.end()) ++last;
  return {first, last};
}

std::vector<FigurePoint> thinned(std::span<const FigurePoint> points, int columns) {
  if (std::ssize(points) <= 2 * columns + 2) return {points.begin(), points.end()};
  const FigurePoint* next = points.data() + 1;
  const FigurePoint* const last = &points.back();
  const double width = (last->x - points.front().x) / columns;
  std::vector<FigurePoint> kept{points.front()};
  for (int column = 1; column <= columns && next != last; ++column) {
    const double edge = column == columns ? last->x : points.front().x + column * width;
    if (next->x > edge) continue;
    const FigurePoint* lowest = next;
    const FigurePoint* highest = next;
    for (; next != last && next->x <= edge; ++next) {
      if (next->y < lowest->y) lowest = next;
      if (next->y > highest->y) highest = next;
    }
    kept.push_back(*std::min(lowest, highest));
    if (lowest != highest) kept.push_back(*std::max(lowest, highest));
  }
  kept.push_back(*last);
  return kept;
}

QString name_of_mark(FigureMark::Kind kind) {
  return QStringList{"update 0", "selected", "best"}.at(static_cast<int>(kind));
}

std::string figure_csv(const Figure& figure) {
  std::string text = csv_row({"panel", "curve", "x_name", "x", "y_name", "y", "sd", "n", "mark"});
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      for (std::size_t i = 0; i < line.points.size(); ++i) {
        const FigurePoint& point = line.points[i];
        QStringList marks;
        for (const FigureMark& mark : line.marks) {
          if (mark.point == i) marks << QString::fromStdString(csv_word(name_of_mark(mark.kind)));
        }
        marks.removeDuplicates();
        text += csv_row({panel.title.toStdString(), line.name.toStdString(), csv_word(panel.x_label),
                         strf("{:.10g}", point.x), panel.y_label.toStdString(), strf("{:.10g}", point.y),
                         point.count > 1 ? strf("{:.10g}", point.spread) : "", std::to_string(point.count),
                         marks.join(" and ").toStdString()});
      }
    }
  }
  return text;
}

}  // namespace outspan
