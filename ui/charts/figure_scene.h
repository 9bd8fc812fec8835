#pragma once

#include <QGraphicsScene>
#include <optional>
#include <vector>

#include "ui/charts/figure.h"
#include "ui/charts/ink.h"

namespace outspan {

class LegendItem;
class PanelChart;

// A figure's legend and panels, laid out for the screen or for a file.
class FigureScene : public QGraphicsScene {
 public:
  using QGraphicsScene::QGraphicsScene;

  // `figure` must last until the next call. The scene grows taller than `size` if the panels need it.
  void present(const Figure& figure, QSizeF size, std::optional<Extent> zoom, const ChartLook& look);

  // The panel whose plot is at or near a position.
  std::optional<std::size_t> panel_at(QPointF position) const;
  // The point nearest to a position, in the panel there.
  std::optional<PointPlace> point_near(QPointF position) const;
  QPointF position_of(PointPlace place) const;
  QRectF plot(std::size_t panel) const;
  double position_of_x(std::size_t panel, double x) const;
  double x_at(std::size_t panel, double position) const;

 private:
  const Figure* figure_ = nullptr;

  LegendItem* legend_ = nullptr;
  std::vector<PanelChart*> charts_;  // at least one for each panel
};

}  // namespace outspan
