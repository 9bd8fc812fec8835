#pragma once

#include <QChart>
#include <optional>
#include <vector>

#include "ui/charts/ink.h"
#include "ui/charts/ticks.h"

class QAreaSeries;
class QLineSeries;
class QValueAxis;

namespace outspan {

// Draws one panel. This is the only class that uses Qt Charts, which is deprecated.
class PanelChart : public QChart {
 public:
  struct Framing {
    QRectF area;  // in the scene
    Extent x;
    bool log_x = false;
    ChartLook look;
    int title_lines = 1;
    int detail = 0;  // columns to thin a line to
  };

  PanelChart();

  // `panel` must last until the next call.
  void present(const FigurePanel& panel, const Framing& framing);

  Extent x_range() const { return framing_.x; }

  // These are all in the scene's coordinates.
  QRectF plot() const { return mapRectToScene(plot_); }
  QPointF position_of(const FigurePoint& point) const;
  double x_at(double position) const;

  // The grid, which lies below the series.
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  class Overlay;

  void frame_axes();
  void fill_series();
  void fill_line(const FigureLine& line, std::size_t series, std::size_t& bands);
  QFont axis_font() const;
  void attach(QAbstractSeries* series);
  double along(double x) const;
  QPointF in_plot(double x, double y) const;

  const FigurePanel* panel_ = nullptr;
  Framing framing_;
  QRectF plot_;
  Extent x_;  // as drawn: with a margin, and as a logarithm if need be
  Extent y_;
  std::vector<Tick> x_ticks_;
  std::vector<Tick> y_ticks_;
  QValueAxis* x_axis_;
  QValueAxis* y_axis_;
  Overlay* overlay_;
  // Adding a series costs far more than refilling one, so they are kept and hidden when not needed.
  std::vector<QLineSeries*> lines_;
  std::vector<QAreaSeries*> bands_;
};

}  // namespace outspan
