#pragma once

#include <QString>
#include <optional>
#include <span>
#include <string>
#include <vector>

// What a chart shows, with nothing of how it is drawn. All its text is plain.

namespace outspan {

struct FigurePoint {
  double x = 0;
  double y = 0;
  double spread = 0;  // the band reaches this far above and below
  int count = 1;      // of the values that y is the mean of
};

struct FigureMark {
  enum class Kind { start, selected, best };
  Kind kind = Kind::start;
  std::size_t point = 0;
  QString note;  // for the tooltip
};

// How a line looks. Lines of one name look alike in every panel, and share an entry in the legend.
struct Stroke {
  int color = 0;   // as series_color() takes it
  int dash = 0;    // 0 is solid
  int symbol = 0;  // 0 is a dot
};

// Rivals are faint, and a level is a value to beat. Each of the two has one entry in the legend, whatever its names.
enum class LineRole { main, rival, level };

struct FigureLine {
  QString name;
  Stroke stroke;
  std::vector<FigurePoint> points;  // finite, in order of x
  std::vector<FigureMark> marks;
  std::optional<std::size_t> source;  // makes its points clickable, and means something to whoever made the figure
  LineRole role = LineRole::main;
  QString label;               // what sets it apart from the lines of its name in other panels, such as its rate
  std::vector<QString> notes;  // for each point's tooltip, or none
};

struct FigurePanel {
  int row = 0;  // a row too long for the view wraps
  QString title;
  QString x_label;
  QString y_label;
  std::vector<FigureLine> lines;
};

// All its panels have the same x range.
struct Figure {
  std::vector<FigurePanel> panels;  // in order of row
  bool log_x = false;               // then every x must be above 0; otherwise x counts updates, from 0
  QString level_name = "starting model";
};

struct Extent {
  double low = 0;
  double high = 0;
  double size() const { return high - low; }
};

struct PointPlace {
  std::size_t panel = 0;
  std::size_t line = 0;
  std::size_t point = 0;
  bool operator==(const PointPlace&) const = default;
};

// The points inside `range`, and one more on each side so that the line reaches the edges.
std::span<const FigurePoint> points_within(std::span<const FigurePoint> points, Extent range);

// Keeps the ends, and the lowest and highest point of each of `columns` equal stretches of x, so no spike is lost.
std::vector<FigurePoint> thinned(std::span<const FigurePoint> points, int columns);

QString name_of_mark(FigureMark::Kind kind);

// A row for every point.
std::string figure_csv(const Figure& figure);

}  // namespace outspan
