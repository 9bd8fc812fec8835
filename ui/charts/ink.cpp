#include "ui/charts/ink.h"

#include <QPainter>
#include <array>
#include <cmath>
#include <numbers>

#include "ui/common/theme/theme.h"

namespace outspan {

QPen pen_of(Stroke stroke, bool dark, double width) {
  constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine, Qt::DashDotDotLine};
  return {series_color(stroke.color, dark), width, styles.at(stroke.dash % styles.size()), Qt::FlatCap, Qt::BevelJoin};
}

void paint_mark(QPainter& painter, FigureMark::Kind kind, QPointF centre, const QColor& color, bool dark) {
  if (kind == FigureMark::Kind::start) {
    painter.setPen(QPen(color, 1.6));
    painter.setBrush(colors(dark).surface);
    painter.drawEllipse(centre, 4.0, 4.0);
    return;
  }
  QPolygonF star;
  for (int corner = 0; corner < 10; ++corner) {
    const double angle = corner * std::numbers::pi / 5;
    star << centre + QPointF(std::sin(angle), -std::cos(angle)) * (corner % 2 == 0 ? 8.5 : 3.8);
  }
  painter.setPen(QPen(colors(dark).text, 0.8));
  painter.setBrush(color);
  painter.drawPolygon(star);
}

}  // namespace outspan
