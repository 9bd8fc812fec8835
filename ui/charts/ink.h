#pragma once

#include <QPen>

#include "ui/charts/figure.h"

class QPainter;

// The strokes and marks that panels and the legend share. `dark` picks the theme, since exports are always light.

namespace outspan {

QPen pen_of(Stroke stroke, bool dark, double width = 2);

void paint_mark(QPainter& painter, FigureMark::Kind kind, QPointF centre, const QColor& color, bool dark);

}  // namespace outspan
