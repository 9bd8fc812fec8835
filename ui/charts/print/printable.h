#pragma once

#include <QFont>
#include <QSizeF>
#include <QStringList>
#include <functional>
#include <string>
#include <vector>

class QPainter;

// All that the export dialog needs to know about a plot. Whatever can make a Printable can be exported.

namespace outspan {

// A plot is laid out in pixels of `font`, as on the screen. The whole is then scaled so that this font has the type
// size asked for, so a plot should set no text in a smaller one.
struct PrintLayout {
  double width = 0;
  QFont font;
  std::vector<bool> chosen;  // for each of Printable::parts
};

struct Drawing {
  QSizeF size;  // wider than asked only if the plot cannot be made narrower
  std::function<void(QPainter&)> paint;
};

// A way to save a plot's numbers.
struct NumbersFormat {
  QString name;
  QString extension;
  std::function<std::string(const std::vector<bool>& chosen)> text;
};

struct Printable {
  QString name;       // of the file; the choice of parts is remembered under it too
  QStringList parts;  // the panels, sections or columns that can be left out
  // It and the drawing are called with PaperColors in force.
  std::function<Drawing(const PrintLayout&)> lay_out;
  std::vector<NumbersFormat> numbers;
};

}  // namespace outspan
