#pragma once

#include <QGraphicsItem>
#include <optional>
#include <vector>

#include "ui/charts/ink.h"

namespace outspan {

// One legend for all of a figure's panels. It wraps, and its text is plain, neither of which holds for QLegend.
class LegendItem : public QGraphicsItem {
 public:
  void present(const Figure& figure, double width, const ChartLook& look);

  QRectF boundingRect() const override { return {QPointF(), size_}; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  struct Entry {
    QString text;
    Stroke stroke;
    LineRole role = LineRole::main;
    std::optional<FigureMark::Kind> mark;
    bool band = false;
    QPointF place;  // of its left middle
  };

  void list_entries(const Figure& figure);

  std::vector<Entry> entries_;
  QSizeF size_;
  ChartLook look_;
};

}  // namespace outspan
