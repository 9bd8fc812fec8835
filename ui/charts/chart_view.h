#pragma once

#include <QGraphicsView>
#include <memory>
#include <optional>

#include "ui/charts/figure.h"

namespace outspan {

class FigureScene;

// Shows a figure. Hovering gives values, and dragging across a panel zooms them all.
class ChartView : public QGraphicsView {
  Q_OBJECT

 public:
  explicit ChartView(QWidget* parent = nullptr);

  // The zoom stays, so that a live figure can be read while it grows.
  void set_figure(std::shared_ptr<const Figure> figure);
  const Figure& figure() const { return *figure_; }

  void set_zoom(std::optional<Extent> zoom);
  std::optional<Extent> zoom() const { return zoom_; }

  // In the viewport.
  QPoint position_of(PointPlace place) const;

  // Opens the export dialog on the zoomed range, as the chart's menu does. `name` is the file's.
  void export_as(const QString& name);

 Q_SIGNALS:
  void point_clicked(outspan::PointPlace place);
  void zoom_changed();

 protected:
  bool viewportEvent(QEvent* event) override;
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& exposed) override;

 private:
  struct Drag {
    std::size_t panel = 0;
    double from = 0;  // in the scene
    double to = 0;
    bool moved() const { return std::abs(to - from) > 6; }
  };

  void redraw();
  void hover(std::optional<PointPlace> place);

  std::shared_ptr<const Figure> figure_;
  FigureScene* scene_;
  std::optional<Extent> zoom_;
  std::optional<PointPlace> hovered_;
  std::optional<Drag> drag_;
};

}  // namespace outspan
