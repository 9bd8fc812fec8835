#pragma once

#include <QImage>

#include "ui/charts/print/printable.h"

namespace outspan {

constexpr double points_in_a_mm = 72 / 25.4;

struct PrintStyle {
  double width_mm = 77;
  double type_size = 8;  // in points
  bool grey = false;
  std::vector<bool> chosen;  // for each of the plot's parts; those beyond its end are chosen
};

// A plot laid out at the size that it will have in the paper.
class Printer {
 public:
  Printer(const Printable& plot, PrintStyle style);

  // In whole points, as a PDF's page is.
  QSize size() const { return size_; }
  bool fits() const;

  QImage image(double pixels_in_a_point) const;
  std::string pdf() const;
  std::string svg() const;
  std::string png() const;

 private:
  double points_in_a_unit() const;
  int asked_width() const;
  void paint(QPaintDevice& device, double dots_in_a_point) const;

  PrintStyle style_;
  Drawing drawing_;
  QSize size_;
};

}  // namespace outspan
