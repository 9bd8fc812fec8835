#include "ui/analyse/sheet_painting.h"

#include <QPainter>

#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

using Shape = SheetCell::Shape;
using Tint = SheetCell::Tint;

constexpr int padding = 7;
constexpr int badge = 17;
constexpr int longest_label = 220;

QColor color_of(const SheetCell& cell) {
  const Colors& theme = colors();
  if (cell.mark && cell.shape != Shape::label) return cell.mark->color();
  return std::array{theme.muted, theme.accent, theme.right, theme.wrong}.at(static_cast<std::size_t>(cell.tint));
}

void paint_text(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment alignment) {
  const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideMiddle, qCeil(area.width()) + 1);
  painter.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip, shown);
}

// Returns the room that is left.
QRectF paint_badge(QPainter& painter, const QRectF& area, ModelMark mark) {
  painter.save();
  mark.paint(painter, {area.left(), area.center().y() - badge / 2.0, badge, badge});
  painter.restore();
  return area.adjusted(badge + 6, 0, 0, 0);
}

void paint_bar(QPainter& painter, const QRectF& room, const SheetCell& cell) {
  const QRectF track(room.left(), room.center().y() - 5, room.width(), 10);
  painter.setPen(Qt::NoPen);
  painter.setBrush(blend(colors().text, colors().surface, 0.06));
  painter.drawRoundedRect(track, 2, 2);
  if (cell.fill <= 0) return;
  painter.setBrush(blend(color_of(cell), colors().surface, cell.faint ? 0.4 : 1));
  painter.drawRoundedRect(QRectF(track.topLeft(), QSizeF(std::max(2.0, track.width() * cell.fill), track.height())), 2,
                          2);
}

// An inconclusive difference is grey and hollow, so that it differs in more than colour.
void paint_interval(QPainter& painter, const QRectF& room, const SheetCell& cell, double reach) {
  const auto at = [&](double points) {
    return QPointF(room.center().x() + std::clamp(points / reach, -1.0, 1.0) * (room.width() / 2 - 5),
                   room.center().y());
  };
  painter.setPen(QPen(blend(colors().text, colors().surface, 0.35), 1));
  painter.drawLine(QLineF(qRound(at(0).x()) + 0.5, room.top(), qRound(at(0).x()) + 0.5, room.bottom()));
  const bool conclusive = cell.tint != Tint::neutral;
  const QColor ink = blend(color_of(cell), colors().surface, cell.faint ? 0.55 : 1);
  painter.setPen(QPen(ink, conclusive ? 2.5 : 1.3, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(at(cell.interval.low), at(cell.interval.high));
  painter.setPen(QPen(ink, 1.3));
  painter.setBrush(conclusive ? ink : colors().surface);
  painter.drawEllipse(at(cell.interval.difference), 4, 4);
}

void paint_heat(QPainter& painter, const QRectF& area, const SheetCell& cell) {
  const QColor ground = blend(color_of(cell), colors().surface, cell.fill > 0 ? 0.1 + 0.5 * cell.fill : 0);
  if (cell.fill > 0) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(ground);
    painter.drawRoundedRect(area.adjusted(1.5, 1.5, -1.5, -1.5), 3, 3);
  }
  painter.setPen(cell.faint ? colors().muted : ink_on(ground));
  paint_text(painter, area, cell.text, Qt::AlignHCenter);
}

void paint_dot(QPainter& painter, const QRectF& area, const SheetCell& cell) {
  painter.setPen(cell.fill > 0 ? QPen(Qt::NoPen) : QPen(blend(colors().text, colors().surface, 0.25), 1.2));
  painter.setBrush(cell.fill > 0 ? QBrush(color_of(cell)) : QBrush());
  const double radius = cell.fill > 0 ? 7 : 3.5;
  painter.drawEllipse(area.center(), radius, radius);
}

ColumnScale scale_of(const Sheet& sheet, std::size_t column, const QFont& font) {
  QFont bold = font;
  bold.setBold(true);
  ColumnScale scale;
  for (const auto& row : sheet.rows) {
    if (row.size() < 2 || column >= row.size() || row[column].text.isEmpty()) continue;
    const SheetCell& cell = row[column];
    const int text = QFontMetrics(cell.strong ? bold : font).horizontalAdvance(cell.text);
    int width = text;
    if (cell.shape == Shape::label) width = std::min(text, longest_label) + (cell.mark ? badge + 6 : 0) + 2;
    if (cell.shape == Shape::bar) width += 22;
    if (cell.shape == Shape::interval) width += 64;
    if (cell.shape == Shape::dot) width = badge;
    if (cell.shape == Shape::bar || cell.shape == Shape::interval) scale.text_width = std::max(scale.text_width, text);
    if (cell.shape == Shape::number) scale.alignment = Qt::AlignRight;
    if (cell.shape == Shape::heat || cell.shape == Shape::dot) scale.alignment = Qt::AlignHCenter;
    // A small slice's wide interval would squeeze all the others, so it may run off the edge.
    if (!cell.faint) scale.reach = std::max({scale.reach, -cell.interval.low, cell.interval.high});
    scale.reach = std::max(scale.reach, std::abs(cell.interval.difference));
    scale.least_width = std::max(scale.least_width, width + 2 * padding);
  }
  // A title may take two lines, but a model's name is cut short instead.
  const SheetColumn& head = sheet.columns[column];
  const QFontMetrics metrics(font);
  int title = head.mark ? badge : metrics.horizontalAdvance(head.title);
  for (qsizetype space = 0; !head.mark && (space = head.title.indexOf(' ', space + 1)) > 0;) {
    title = std::min(title, std::max(metrics.horizontalAdvance(head.title.left(space)),
                                     metrics.horizontalAdvance(head.title.mid(space + 1))));
  }
  scale.least_width = std::max(scale.least_width, std::min(title, longest_label) + 2 * padding + 2);
  return scale;
}

}  // namespace

std::vector<ColumnScale> scales_of(const Sheet& sheet, const QFont& font) {
  std::vector<ColumnScale> scales;
  scales.reserve(sheet.columns.size());
  for (std::size_t i = 0; i < sheet.columns.size(); ++i) scales.push_back(scale_of(sheet, i, font));
  for (std::size_t i = 0; i < scales.size(); ++i) {
    for (std::size_t j = 0; j < scales.size(); ++j) {
      if (sheet.columns[i].grow == 0 || sheet.columns[i].grow != sheet.columns[j].grow) continue;
      scales[i].text_width = std::max(scales[i].text_width, scales[j].text_width);
      scales[i].reach = std::max(scales[i].reach, scales[j].reach);
      scales[i].least_width = std::max(scales[i].least_width, scales[j].least_width);
    }
  }
  return scales;
}

void paint_cell(QPainter& painter, const QRectF& area, const SheetCell& cell, const ColumnScale& scale) {
  QFont font = painter.font();
  font.setBold(cell.strong);
  painter.setFont(font);
  painter.setRenderHint(QPainter::Antialiasing);
  const bool tinted = cell.shape != Shape::bar && (cell.tint != Tint::neutral || cell.shape == Shape::interval);
  painter.setPen(cell.faint ? colors().muted : tinted ? color_of(cell) : colors().text);
  const QRectF inside = area.adjusted(padding, 0, -padding, 0);
  const QRectF number(inside.topLeft(), QSizeF(scale.text_width, inside.height()));
  const QRectF plot = inside.adjusted(scale.text_width + 6, 0, 0, 0);
  switch (cell.shape) {
    case Shape::label:
      return paint_text(painter, cell.mark ? paint_badge(painter, inside, *cell.mark) : inside, cell.text,
                        Qt::AlignLeft);
    case Shape::number:
      return paint_text(painter, inside, cell.text, Qt::AlignRight);
    case Shape::bar:
      paint_text(painter, number, cell.text, Qt::AlignRight);
      return paint_bar(painter, plot, cell);
    case Shape::interval:
      paint_text(painter, number, cell.text, Qt::AlignLeft);
      return paint_interval(painter, plot, cell, scale.reach);
    case Shape::heat:
      return paint_heat(painter, area, cell);
    case Shape::dot:
      return paint_dot(painter, area, cell);
  }
}

void paint_title(QPainter& painter, const QRectF& area, const SheetColumn& column, const ColumnScale& scale) {
  painter.fillRect(area, colors().surface);
  painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), colors().border);
  painter.setPen(colors().muted);
  QRectF inside = area.adjusted(padding, 0, -padding, -1);
  if (!column.mark) {
    return painter.drawText(inside, static_cast<int>(scale.alignment | Qt::AlignVCenter) | Qt::TextWordWrap,
                            column.title);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  const double room = inside.width() - badge - 6;
  const double name =
      room < 36 ? -6 : std::min<double>(room, painter.fontMetrics().horizontalAdvance(column.title) + 1);
  if (scale.alignment == Qt::AlignHCenter) inside.setLeft(inside.left() + (room - name) / 2);
  inside = paint_badge(painter, inside, *column.mark);
  if (name > 0) paint_text(painter, inside, column.title, Qt::AlignLeft);
}

}  // namespace outspan
