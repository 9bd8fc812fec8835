#include "ui/charts/figure_file.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QScreen>
#include <QSvgGenerator>

#include "core/base/error.h"
#include "ui/charts/figure_scene.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

void paint_scene(FigureScene& scene, QPaintDevice& device) {
  QPainter painter(&device);
  painter.setRenderHint(QPainter::Antialiasing);
  scene.render(&painter, scene.sceneRect(), scene.sceneRect());
}

QByteArray picture_of(FigureScene& scene, const QString& format) {
  const QSize size = scene.sceneRect().size().toSize();
  // Fonts are sized in points, so the file needs the resolution that the scene was laid out at.
  const int resolution = qRound(QGuiApplication::primaryScreen()->logicalDotsPerInch());
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (format == ".svg") {
    QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11);  // which, unlike the default, can clip
    svg.setOutputDevice(&buffer);
    svg.setResolution(resolution);
    svg.setSize(size);
    svg.setViewBox(scene.sceneRect());
    paint_scene(scene, svg);
  } else if (format == ".pdf") {
    QPdfWriter pdf(&buffer);
    pdf.setResolution(resolution);
    pdf.setPageSize(QPageSize(QSizeF(size) / resolution, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint_scene(scene, pdf);
  } else {
    QImage image(size * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paint_scene(scene, image);
    image.save(&buffer, "PNG");
  }
  return buffer.data();
}

}  // namespace

void save_figure(const Figure& figure, QSize size, std::optional<Extent> zoom, const Path& file) {
  const QString format = qs(file.extension().string()).toLower();
  if (format == ".csv") {
    write_file(file, figure_csv(figure));
  } else if (format == ".svg" || format == ".pdf" || format == ".png") {
    FigureScene scene;
    scene.present(figure, size, zoom, /*dark=*/false);
    write_file(file, picture_of(scene, format).toStdString());
  } else {
    throw InputError(strf("Cannot export {}; end the name in .svg, .pdf, .png or .csv.", file.string()));
  }
}

}  // namespace outspan
