#include "ui/charts/panel_chart.h"

#include <QApplication>
#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>
#include <cmath>

#include "ui/charts/ink.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

// A long line, or any in a crowded panel, is drawn thin and without dots: easier to read, and several times faster.
bool is_dense(const FigurePanel& panel, std::size_t points) {
  return points > 60 || (points > 1 && points * panel.lines.size() > 240);
}

QFont axis_font() {
  return scaled_font(QApplication::font(), 0.9);
}

Extent y_range(const FigurePanel& panel, Extent x) {
  Extent range{INFINITY, -INFINITY};
  for (const FigureLine& line : panel.lines) {
    for (const FigurePoint& point : points_within(line.points, x)) {
      if (point.y - point.spread < range.low) range.low = point.y - point.spread;
      if (point.y + point.spread > range.high) range.high = point.y + point.spread;
    }
  }
  return range.low <= range.high ? range : Extent{0, 1};
}

Extent padded(Extent range, double share) {
  const double scale = std::abs(range.low) > 0 ? std::abs(range.low) : 10;
  const double margin = range.size() > scale * 1e-6 ? range.size() * share : scale * 0.1;
  return {range.low - margin, range.high + margin};
}

}  // namespace

// The title, labels, dots and marks.
class PanelChart::Overlay : public QGraphicsItem {
 public:
  explicit Overlay(PanelChart* chart) : QGraphicsItem(chart), chart_(*chart) { setZValue(100); }

  void renew() {
    prepareGeometryChange();
    area_ = QRectF(QPointF(), chart_.framing_.area.size());
  }

  QRectF boundingRect() const override { return area_; }

  void paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) override {
    paint_labels(*painter);
    painter->translate(-chart_.pos());
    const Framing& framing = chart_.framing_;
    const auto inside = [&](const FigurePoint& point) { return framing.x.low <= point.x && point.x <= framing.x.high; };
    for (const FigureLine& line : chart_.panel_->lines) {
      const auto points = points_within(line.points, framing.x);
      if (is_dense(*chart_.panel_, points.size())) continue;
      painter->setPen(Qt::NoPen);
      painter->setBrush(series_color(line.stroke.color, framing.dark));
      for (const FigurePoint& point : points) {
        if (inside(point)) painter->drawEllipse(chart_.position_of(point), 2.5, 2.5);
      }
    }
    for (const FigureLine& line : chart_.panel_->lines) {
      for (const FigureMark& mark : line.marks) {
        if (!inside(line.points[mark.point])) continue;
        paint_mark(*painter, mark.kind, chart_.position_of(line.points[mark.point]),
                   series_color(line.stroke.color, framing.dark), framing.dark);
      }
    }
  }

 private:
  void paint_labels(QPainter& painter) const {
    const Colors& theme = colors(chart_.framing_.dark);
    const QRectF plot = chart_.plot_;
    const auto write = [&painter](const QRectF& box, int align, const QString& text) {
      painter.drawText(box, align | Qt::AlignVCenter | Qt::TextSingleLine,
                       QFontMetricsF(painter.font()).elidedText(text, Qt::ElideMiddle, box.width()));
    };
    painter.setPen(QPen(theme.border, 1));
    painter.drawLine(plot.bottomLeft(), plot.bottomRight());
    painter.drawLine(plot.bottomLeft(), plot.topLeft());
    painter.setPen(theme.text);
    painter.setFont(scaled_font(QApplication::font(), 1, /*bold=*/true));
    write({plot.left(), 4, plot.width(), plot.top() - 6}, Qt::AlignLeft, chart_.panel_->title);

    painter.setPen(theme.muted);
    painter.setFont(axis_font());
    const double row = QFontMetricsF(painter.font()).height();
    for (const Tick& tick : chart_.x_ticks_) {
      write({chart_.in_plot(tick.value, 0).x() - 50, plot.bottom() + 3, 100, row}, Qt::AlignHCenter, tick.label);
    }
    for (const Tick& tick : chart_.y_ticks_) {
      write({0, chart_.in_plot(0, tick.value).y() - row / 2, plot.left() - 5, row}, Qt::AlignRight, tick.label);
    }
    write({plot.left(), plot.bottom() + row + 3, plot.width(), row}, Qt::AlignHCenter, chart_.panel_->x_label);
    painter.save();
    painter.rotate(-90);
    write({-plot.bottom() - row, 6, plot.height() + 2 * row, row}, Qt::AlignHCenter, chart_.panel_->y_label);
    painter.restore();
  }

  const PanelChart& chart_;
  QRectF area_;
};

PanelChart::PanelChart() : x_axis_(new QValueAxis), y_axis_(new QValueAxis), overlay_(new Overlay(this)) {
  legend()->detachFromChart();
  legend()->hide();
  setBackgroundVisible(false);
  setMargins({});
  setFlag(ItemHasNoContents, false);
  layout()->setContentsMargins(0, 0, 0, 0);
  for (QValueAxis* axis : {x_axis_, y_axis_}) {
    // They only scale the series. Their own labels are laid out as HTML at each change, which is slow.
    axis->hide();
    addAxis(axis, axis == x_axis_ ? Qt::AlignBottom : Qt::AlignLeft);
  }
}

void PanelChart::present(const FigurePanel& panel, const Framing& framing) {
  panel_ = &panel;
  framing_ = framing;
  // Each change of range or size would otherwise trace every old line again.
  for (QLineSeries* series : lines_) series->clear();
  frame_axes();
  fill_series();
}

double PanelChart::along(double x) const {
  return framing_.log_x ? std::log10(x) : x;
}

QPointF PanelChart::in_plot(double x, double y) const {
  return {plot_.left() + (x - x_.low) / x_.size() * plot_.width(),
          plot_.bottom() - (y - y_.low) / y_.size() * plot_.height()};
}

QPointF PanelChart::position_of(const FigurePoint& point) const {
  return pos() + in_plot(along(point.x), point.y);
}

void PanelChart::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
  const Colors& theme = colors(framing_.dark);
  const QColor grid = blend(theme.border, theme.surface, 0.55);
  for (const Tick& tick : x_ticks_) {
    painter->fillRect(QRectF(std::floor(in_plot(tick.value, 0).x()), plot_.top(), 1, plot_.height()), grid);
  }
  for (const Tick& tick : y_ticks_) {
    painter->fillRect(QRectF(plot_.left(), std::floor(in_plot(0, tick.value).y()), plot_.width(), 1), grid);
  }
}

double PanelChart::x_at(double position) const {
  const double drawn = x_.low + (position - plot().left()) / plot_.width() * x_.size();
  return framing_.log_x ? std::pow(10, drawn) : drawn;
}

void PanelChart::frame_axes() {
  const QFontMetricsF metrics(axis_font());
  const double row = metrics.height();
  plot_ = QRectF(QPointF(), framing_.area.size()).adjusted(0, row + 14, -16, -2 * row - 6);
  y_ = padded(y_range(*panel_, framing_.x), 0.09);
  y_ticks_ = linear_ticks(y_, plot_.height() / (2.2 * row));
  double widest = metrics.horizontalAdvance("00.0");
  for (const Tick& tick : y_ticks_) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
  plot_.setLeft(std::round(row + widest + 16));

  x_ = padded({along(framing_.x.low), along(framing_.x.high)}, framing_.log_x ? 0.08 : 0.03);
  const double room = plot_.width() / metrics.horizontalAdvance("00000000");
  x_ticks_ = framing_.log_x ? log_ticks(x_, room) : linear_ticks(x_, room, /*least_step=*/1);

  setGeometry(framing_.area);
  setPlotArea(plot_);
  x_axis_->setRange(x_.low, x_.high);
  y_axis_->setRange(y_.low, y_.high);
  layout()->activate();
  overlay_->renew();
}

void PanelChart::attach(QAbstractSeries* series) {
  addSeries(series);
  series->attachAxis(x_axis_);
  series->attachAxis(y_axis_);
}

void PanelChart::fill_series() {
  std::size_t lines = 0;
  std::size_t bands = 0;
  for (const FigureLine& line : panel_->lines) {
    const auto points = points_within(line.points, framing_.x);
    QList<QPointF> middle;
    QList<QPointF> upper;
    QList<QPointF> lower;
    for (const FigurePoint& point : thinned(points, framing_.detail)) {
      middle << QPointF(along(point.x), point.y);
      if (point.count < 2) continue;
      upper << QPointF(along(point.x), point.y + point.spread);
      lower << QPointF(along(point.x), point.y - point.spread);
    }
    if (lines == lines_.size()) attach(lines_.emplace_back(new QLineSeries));
    QLineSeries& series = *lines_[lines++];
    series.setPen(pen_of(line.stroke, framing_.dark, is_dense(*panel_, points.size()) ? 1 : 2));
    series.replace(middle);
    if (upper.size() < 2) continue;
    if (bands == bands_.size()) {
      attach(bands_.emplace_back(new QAreaSeries(new QLineSeries(this), new QLineSeries(this))));
    }
    QAreaSeries& band = *bands_[bands++];
    QColor tint = series.color();
    tint.setAlphaF(0.16F);
    band.setPen(Qt::NoPen);
    band.setBrush(tint);
    band.upperSeries()->replace(upper);
    band.lowerSeries()->replace(lower);
  }
  for (std::size_t i = 0; i < bands_.size(); ++i) bands_[i]->setVisible(i < bands);
}

}  // namespace outspan
