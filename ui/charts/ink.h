#pragma once

#include <QFont>
#include <QPen>

#include "ui/charts/figure.h"

class QPainter;

// The strokes, marks and fonts that panels and the legend share.

namespace outspan {

struct ChartLook {
  QFont font;
  bool printed = false;  // then all text has the one size, and lines have symbols
};

QColor color_of(Stroke stroke, LineRole role);
QPen pen_of(Stroke stroke, LineRole role, double width);

void paint_symbol(QPainter& painter, Stroke stroke, QPointF centre, double radius);
void paint_mark(QPainter& painter, FigureMark::Kind kind, QPointF centre, const QColor& color);

}  // namespace outspan
