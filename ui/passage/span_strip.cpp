#include "ui/passage/span_strip.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/common/theme/theme.h"

namespace outspan {

void SpanStrip::set_ticks(std::vector<Tick> ticks, int lanes) {
  ticks_ = std::move(ticks);
  lanes_ = std::max(lanes, 1);
  update();
}

QSize SpanStrip::sizeHint() const {
  return {breadth_, 60};
}

double SpanStrip::scale() const {
  return height() / std::max(1.0, static_cast<double>(maximum() + pageStep()));
}

void SpanStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colors& theme = colors();
  painter.fillRect(rect(), theme.surface);
  if (maximum() == 0) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(blend(theme.text, theme.surface, 0.04));
  painter.drawRoundedRect(rect(), 4, 4);
  painter.setBrush(blend(theme.text, theme.surface, 0.14));
  painter.drawRoundedRect(QRectF(0, value() * scale(), width(), pageStep() * scale()), 4, 4);

  const double lane_width = (width() - 6.0) / lanes_;
  for (const Tick& tick : ticks_) {
    const double top = tick.top * scale();
    const double length = std::max(6.0, (tick.bottom - tick.top) * scale());
    if (tick.mark) {
      painter.fillRect(QRectF(3.5 + tick.lane * lane_width, top, lane_width - 1, length), tick.mark->color());
    } else {
      painter.setPen(QPen(theme.gold, 1.5));
      painter.setBrush(blend(theme.gold, theme.surface, 0.2));
      painter.drawRoundedRect(QRectF(1, top - 2.5, width() - 2, length + 5), 2, 2);
    }
  }
}

void SpanStrip::mousePressEvent(QMouseEvent* event) {
  mouseMoveEvent(event);
}

void SpanStrip::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton))
    setSliderPosition(qRound(event->position().y() / scale()) - pageStep() / 2);
}

}  // namespace outspan
