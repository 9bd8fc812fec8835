#include "ui/charts/legend_item.h"

#include <QPainter>
#include <map>
#include <set>

#include "ui/charts/ink.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

constexpr double sample_width = 30;
constexpr double text_start = sample_width + 6;

}  // namespace

void LegendItem::list_entries(const Figure& figure) {
  entries_.clear();
  std::set<QString> names;
  std::map<LineRole, Stroke> roles;
  std::set<FigureMark::Kind> marks;
  bool bands = false;
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      if (line.role != LineRole::main) {
        roles.emplace(line.role, line.stroke);
      } else if (names.insert(line.name).second) {
        entries_.push_back({.text = line.name, .stroke = line.stroke});
      }
      for (const FigureMark& mark : line.marks) marks.insert(mark.kind);
      bands = bands || std::ranges::any_of(line.points, [](const FigurePoint& point) { return point.spread > 0; });
    }
  }
  for (const auto& [role, stroke] : roles) {
    entries_.push_back(
        {.text = role == LineRole::rival ? "other trials" : figure.level_name, .stroke = stroke, .role = role});
  }
  for (const FigureMark::Kind kind : marks) entries_.push_back({.text = name_of_mark(kind), .mark = kind});
  if (bands) entries_.push_back({.text = "± SD over seeds", .band = true});
}

void LegendItem::present(const Figure& figure, double width, const ChartLook& look) {
  prepareGeometryChange();
  look_ = look;
  list_entries(figure);
  const QFontMetricsF metrics(look.font);
  const double margin = look.printed ? 4 : 14;
  const double row = metrics.height() + 4;
  QPointF next(margin, (look.printed ? 0 : 8) + row / 2);
  for (Entry& entry : entries_) {
    entry.text = metrics.elidedText(entry.text, Qt::ElideMiddle, width - 2 * margin - text_start);
    const double needed = text_start + metrics.horizontalAdvance(entry.text);
    if (next.x() > margin && next.x() + needed > width - margin) next = {margin, next.y() + row};
    entry.place = next;
    next.rx() += needed + 18;
  }
  size_ = {width, next.y() + row / 2};
}

void LegendItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const Colors& theme = colors();
  const QFontMetricsF metrics(look_.font);
  painter->setFont(look_.font);
  for (const Entry& entry : entries_) {
    if (entry.mark) {
      paint_mark(*painter, *entry.mark, entry.place + QPointF(sample_width - 8, 0), theme.muted);
    } else if (entry.band) {
      painter->fillRect(QRectF(entry.place - QPointF(0, 5), QSizeF(sample_width, 10)),
                        blend(theme.muted, theme.surface, 0.25));
    } else {
      painter->setPen(pen_of(entry.stroke, entry.role, look_.printed ? 1.5 : 2.5));
      painter->drawLine(entry.place, entry.place + QPointF(sample_width, 0));
      if (look_.printed && entry.role == LineRole::main) {
        paint_symbol(*painter, entry.stroke, entry.place + QPointF(sample_width / 2, 0), 3);
      }
    }
    painter->setPen(entry.mark || entry.band || entry.role != LineRole::main ? theme.muted : theme.text);
    painter->drawText(entry.place + QPointF(text_start, (metrics.ascent() - metrics.descent()) / 2), entry.text);
  }
}

}  // namespace outspan
