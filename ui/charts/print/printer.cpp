#include "ui/charts/print/printer.h"

#include <QApplication>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "ui/common/theme/paper.h"

namespace outspan {
namespace {

constexpr int font_units = 12;
constexpr int points_in_an_inch = 72;

// A size in pixels means the same on every device, and unhinted letters keep their widths when scaled.
QFont layout_font() {
  QFont font = QApplication::font();
  font.setPixelSize(font_units);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

}  // namespace

Printer::Printer(const Printable& plot, PrintStyle style) : style_(std::move(style)) {
  style_.chosen.resize(plot.parts.size(), true);
  const PaperColors paper(style_.grey);
  const double width = std::floor(asked_width() / points_in_a_unit());
  drawing_ = plot.lay_out({width, layout_font(), style_.chosen});
  const QSizeF drawn = drawing_.size * points_in_a_unit();
  size_ = {std::max(asked_width(), qRound(drawn.width())), std::max(1, qCeil(drawn.height()))};
}

double Printer::points_in_a_unit() const {
  return style_.type_size / font_units;
}

int Printer::asked_width() const {
  return qFloor(style_.width_mm * points_in_a_mm);
}

bool Printer::fits() const {
  return size_.width() <= asked_width();
}

void Printer::paint(QPaintDevice& device, double dots_in_a_point) const {
  const PaperColors paper(style_.grey);
  QPainter painter(&device);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(layout_font());
  const double scale = dots_in_a_point * points_in_a_unit();
  painter.scale(scale, scale);
  drawing_.paint(painter);
}

QImage Printer::image(double pixels_in_a_point) const {
  QImage image(size_ * pixels_in_a_point, QImage::Format_RGB32);
  image.fill(Qt::white);
  paint(image, pixels_in_a_point);
  const int pixels_in_a_metre = qRound(pixels_in_a_point * points_in_a_mm * 1000);
  image.setDotsPerMeterX(pixels_in_a_metre);
  image.setDotsPerMeterY(pixels_in_a_metre);
  return image;
}

std::string Printer::pdf() const {
  constexpr int dots_in_a_point = 10;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(points_in_an_inch * dots_in_a_point);
  writer.setPageSize(QPageSize(size_, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  paint(writer, dots_in_a_point);
  return buffer.data().toStdString();
}

std::string Printer::svg() const {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QSvgGenerator writer(QSvgGenerator::SvgVersion::Svg11);  // which, unlike the default, can clip
  writer.setOutputDevice(&buffer);
  writer.setResolution(points_in_an_inch);
  writer.setSize(size_);
  writer.setViewBox(QRect(QPoint(), size_));
  paint(writer, 1);
  return buffer.data().toStdString();
}

std::string Printer::png() const {
  constexpr double pixels_in_an_inch = 400;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  image(pixels_in_an_inch / points_in_an_inch).save(&buffer, "PNG");
  return buffer.data().toStdString();
}

}  // namespace outspan
