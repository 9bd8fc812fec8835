#include "ui/comparison/model_chip.h"

#include <QPainter>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

constexpr int padding = 7;
constexpr int badge = 14;
constexpr int name_left = padding + badge + 5;

}  // namespace

ModelChip::ModelChip(ModelMark mark, const QString& name, ChipScores scores)
    : mark_(mark), name_(name), scores_(std::move(scores)) {
  setAttribute(Qt::WA_Hover);
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  setAccessibleName(name);
  setAccessibleDescription(scores_.scores + ", " + scores_.scope);
  setToolTip(plain_tip(name + "\n" + scores_.explanation + "\nClick to filter by this model."));
}

QSize ModelChip::sizeHint() const {
  const int name = name_left + QFontMetrics(scaled_font(font(), 1, /*bold=*/true)).horizontalAdvance(name_);
  const QFontMetrics small(scaled_font(font(), 0.88));
  const int scores =
      padding + std::max(small.horizontalAdvance(scores_.scores), small.horizontalAdvance(scores_.scope));
  return {std::min(260, std::max(name, scores) + padding + 2), fontMetrics().height() + 2 * small.height() + 10};
}

QSize ModelChip::minimumSizeHint() const {
  return {name_left + 30, sizeHint().height()};
}

void ModelChip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const Colors& theme = colors();
  painter.setPen(underMouse() || hasFocus() ? mark_.color() : theme.border);
  painter.setBrush(blend(mark_.color(), theme.surface, isDown() ? 0.15 : 0));
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

  const int line = fontMetrics().height() + 1;
  mark_.paint(painter, QRectF(padding, 5 + (line - badge) / 2.0, badge, badge));
  const auto write = [&](const QRect& area, const QString& text, Qt::TextElideMode cut) {
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, cut, area.width()));
  };
  painter.setPen(theme.text);
  painter.setFont(scaled_font(font(), 1, /*bold=*/true));
  write({name_left, 5, width() - name_left - 3, line}, name_, Qt::ElideMiddle);
  painter.setFont(scaled_font(font(), 0.88));
  const QRect scores(padding, 5 + line, width() - padding - 3, painter.fontMetrics().height());
  write(scores, scores_.scores, Qt::ElideLeft);
  painter.setPen(scores_.incomplete ? theme.partial : theme.muted);
  write(scores.translated(0, scores.height()), scores_.scope, Qt::ElideRight);
}

}  // namespace outspan
