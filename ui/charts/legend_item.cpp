#include "ui/charts/legend_item.h"

#include <QApplication>
#include <QPainter>
#include <set>

#include "ui/charts/ink.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

constexpr double margin = 14;
constexpr double sample_width = 24;
constexpr double text_start = sample_width + 6;

}  // namespace

void LegendItem::present(const Figure& figure, double width, bool dark) {
  prepareGeometryChange();
  dark_ = dark;
  entries_.clear();
  std::set<QString> names;
  std::set<FigureMark::Kind> marks;
  bool bands = false;
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) {
      if (names.insert(line.name).second) entries_.push_back({.text = line.name, .stroke = line.stroke});
      for (const FigureMark& mark : line.marks) marks.insert(mark.kind);
      bands = bands || (!line.points.empty() && line.points.front().count > 1);
    }
  }
  for (const FigureMark::Kind kind : marks) entries_.push_back({.text = name_of_mark(kind), .mark = kind});
  if (bands) entries_.push_back({.text = "± SD over seeds", .band = true});

  const QFontMetricsF metrics(QApplication::font());
  const double row = metrics.height() + 4;
  QPointF next(margin, 8 + row / 2);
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
  const Colors& theme = colors(dark_);
  const QFontMetricsF metrics(QApplication::font());
  painter->setFont(QApplication::font());
  for (const Entry& entry : entries_) {
    if (entry.mark) {
      paint_mark(*painter, *entry.mark, entry.place + QPointF(sample_width - 8, 0), theme.muted, dark_);
    } else if (entry.band) {
      painter->fillRect(QRectF(entry.place - QPointF(0, 5), QSizeF(sample_width, 10)),
                        blend(theme.muted, theme.surface, 0.25));
    } else {
      painter->setPen(pen_of(entry.stroke, dark_, 2.5));
      painter->drawLine(entry.place, entry.place + QPointF(sample_width, 0));
    }
    painter->setPen(entry.mark || entry.band ? theme.muted : theme.text);
    painter->drawText(entry.place + QPointF(text_start, (metrics.ascent() - metrics.descent()) / 2), entry.text);
  }
}

}  // namespace outspan
