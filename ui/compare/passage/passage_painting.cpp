#include <QPainter>
#include <QScrollBar>

#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/compare/passage/passage_view.h"

// The half of PassageView that draws.

namespace outspan {

void PassageView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.setRenderHint(QPainter::Antialiasing);
  for (int column = 0; column < columns(); ++column) {
    const int left = column * column_width() - horizontalScrollBar()->value();
    if (left >= viewport()->width() || left + column_width() <= 0) continue;
    paint_column(painter, column);
    if (side_by_side_ && !lanes_.empty()) paint_header(painter, column);
  }
  // A rule shows where the passage goes on out of sight.
  const QScrollBar& bar = *verticalScrollBar();
  if (bar.value() > 0 && !side_by_side_) painter.fillRect(0, 0, viewport()->width(), 1, colors().border);
  if (bar.value() < bar.maximum())
    painter.fillRect(0, viewport()->height() - 1, viewport()->width(), 1, colors().border);
}

void PassageView::paint_column(QPainter& painter, int column) const {
  const Colors& theme = colors();
  painter.save();
  painter.translate(origin(column));

  const std::vector<QRectF> gold = gold_boxes();
  const auto draw_gold = [&](const QPen& pen, const QBrush& brush) {
    painter.setPen(pen);
    painter.setBrush(brush);
    for (const QRectF& box : gold) painter.drawRoundedRect(box.adjusted(-1.5, -1, 1.5, 1), 3, 3);
  };
  draw_gold(Qt::NoPen, blend(theme.gold, theme.surface, 0.16));
  if (side_by_side_ && !lanes_.empty()) {
    const QColor tint = blend(lanes_[column].mark.color(), theme.surface, 0.28);
    for (const auto& piece : layout_.pieces(lanes_[column].range)) painter.fillRect(piece.box, tint);
  }
  for (const auto& piece : layout_.pieces(selection_)) painter.fillRect(piece.box, palette().highlight());
  draw_gold(QPen(theme.gold, 1.5), Qt::NoBrush);

  painter.setPen(theme.text);
  layout_.draw(painter, QRectF(viewport()->rect()).translated(-origin(column)));
  for (int answer = 0; answer < std::ssize(lanes_); ++answer) {
    if (!side_by_side_ || answer == column) paint_lane(painter, answer);
  }
  painter.restore();
}

void PassageView::paint_lane(QPainter& painter, std::size_t answer) const {
  const Lane& lane = lanes_[answer];
  QPen pen(lane.mark.color(), 3, Qt::SolidLine, Qt::FlatCap);
  if (lane.ambiguous) pen.setDashPattern({1.5, 1});
  painter.setPen(pen);
  painter.setFont(scaled_font(font(), 0.8, /*bold=*/true));
  double lettered = -1;  // each line gets the letter once
  for (const QRectF& bar : underlines(answer)) {
    const double y = bar.center().y();
    painter.drawLine(QLineF(bar.left(), y, bar.right(), y));
    if (std::exchange(lettered, y) == y) continue;
    painter.drawText(QRectF(bar.left() - 43, y - 10, 40, 20), Qt::AlignRight | Qt::AlignVCenter, lane.mark.letter());
  }
}

void PassageView::paint_header(QPainter& painter, int column) const {
  const Lane& lane = lanes_[column];
  const QRectF header(column * column_width() - horizontalScrollBar()->value(), 0, column_width(), header_height());
  painter.fillRect(header, colors().surface);
  painter.fillRect(QRectF(header.left() + 8, header.bottom() - 2, header.width() - 12, 2), lane.mark.color());
  if (column > 0) painter.fillRect(QRectF(header.left(), 0, 1, viewport()->height()), colors().border);

  const double height = (header.height() - 8) / 2;
  const QRectF title(header.left() + 32, 2, header.width() - 36, height);
  const QRectF answer = title.translated(0, height);
  lane.mark.paint(painter, {header.left() + 10, title.center().y() - 8, 16, 16});
  paint_verdict(painter, {header.left() + 11, answer.center().y() - 7, 14, 14}, lane.verdict);
  const auto write = [&](const QRectF& area, const QString& text, bool bold) {
    painter.setFont(scaled_font(font(), 1, bold));
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, qRound(area.width())));
  };
  painter.setPen(colors().text);
  write(title, lane.name, /*bold=*/true);
  write(answer, lane.answer, /*bold=*/false);
}

}  // namespace outspan
