#include "ui/charts/ink.h"

#include <QPainter>
#include <array>
#include <cmath>
#include <numbers>

#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

// A polygon whose corners lie in turn at the two distances from its centre. One that is not turned points up.
struct Outline {
  int corners = 0;
  double outer = 1;
  double inner = 1;
  double turn = 0;  // in corners
};

QPolygonF polygon_of(const Outline& outline, QPointF centre, double radius) {
  QPolygonF polygon;
  for (int corner = 0; corner < outline.corners; ++corner) {
    const double angle = 2 * std::numbers::pi * (corner + outline.turn) / outline.corners;
    const double distance = radius * (corner % 2 == 0 ? outline.outer : outline.inner);
    polygon << centre + distance * QPointF(std::sin(angle), -std::cos(angle));
  }
  return polygon;
}

}  // namespace

QColor color_of(Stroke stroke, LineRole role) {
  const double strength = role == LineRole::rival ? 0.3 : role == LineRole::level ? 0.8 : 1;
  return blend(series_color(stroke.color), colors().surface, strength);
}

QPen pen_of(Stroke stroke, LineRole role, double width) {
  constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine, Qt::DashDotDotLine};
  if (role == LineRole::main) {
    return {color_of(stroke, role), width, styles.at(stroke.dash % styles.size()), Qt::FlatCap, Qt::BevelJoin};
  }
  QPen pen(color_of(stroke, role), std::min(width, 1.2), Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
  if (role == LineRole::level) pen.setDashPattern({1, 3});
  return pen;
}

void paint_symbol(QPainter& painter, Stroke stroke, QPointF centre, double radius) {
  // A disc, a square, a triangle, a diamond, a triangle on its point and a cross. With five dashes, thirty lines
  // differ.
  constexpr std::array outlines{Outline{16},
                                Outline{4, 1.25, 1.25, 0.5},
                                Outline{3, 1.45, 1.45},
                                Outline{4, 1.35, 1.35},
                                Outline{3, 1.45, 1.45, 0.5},
                                Outline{8, 1.7, 0.6, 1}};
  painter.setPen(Qt::NoPen);
  painter.setBrush(series_color(stroke.color));
  painter.drawPolygon(polygon_of(outlines.at(stroke.symbol % outlines.size()), centre, radius));
}

void paint_mark(QPainter& painter, FigureMark::Kind kind, QPointF centre, const QColor& color) {
  if (kind == FigureMark::Kind::start) {
    painter.setPen(QPen(color, 1.6));
    painter.setBrush(colors().surface);
    painter.drawEllipse(centre, 4.0, 4.0);
    return;
  }
  constexpr Outline star{.corners = 10, .inner = 0.45};
  painter.setPen(QPen(colors().text, 0.8));
  painter.setBrush(color);
  painter.drawPolygon(polygon_of(star, centre, 8.5));
}

}  // namespace outspan
