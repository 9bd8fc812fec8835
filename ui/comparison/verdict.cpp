#include "ui/comparison/verdict.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"

namespace outspan {

Verdict verdict_of(const Judged& judged, std::span<const std::uint64_t> keys) {
  if (judged.missing()) return Verdict::missing;
  if (judged.labelled) return judged.correct() ? Verdict::right : judged.partial() ? Verdict::partial : Verdict::wrong;
  const auto votes = std::ranges::count(keys, judged.key);
  const bool outvoted = std::ranges::any_of(
      keys, [&](std::uint64_t key) { return key != 0 && key != judged.key && std::ranges::count(keys, key) >= votes; });
  return outvoted ? Verdict::differs : Verdict::agrees;
}

QString verdict_label(Verdict verdict) {
  static const QStringList labels{"No prediction", "Wrong", "Differs", "Partly right", "With the majority", "Right"};
  return labels[static_cast<int>(verdict)];
}

QColor verdict_color(Verdict verdict) {
  const Colors& theme = colors();
  const std::array by_verdict{theme.muted, theme.wrong, theme.accent, theme.partial, theme.muted, theme.right};
  return by_verdict.at(static_cast<std::size_t>(verdict));
}

void paint_verdict(QPainter& painter, const QRectF& area, Verdict verdict) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(area.center());
  painter.scale(area.height() / 14, area.height() / 14);
  const QColor color = verdict_color(verdict);
  const auto use_pen = [&](const QColor& ink) { painter.setPen(QPen(ink, 1.6, Qt::SolidLine, Qt::RoundCap)); };
  const QRectF disc(-5.5, -5.5, 11, 11);
  use_pen(color);
  painter.setBrush(Qt::NoBrush);
  switch (verdict) {
    case Verdict::right:
      painter.setBrush(color);
      painter.drawEllipse(disc);
      use_pen(colors().surface);
      painter.drawPolyline(QPolygonF{{-3, 0.2}, {-0.8, 2.5}, {3, -2.2}});
      break;
    case Verdict::partial:
      painter.drawEllipse(disc);
      painter.setBrush(color);
      painter.drawPie(disc, 90 * 16, 180 * 16);
      break;
    case Verdict::wrong:
      painter.drawLines({QLineF(-3.5, -3.5, 3.5, 3.5), QLineF(-3.5, 3.5, 3.5, -3.5)});
      break;
    case Verdict::differs:
      painter.drawLine(QLineF(2.5, -5, -2.5, 5));
      [[fallthrough]];
    case Verdict::agrees:
      painter.drawLines({QLineF(-4, -2, 4, -2), QLineF(-4, 2, 4, 2)});
      break;
    case Verdict::missing:
      painter.drawLine(QLineF(-1.5, 0, 1.5, 0));
      break;
  }
  painter.restore();
}

QIcon verdict_icon(Verdict verdict) {
  return painted_icon([verdict](QPainter& painter, const QRectF& area) { paint_verdict(painter, area, verdict); });
}

QIcon annotation_icon(bool tagged) {
  return painted_icon([tagged](QPainter& painter, const QRectF& area) {
    painter.save();
    painter.translate(area.center());
    painter.scale(area.height() / 14, area.height() / 14);
    painter.setPen(QPen(colors().accent, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (tagged) {
      painter.setBrush(colors().accent);
      painter.drawPolygon(QPolygonF{{-6, 0}, {-2, -3.5}, {5.5, -3.5}, {5.5, 3.5}, {-2, 3.5}});
      painter.setBrush(colors().surface);
      painter.drawEllipse(QPointF(-2, 0), 1.9, 1.9);
    } else {
      painter.drawLines({QLineF(-5, -3.5, 5, -3.5), QLineF(-5, 0, 5, 0), QLineF(-5, 3.5, 1, 3.5)});
    }
    painter.restore();
  });
}

QIcon star_icon(bool filled) {
  return painted_icon([filled](QPainter& painter, const QRectF& area) {
    QPolygonF star;
    for (int corner = 0; corner < 10; ++corner) {
      const double angle = corner * std::numbers::pi / 5;
      const double radius = area.height() * (corner % 2 == 0 ? 0.45 : 0.21);
      star << area.center() + radius * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(filled ? colors().gold : colors().muted, 1.2));
    painter.setBrush(filled ? QBrush(colors().gold) : Qt::NoBrush);
    painter.drawPolygon(star);
  });
}

}  // namespace outspan
