#include <QPainter>
#include <QScrollBar>

#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/passage/passage_pane.h"

// The half of PassagePane that draws.

namespace outspan {

void PassagePane::paintEvent(QPaintEvent* /*event*/) {
  const Colors& theme = colors();
  QPainter painter(viewport());
  // A rule shows where the passage goes on out of sight.
  const QScrollBar& bar = *verticalScrollBar();
  if (bar.value() > 0) painter.fillRect(0, 0, viewport()->width(), 1, theme.border);
  if (bar.value() < bar.maximum()) painter.fillRect(0, viewport()->height() - 1, viewport()->width(), 1, theme.border);

  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(-visible_area().topLeft());
  for (std::size_t gap = 0; gap < folded_.gaps().size(); ++gap) paint_gap(painter, gap);
  const std::vector<QRectF> gold = gold_boxes();
  const auto draw_gold = [&](const QPen& pen, const QBrush& brush) {
    painter.setPen(pen);
    painter.setBrush(brush);
    for (const QRectF& box : gold) painter.drawRoundedRect(box.adjusted(-1.5, -1, 1.5, 1), 3, 3);
  };
  draw_gold(Qt::NoPen, blend(theme.gold, theme.surface, 0.16));
  if (style_ == Style::column && !lanes_.empty()) {
    const QColor tint = blend(lanes_.front().mark.color(), theme.surface, 0.28);
    for (const QRectF& box : boxes(lanes_.front().range)) painter.fillRect(box, tint);
  }
  for (const Shade& shade : passage_->shades) {
    for (const QRectF& box : boxes(shade.range)) painter.fillRect(box, shade.color());
  }
  for (const QRectF& box : boxes(selection_)) painter.fillRect(box, palette().highlight());
  draw_gold(QPen(theme.gold, 1.5), Qt::NoBrush);

  painter.setPen(theme.text);
  layout_.draw(painter, visible_area());
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) paint_lane(painter, lane);
  if (style_ == Style::column && anchors().empty() && layout_.text().trimmed().isEmpty()) {
    painter.setPen(theme.muted);
    painter.setFont(font());
    const QRectF below(0, layout_.height(), text_width(), room());
    painter.drawText(below, Qt::AlignHCenter | Qt::TextWordWrap, "It marks no place in the passage.");
  }
}

void PassagePane::paint_gap(QPainter& painter, std::size_t gap) const {
  const Colors& theme = colors();
  const bool hovered = hovered_gap_ == gap;
  QRectF pill = gap_box(gap).adjusted(0, 1, 0, -1);
  QString label;
  if (!folded_.run_in()) {
    painter.setPen(QPen(hovered ? theme.accent : theme.border, 1, Qt::DashLine));
    const double y = std::floor(pill.center().y()) + 0.5;
    painter.drawLine(QLineF(pill.left(), y, pill.right(), y));
    painter.setFont(scaled_font(font(), 0.85));
    label = "+ " + gap_label(gap);
    const double spare = std::max(0.0, pill.width() - painter.fontMetrics().horizontalAdvance(label) - 18);
    pill.adjust(spare / 2, 0, -spare / 2, 0);
  }
  painter.setPen(Qt::NoPen);
  painter.setBrush(hovered ? blend(theme.accent, theme.surface, 0.2) : blend(theme.text, theme.surface, 0.08));
  painter.drawRoundedRect(pill, 6, 6);
  painter.setPen(hovered ? theme.accent : theme.muted);
  painter.drawText(pill, Qt::AlignCenter | Qt::TextDontClip, label);
}

void PassagePane::paint_lane(QPainter& painter, std::size_t lane) const {
  const ModelMark& mark = lanes_[lane].mark;
  QPen pen(mark.color(), 3, Qt::SolidLine, Qt::FlatCap);
  if (lanes_[lane].ambiguous) pen.setDashPattern({1.5, 1});
  painter.setPen(pen);
  painter.setFont(scaled_font(font(), 0.8, /*bold=*/true));
  double lettered = -1;  // each line gets the letter once
  for (const QRectF& bar : underlines(lane)) {
    const double y = bar.center().y();
    painter.drawLine(QLineF(bar.left(), y, bar.right(), y));
    if (style_ == Style::column || std::exchange(lettered, y) == y) continue;
    painter.drawText(QRectF(bar.left() - 43, y - 10, 40, 20), Qt::AlignRight | Qt::AlignVCenter, mark.letter());
  }
}

}  // namespace outspan
