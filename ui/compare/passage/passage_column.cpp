#include "ui/compare/passage/passage_column.h"

#include <QPainter>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/passage/passage_pane.h"

namespace outspan {

PassageColumn::PassageColumn(QWidget* parent)
    : QWidget(parent), pane_(new PassagePane(PassagePane::Style::column, this)) {}

void PassageColumn::present(std::shared_ptr<const MarkedPassage> passage, std::optional<Lane> lane) {
  passage_ = std::move(passage);
  lane_ = std::move(lane);
  pane_->present(passage_, lane_ ? std::vector{*lane_} : std::vector<Lane>(), /*around_gold=*/!lane_);
  setAccessibleName(title());
  setAccessibleDescription(answer());
  setToolTip(plain_tip(title() + "\n" + answer()));
  update();
}

int PassageColumn::heading_height() const {
  return 2 * (fontMetrics().height() + 2) + 16;
}

QString PassageColumn::title() const {
  return lane_ ? lane_->name : "Gold answer";
}

QString PassageColumn::answer() const {
  if (lane_) return lane_->answer;
  if (passage_->gold.empty()) return {};
  const TextRange gold = passage_->gold.front();
  return passage_->text.mid(gold.begin, gold.size()).simplified();
}

void PassageColumn::resizeEvent(QResizeEvent* /*event*/) {
  pane_->setGeometry(rect().adjusted(2, heading_height(), -2, -3));
}

void PassageColumn::paintEvent(QPaintEvent* /*event*/) {
  const Colors& theme = colors();
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(theme.border);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

  const double line = fontMetrics().height() + 2;
  const QRectF title_area(30, 5, width() - 36, line);
  const QRectF answer_area = title_area.translated(0, line);
  const QRectF badge(8, title_area.center().y() - 8, 16, 16);
  if (lane_) {
    lane_->mark.paint(painter, badge);
    paint_verdict(painter, {9, answer_area.center().y() - 7, 14, 14}, lane_->verdict);
  } else {
    painter.setPen(QPen(theme.gold, 1.5));
    painter.setBrush(blend(theme.gold, theme.surface, 0.16));
    painter.drawRoundedRect(badge.adjusted(1, 1, -1, -1), 3, 3);
  }
  const auto write = [&](const QRectF& area, const QString& text, bool bold) {
    painter.setFont(scaled_font(font(), 1, bold));
    const QString cut = painter.fontMetrics().elidedText(text, Qt::ElideMiddle, qRound(area.width()));
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, cut);
  };
  painter.setPen(theme.text);
  write(title_area, title(), /*bold=*/true);
  write(answer_area, answer(), /*bold=*/false);
  paint_map(painter, QRectF(9, heading_height() - 7, width() - 18, 3));
}

void PassageColumn::paint_map(QPainter& painter, const QRectF& track) const {
  constexpr double least_width = 5;
  const double scale = (track.width() - least_width) / std::max<double>(1, passage_->text.size());
  const auto place_of = [&](TextRange range) {
    return QRectF(track.left() + range.begin * scale, track.top() - 1, least_width + range.size() * scale, 5);
  };
  painter.fillRect(track, blend(colors().text, colors().surface, 0.1));
  painter.setPen(QPen(colors().gold, 1.2));
  painter.setBrush(blend(colors().gold, colors().surface, 0.16));
  for (const TextRange gold : passage_->gold) painter.drawRoundedRect(place_of(gold).adjusted(-1, -1, 1, 1), 1.5, 1.5);
  if (lane_ && !lane_->range.empty()) painter.fillRect(place_of(lane_->range), lane_->mark.color());
}

}  // namespace outspan
