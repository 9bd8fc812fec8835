#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/io/table.h"
#include "core/analysis/statistics/statistics.h"
#include "ui/common/theme/marks.h"

// Every plot in Analyse is a table whose cells may be drawn as bars, so each has its numbers, can be walked with the
// keyboard and can be exported. These structs say what to show and nothing of how; all their text is plain.

namespace outspan {

struct SheetCell {
  enum class Shape { label, number, bar, heat, interval, dot };
  enum class Tint { neutral, accent, right, wrong };

  Shape shape = Shape::label;
  QString text;
  double fill = 0;    // of a bar, a heat cell or a dot, from 0 to 1
  Interval interval;  // in points; a column's intervals share one scale
  Tint tint = Tint::neutral;
  std::optional<ModelMark> mark;  // a label's badge; any other shape's colour
  bool strong = false;
  bool faint = false;                 // rests on few questions, or is beside the point
  std::optional<std::string> filter;  // the questions that a click opens; empty for all that are analysed
  QString tip;
  std::string split;  // that the filter is for, if it is not the one in view
};

struct SheetColumn {
  QString title;
  int grow = 0;  // its share of any spare width; columns with the same share get one width and one scale
  std::optional<ModelMark> mark;
};

struct Sheet {
  QString title;  // a sheet without one is not shown
  QString note;
  std::vector<SheetColumn> columns;
  std::vector<std::vector<SheetCell>> rows;  // a row of one cell heads a section
  bool striped = false;
  Names warnings;  // about its models; they go with it into every export
};

SheetCell label_cell(const QString& text, std::optional<std::string> filter = {});
SheetCell count_cell(std::size_t count, std::string filter);
// A score or a share, from 0 to 100.
SheetCell percent_bar(double percent, std::string filter, std::optional<ModelMark> mark = {});
// "41.2 (36.0 to 46.6)", with a bar.
SheetCell share_bar(const Interval& share, std::string filter, std::optional<ModelMark> mark = {});
SheetCell number_cell(double value, int decimals, std::string filter);
// One measure of a difference, with the sample and the wins and losses in its tooltip.
SheetCell interval_cell(const Difference& difference, const Interval& interval, std::string filter);

TextTable sheet_table(const Sheet& sheet);

}  // namespace outspan
