#include "ui/analyse/printable_sheet.h"

#include <QRegularExpression>

#include <QPainter>
#include "ui/analyse/sheet_drawing.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

constexpr std::size_t rows_in_a_part = 12;

// Rows [begin, end) of a sheet, or some of its columns.
struct SheetPart {
  QString name;
  bool of_rows = false;
  std::size_t begin = 0;
  std::size_t end = 0;
};

std::vector<SheetPart> row_parts(const Sheet& sheet) {
  std::vector<SheetPart> parts;
  const bool has_sections = !sheet.rows.empty() && sheet.rows.front().size() == 1;
  for (std::size_t row = 0; row < sheet.rows.size(); ++row) {
    if (has_sections && sheet.rows[row].size() == 1) parts.push_back({sheet.rows[row].front().text, true, row});
    if (!has_sections && row % rows_in_a_part == 0) {
      const std::size_t last = std::min(row + rows_in_a_part, sheet.rows.size());
      parts.push_back({QString("Rows %1 to %2").arg(row + 1).arg(last), true, row});
    }
    parts.back().end = row + 1;
  }
  if (parts.size() == 1) parts.clear();
  return parts;
}

std::vector<SheetPart> parts_of(const Sheet& sheet) {
  std::vector<SheetPart> parts = row_parts(sheet);
  for (std::size_t column = naming_columns(sheet); column < sheet.columns.size(); ++column) {
    parts.push_back({"Column: " + sheet.columns[column].title, false, column, column + 1});
  }
  return parts;
}

Sheet chosen_of(Sheet sheet, const std::vector<bool>& chosen) {
  const std::vector<SheetPart> parts = parts_of(sheet);
  // From the back, so that the places of the parts still to come hold.
  for (std::size_t index = parts.size(); index-- > 0;) {
    if (chosen[index]) continue;
    const SheetPart& part = parts[index];
    const auto erase_from = [&part](auto& items) {
      if (items.size() < part.end) return;
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(part.begin),
                  items.begin() + static_cast<std::ptrdiff_t>(part.end));
    };
    if (part.of_rows) {
      erase_from(sheet.rows);
      continue;
    }
    erase_from(sheet.columns);
    for (std::vector<SheetCell>& row : sheet.rows) {
      if (row.size() > 1) erase_from(row);
    }
  }
  return sheet;
}

Drawing with_warnings(const Drawing& plot, const Names& warnings, const QFont& font) {
  if (warnings.empty()) return plot;
  const QString text = qs_list(warnings).join('\n');
  const QRectF below(0, plot.size.height(), plot.size.width(), 1e4);
  const double bottom = QFontMetricsF(font).boundingRect(below, Qt::TextWordWrap, text).bottom();
  return {{plot.size.width(), std::ceil(bottom) + 2}, [=](QPainter& painter) {
            plot.paint(painter);
            painter.setFont(font);
            painter.setPen(colors().text);
            painter.drawText(below, Qt::TextWordWrap, text);
          }};
}

}  // namespace

Printable printable_sheet(const Sheet& sheet) {
  static const QRegularExpression not_a_word("\\W+", QRegularExpression::UseUnicodePropertiesOption);
  Printable plot{.name = sheet.title.toLower().replace(not_a_word, "-").left(60)};
  for (const SheetPart& part : parts_of(sheet)) plot.parts << part.name;
  plot.lay_out = [sheet](const PrintLayout& layout) {
    return with_warnings(sheet_drawing(chosen_of(sheet, layout.chosen), layout.width, layout.font), sheet.warnings,
                         layout.font);
  };
  const auto written_by = [&sheet](std::string (*write)(const TextTable&)) {
    return [sheet, write](const std::vector<bool>& chosen) { return write(sheet_table(chosen_of(sheet, chosen))); };
  };
  plot.numbers = {{"LaTeX table", "tex", written_by(to_latex)},
                  {"Markdown table", "md", written_by(to_markdown)},
                  {"CSV for spreadsheets", "csv", written_by(to_csv)}};
  return plot;
}

}  // namespace outspan
