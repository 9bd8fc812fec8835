#include "ui/charts/panel_chart.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>
#include <array>
#include <cmath>

#include "ui/charts/ink.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

// A long line, or any in a crowded panel, is drawn thin and without dots: easier to read, and several times faster.
bool is_dense(const FigurePanel& panel, std::size_t points) {
  const auto lines = static_cast<std::size_t>(std::ranges::count(panel.lines, LineRole::main, &FigureLine::role));
  return points > 60 || (points > 1 && points * lines > 240);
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
    for (const FigureLine& line : chart_.panel_->lines) {
      if (line.role == LineRole::main) paint_symbols(*painter, line);
    }
    for (const FigureLine& line : chart_.panel_->lines) {
      for (const FigureMark& mark : line.marks) {
        const FigurePoint& point = line.points[mark.point];
        if (inside(point)) paint_mark(*painter, mark.kind, chart_.position_of(point), series_color(line.stroke.color));
      }
    }
  }

 private:
  bool inside(const FigurePoint& point) const {
    return chart_.framing_.x.low <= point.x && point.x <= chart_.framing_.x.high;
  }

  // On paper the symbols tell the lines apart, so even a dense line has a few.
  void paint_symbols(QPainter& painter, const FigureLine& line) const {
    const bool printed = chart_.framing_.look.printed;
    const auto points = points_within(line.points, chart_.framing_.x);
    const bool dense = is_dense(*chart_.panel_, points.size());
    if (dense && !printed) return;
    const double least_gap = !printed ? 0 : dense ? 30 : 12;
    double next = -INFINITY;
    for (const FigurePoint& point : points) {
      const QPointF place = chart_.position_of(point);
      if (!inside(point) || place.x() < next) continue;
      paint_symbol(painter, line.stroke, place, 2.5);
      next = place.x() + least_gap;
    }
  }

  // The corner of the plot in which a box of that size hides the fewest points.
  QRectF free_corner(QSizeF size) const {
    const QRectF plot = chart_.plot_.adjusted(4, 1, -2, -3);
    const double left = plot.right() - size.width();
    const double top = plot.bottom() - size.height();
    const std::array corners{QPointF(left, top), QPointF(left, plot.top()), plot.topLeft(), QPointF(plot.left(), top)};
    const auto points_hidden = [&](QPointF corner) {
      const QRectF box = QRectF(chart_.pos() + corner, size).adjusted(-8, -8, 8, 8);
      const auto is_hidden = [&](const FigurePoint& point) { return box.contains(chart_.position_of(point)); };
      std::ptrdiff_t hidden = 0;
      for (const FigureLine& line : chart_.panel_->lines) {
        if (line.role == LineRole::main) hidden += std::ranges::count_if(thinned(line.points, 50), is_hidden);
      }
      return hidden;
    };
    return {std::ranges::min(corners, {}, points_hidden), size};
  }

  void paint_line_labels(QPainter& painter) const {
    constexpr std::size_t most = 3;
    const QFontMetricsF metrics(painter.font());
    std::vector<const FigureLine*> labelled;
    double width = 0;
    for (const FigureLine& line : chart_.panel_->lines) {
      if (line.label.isEmpty() || labelled.size() == most) continue;
      labelled.push_back(&line);
      width = std::max(width, std::min(metrics.horizontalAdvance(line.label) + 10, chart_.plot_.width() - 6));
    }
    if (labelled.empty()) return;
    const double pitch = metrics.height() + 3;
    QRectF box = free_corner({width, pitch * static_cast<double>(labelled.size())});
    box.setHeight(pitch - 2);
    QColor ground = colors().surface;
    ground.setAlphaF(0.8F);
    painter.setBrush(ground);
    for (const FigureLine* line : labelled) {
      painter.setPen(pen_of(line->stroke, line->role, 1));
      painter.drawRoundedRect(box, 3, 3);
      painter.setPen(colors().text);
      const QString text = metrics.elidedText(line->label, Qt::ElideRight, width - 6);
      painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, text);
      box.translate(0, pitch);
    }
  }

  void paint_title(QPainter& painter) const {
    const ChartLook& look = chart_.framing_.look;
    const QRectF plot = chart_.plot_;
    const QString& title = chart_.panel_->title;
    painter.setPen(colors().text);
    painter.setFont(look.printed ? look.font : scaled_font(look.font, 1, /*bold=*/true));
    const QFontMetricsF metrics(painter.font());
    QRectF box(plot.left(), 4, plot.width(), plot.top() - 6);
    if (look.printed && metrics.horizontalAdvance(title) > box.width()) box = {6, 4, area_.width() - 10, box.height()};
    const double room = chart_.framing_.title_lines == 1 ? box.width() : 1.7 * box.width();
    QTextOption option((look.printed ? Qt::AlignHCenter | Qt::AlignBottom : Qt::AlignLeft | Qt::AlignVCenter));
    option.setWrapMode(chart_.framing_.title_lines == 1 ? QTextOption::NoWrap
                                                        : QTextOption::WrapAtWordBoundaryOrAnywhere);
    painter.drawText(box, metrics.elidedText(title, Qt::ElideMiddle, room), option);
  }

  void paint_labels(QPainter& painter) const {
    const Colors& theme = colors();
    const QRectF plot = chart_.plot_;
    const auto write = [&painter](const QRectF& box, int align, const QString& text) {
      painter.drawText(box, align | Qt::AlignVCenter | Qt::TextSingleLine,
                       QFontMetricsF(painter.font()).elidedText(text, Qt::ElideMiddle, box.width()));
    };
    painter.setPen(QPen(theme.border, 1));
    painter.drawLine(plot.bottomLeft(), plot.bottomRight());
    painter.drawLine(plot.bottomLeft(), plot.topLeft());
    paint_title(painter);
    painter.setFont(chart_.axis_font());
    paint_line_labels(painter);

    painter.setPen(chart_.framing_.look.printed ? theme.text : theme.muted);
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

QFont PanelChart::axis_font() const {
  return framing_.look.printed ? framing_.look.font : scaled_font(framing_.look.font, 0.9);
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
  const Colors& theme = colors();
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
  const bool printed = framing_.look.printed;
  const double above = row * framing_.title_lines + (printed ? 8 : 14);
  plot_ = QRectF(QPointF(), framing_.area.size()).adjusted(0, above, printed ? -10 : -16, -2 * row - 6);
  y_ = padded(y_range(*panel_, framing_.x), 0.09);
  y_ticks_ = linear_ticks(y_, plot_.height() / (2.2 * row));
  double widest = metrics.horizontalAdvance("00.0");
  for (const Tick& tick : y_ticks_) widest = std::max(widest, metrics.horizontalAdvance(tick.label));
  plot_.setLeft(std::round(row + widest + (printed ? 12 : 16)));

  x_ = padded({along(framing_.x.low), along(framing_.x.high)}, framing_.log_x ? 0.08 : 0.03);
  const double room = plot_.width() / metrics.horizontalAdvance("00000000");
  x_ticks_ = framing_.log_x ? log_ticks(x_, room) : linear_ticks(x_, room, /*least_interval=*/1);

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
  std::size_t series = 0;
  std::size_t bands = 0;
  // Later series lie on top.
  for (const LineRole role : {LineRole::rival, LineRole::level, LineRole::main}) {
    for (const FigureLine& line : panel_->lines) {
      if (line.role == role) fill_line(line, series++, bands);
    }
  }
  for (std::size_t i = 0; i < bands_.size(); ++i) bands_[i]->setVisible(i < bands);
}

void PanelChart::fill_line(const FigureLine& line, std::size_t series, std::size_t& bands) {
  const auto points = points_within(line.points, framing_.x);
  QList<QPointF> middle;
  QList<QPointF> upper;
  QList<QPointF> lower;
  for (const FigurePoint& point : thinned(points, framing_.detail)) {
    middle << QPointF(along(point.x), point.y);
    if (point.count < 2 || line.role != LineRole::main) continue;
    upper << QPointF(along(point.x), point.y + point.spread);
    lower << QPointF(along(point.x), point.y - point.spread);
  }
  if (series == lines_.size()) attach(lines_.emplace_back(new QLineSeries));
  const double full_width = framing_.look.printed ? 1.5 : 2;
  lines_[series]->setPen(pen_of(line.stroke, line.role, is_dense(*panel_, points.size()) ? 1 : full_width));
  lines_[series]->replace(middle);
  if (upper.size() < 2) return;

  if (bands == bands_.size()) {
    auto* added = new QAreaSeries(new QLineSeries(this), new QLineSeries(this));
    attach(bands_.emplace_back(added));
  }
  QAreaSeries& band = *bands_[bands++];
  QColor tint = color_of(line.stroke, line.role);
  tint.setAlphaF(0.16F);
  band.setPen(Qt::NoPen);
  band.setBrush(tint);
  band.upperSeries()->replace(upper);
  band.lowerSeries()->replace(lower);
}

}  // namespace outspan
