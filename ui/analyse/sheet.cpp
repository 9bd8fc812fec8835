#include "ui/analyse/sheet.h"

#include "ui/common/numbers.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

QString signed_points(double points) {
  return qs(strf("{:+.2f}", points)).replace('-', u'−');
}

}  // namespace

SheetCell label_cell(const QString& text, std::optional<std::string> filter) {
  return {.text = text, .filter = std::move(filter), .tip = text};
}

SheetCell count_cell(std::size_t count, std::string filter) {
  SheetCell cell{.shape = SheetCell::Shape::number, .text = grouped(count), .faint = count == 0};
  if (count > 0) cell.filter = std::move(filter);
  return cell;
}

SheetCell percent_bar(double percent, std::string filter, std::optional<ModelMark> mark) {
  return {.shape = SheetCell::Shape::bar,
          .text = QString::number(percent, 'f', 2),
          .fill = percent / 100,

          .mark = mark,
          .filter = std::move(filter)};
}

SheetCell share_bar(const Interval& share, std::string filter, std::optional<ModelMark> mark) {
  SheetCell cell = percent_bar(share.difference, std::move(filter), mark);
  cell.text = qs(strf("{:.1f} ({:.0f} to {:.0f})", share.difference, share.low, share.high));
  cell.tip = qs(strf("{:.2f}, with a 95% interval of {:.2f} to {:.2f}", share.difference, share.low, share.high));
  return cell;
}

SheetCell number_cell(double value, int decimals, std::string filter) {
  return {
      .shape = SheetCell::Shape::number, .text = QString::number(value, 'f', decimals), .filter = std::move(filter)};
}

SheetCell interval_cell(const Difference& difference, const Interval& interval, std::string filter) {
  using enum SheetCell::Tint;
  const QString range = signed_points(interval.low) + " to " + signed_points(interval.high);
  const QString verdict = difference.passages < 2 ? "Inconclusive: one passage says nothing about others."
                          : interval.conclusive() ? "The 95% interval leaves out zero."
                                                  : "Inconclusive: the 95% interval includes zero.";
  return {.shape = SheetCell::Shape::interval,
          .text = QString("%1 (%2)").arg(signed_points(interval.difference),
                                         difference.passages < 2 ? "one passage" : range),
          .interval = difference.passages < 2 ? Interval{interval.difference, interval.difference, interval.difference}
                                              : interval,
          .tint = !interval.conclusive()    ? neutral
                  : interval.difference > 0 ? right
                                            : wrong,
          .filter = std::move(filter),
          .tip = QString("%1\n%2 in %3. Wins: %4. Losses: %5.")
                     .arg(verdict, counted(difference.questions, "question"), counted(difference.passages, "passage"),
                          grouped(difference.wins), grouped(difference.losses))};
}

TextTable sheet_table(const Sheet& sheet) {
  TextTable table{.caption = sheet.title.toStdString(), .notes = sheet.warnings};
  for (const SheetColumn& column : sheet.columns) table.columns.push_back({column.title.toStdString(), true});
  for (const auto& cells : sheet.rows) {
    Names& row = table.rows.emplace_back(sheet.columns.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const SheetCell& cell = cells[i];
      row[i] = cell.text.toStdString();
      // A spreadsheet should read a count as a number, and nothing else as a formula.
      if (cell.shape == SheetCell::Shape::label || cell.shape == SheetCell::Shape::interval) {
        table.columns[i].numeric &= row[i].empty();
      } else {
        std::erase(row[i], ',');
      }
    }
  }
  return table;
}

}  // namespace outspan
