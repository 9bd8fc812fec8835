#pragma once

#include <QRectF>
#include <vector>

#include "ui/charts/figure.h"

// Where each of a figure's panels goes.

namespace outspan {

// The rows fill `area`, and run past its bottom if they would otherwise be too low.
std::vector<QRectF> panels_on_screen(const Figure& figure, const QRectF& area);

// Panels of one size, from the top of `area` down. The figure's rows are kept if they fit its width.
std::vector<QRectF> panels_on_paper(const Figure& figure, const QRectF& area);

}  // namespace outspan
