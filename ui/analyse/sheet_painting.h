#pragma once

#include <QRect>

#include "ui/analyse/sheet.h"

class QFont;
class QPainter;

namespace outspan {

// What a column's cells share, so that their drawings line up.
struct ColumnScale {
  int text_width = 0;  // of the longest number
  double reach = 1;    // points from zero to either edge of an interval's plot
  int least_width = 0;
  Qt::Alignment alignment = Qt::AlignLeft;  // of the title
};

std::vector<ColumnScale> scales_of(const Sheet& sheet, const QFont& font);

void paint_cell(QPainter& painter, const QRectF& area, const SheetCell& cell, const ColumnScale& scale);
void paint_title(QPainter& painter, const QRectF& area, const SheetColumn& column, const ColumnScale& scale);

}  // namespace outspan
