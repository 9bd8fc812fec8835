#include "ui/charts/chart_view.h"

#include <QMouseEvent>
#include <QToolTip>

#include "ui/charts/figure_scene.h"
#include "ui/charts/print/plot_dialog.h"
#include "ui/charts/print/printable_figure.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

QString describe(const Figure& figure, PointPlace place) {
  const FigurePanel& panel = figure.panels[place.panel];
  const FigureLine& line = panel.lines[place.line];
  const FigurePoint& point = line.points[place.point];
  QString value = panel.y_label + ": " + number_text(point.y, 4);
  if (point.count > 1) value += " ± " + number_text(point.spread, 3) + " over " + counted(point.count, "seed");
  const QString name = line.label.isEmpty() ? line.name : line.name + ", " + line.label;
  QStringList rows{name, panel.x_label + ": " + number_text(point.x, 9), value};
  for (const FigureMark& mark : line.marks) {
    if (mark.point == place.point && !mark.note.isEmpty()) rows << mark.note;
  }
  if (place.point < line.notes.size()) rows << line.notes[place.point];
  rows.removeDuplicates();
  return rows.join('\n');
}

}  // namespace

ChartView::ChartView(QWidget* parent)
    : QGraphicsView(parent), figure_(std::make_shared<Figure>()), scene_(new FigureScene(this)) {
  setScene(scene_);
  setInteractive(false);
  setAlignment(Qt::AlignLeft | Qt::AlignTop);
  setRenderHint(QPainter::Antialiasing);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setViewportUpdateMode(FullViewportUpdate);
  setAccessibleName("Chart");
  viewport()->setMouseTracking(true);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  addAction("Export…", this, [this] { export_as("plot"); });
}

void ChartView::set_figure(std::shared_ptr<const Figure> figure) {
  figure_ = std::move(figure);
  drag_ = drag_ && drag_->panel < figure_->panels.size() ? drag_ : std::nullopt;
  hovered_.reset();
  redraw();
  if (viewport()->underMouse()) hover(scene_->point_near(mapToScene(viewport()->mapFromGlobal(QCursor::pos()))));
}

void ChartView::set_zoom(std::optional<Extent> zoom) {
  if (!zoom && !zoom_) return;
  zoom_ = zoom;
  hover(std::nullopt);
  redraw();
  Q_EMIT zoom_changed();
}

QPoint ChartView::position_of(PointPlace place) const {
  return mapFromScene(scene_->position_of(place));
}

void ChartView::export_as(const QString& name) {
  (new PlotDialog(printable_figure(name, figure_, zoom_), this))->open();
}

void ChartView::redraw() {
  scene_->present(*figure_, viewport()->size(), zoom_, {font()});
}

void ChartView::hover(std::optional<PointPlace> place) {
  if (place == hovered_) return;
  hovered_ = place;
  const bool clickable = place && figure_->panels[place->panel].lines[place->line].source;
  viewport()->setCursor(clickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
  if (place) {
    QToolTip::showText(viewport()->mapToGlobal(position_of(*place)), plain_tip(describe(*figure_, *place)), viewport());
  } else {
    QToolTip::hideText();
  }
  viewport()->update();
}

bool ChartView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) hover(std::nullopt);
  // The scene has no tooltips of its own, and would hide ours.
  return event->type() == QEvent::ToolTip || QGraphicsView::viewportEvent(event);
}

void ChartView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) redraw();
  QGraphicsView::changeEvent(event);
}

void ChartView::resizeEvent(QResizeEvent* event) {
  redraw();
  QGraphicsView::resizeEvent(event);
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  const QPointF position = mapToScene(event->pos());
  const std::optional<std::size_t> panel = scene_->panel_at(position);
  if (panel && event->button() == Qt::LeftButton) drag_ = {*panel, position.x(), position.x()};
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = mapToScene(event->pos());
  if (drag_) {
    const QRectF plot = scene_->plot(drag_->panel);
    drag_->to = std::clamp(position.x(), plot.left(), plot.right());
    viewport()->update();
  }
  hover(drag_ && drag_->moved() ? std::nullopt : scene_->point_near(position));
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (!drag) return;
  viewport()->update();
  if (drag->moved()) {
    const Extent range{scene_->x_at(drag->panel, std::min(drag->from, drag->to)),
                       scene_->x_at(drag->panel, std::max(drag->from, drag->to))};
    if (figure_->log_x || range.size() >= 1) set_zoom(range);
  } else if (const std::optional<PointPlace> place = scene_->point_near(mapToScene(event->pos()))) {
    if (figure_->panels[place->panel].lines[place->line].source) Q_EMIT point_clicked(*place);
  }
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  set_zoom(std::nullopt);
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*exposed*/) {
  if (drag_ && drag_->moved()) {
    const QRectF plot = scene_->plot(drag_->panel);
    QColor tint = colors().accent;
    tint.setAlphaF(0.18F);
    painter->fillRect(QRectF(QPointF(drag_->from, plot.top()), QPointF(drag_->to, plot.bottom())).normalized(), tint);
  }
  if (!hovered_) return;
  const QPointF centre = scene_->position_of(*hovered_);
  const double hovered_x = figure_->panels[hovered_->panel].lines[hovered_->line].points[hovered_->point].x;
  painter->setPen(QPen(colors().muted, 1, Qt::DotLine));
  for (std::size_t panel = 0; panel < figure_->panels.size(); ++panel) {
    const QRectF plot = scene_->plot(panel);
    const double x = scene_->position_of_x(panel, hovered_x);
    if (plot.left() <= x && x <= plot.right()) painter->drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()));
  }
  painter->setPen(QPen(colors().text, 1.5));
  painter->setBrush(Qt::NoBrush);
  painter->drawEllipse(centre, 6.0, 6.0);
}

}  // namespace outspan
