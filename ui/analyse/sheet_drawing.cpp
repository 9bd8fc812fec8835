#include "ui/analyse/sheet_drawing.h"

#include <QPainter>
#include <QRegularExpression>

#include "ui/analyse/sheet_painting.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

struct PlacedColumn {
  std::size_t column = 0;
  double left = 0;
  double width = 0;
};

// The columns that stand beside each other.
using Band = std::vector<PlacedColumn>;

bool holds_intervals(const Sheet& sheet, std::size_t column) {
  return std::ranges::any_of(sheet.rows, [column](const std::vector<SheetCell>& row) {
    return column < row.size() && row[column].shape == SheetCell::Shape::interval;
  });
}

// Where a cell has no room beside its row's name, long labels are cut, and an interval's line alone shows its ends.
Sheet narrowed(Sheet sheet, double width, const QFont& font) {
  static const QRegularExpression ends(R"( \(.* to .*\))");
  const std::vector<ColumnScale> scales = scales_of(sheet, font);
  for (std::vector<SheetCell>& row : sheet.rows) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (scales.front().least_width + scales[column].least_width <= width) continue;
      if (row[column].shape == SheetCell::Shape::interval) row[column].text.remove(ends);
      for (SheetCell* cell : {&row.front(), &row[column]}) {
        if (cell->shape == SheetCell::Shape::label)
          cell->text = QFontMetricsF(font).elidedText(cell->text, Qt::ElideMiddle, 0.4 * width);
      }
    }
  }
  return sheet;
}

class SheetPrint {
 public:
  SheetPrint(Sheet sheet, double width, const QFont& font)
      : sheet_(std::move(sheet)),
        font_(font),
        scales_(scales_of(sheet_, font)),
        row_height_(std::ceil(QFontMetricsF(font).height()) + 5),
        width_(width) {
    break_into_bands();
    for (Band& band : bands_) share_width(band);
    place_key();
  }

  QSizeF size() const { return {width_, key_height_ + band_height() * static_cast<double>(bands_.size())}; }

  void paint(QPainter& painter) const {
    for (const auto& [cell, area] : key_) paint_one(painter, area, cell, {});
    double top = key_height_;
    for (const Band& band : bands_) {
      paint_band(painter, band, top);
      top += band_height();
    }
  }

 private:
  double title_height() const { return 2 * row_height_ - 6; }
  double band_height() const { return title_height() + row_height_ * static_cast<double>(sheet_.rows.size()) + 6; }

  double least_width(const Band& band) const {
    double sum = 0;
    for (const PlacedColumn& placed : band) sum += scales_[placed.column].least_width;
    return sum;
  }

  void break_into_bands() {
    Band names;
    for (std::size_t column = 0; column < naming_columns(sheet_); ++column) names.push_back({column});
    bands_ = {names};
    for (std::size_t column = names.size(); column < sheet_.columns.size(); ++column) {
      // A score stays with the difference that follows it.
      const bool paired = !holds_intervals(sheet_, column) && holds_intervals(sheet_, column + 1);
      const double needed = scales_[column].least_width + (paired ? scales_[column + 1].least_width : 0);
      const bool full = least_width(bands_.back()) + needed > width_;
      if (full && bands_.back().size() > names.size()) bands_.push_back(names);
      bands_.back().push_back({column});
    }
    for (const Band& band : bands_) width_ = std::max(width_, least_width(band));
  }

  void share_width(Band& band) const {
    int shares = 0;
    for (const PlacedColumn& placed : band) shares += sheet_.columns[placed.column].grow;
    const double share = (width_ - least_width(band)) / std::max(shares, 1);
    double left = 0;
    for (PlacedColumn& placed : band) {
      placed.left = left;
      placed.width = scales_[placed.column].least_width + share * sheet_.columns[placed.column].grow;
      left += placed.width;
    }
  }

  // A model's column is too narrow for its name, so the names stand above, unless the rows give them.
  void place_key() {
    QPointF next;
    for (const SheetColumn& column : sheet_.columns) {
      const auto names_it = [&](const auto& row) {
        return row.front().mark == column.mark && row.front().text == column.title;
      };
      if (!column.mark || std::ranges::any_of(sheet_.rows, names_it)) continue;
      const double width = std::min(width_, QFontMetricsF(font_).horizontalAdvance(column.title) + 40);
      if (next.x() + width > width_) next = {0, next.y() + row_height_};
      key_.emplace_back(SheetCell{.text = column.title, .mark = column.mark}, QRectF(next, QSizeF(width, row_height_)));
      next.rx() += width;
      key_height_ = next.y() + row_height_;
    }
  }

  void paint_one(QPainter& painter, const QRectF& area, const SheetCell& cell, const ColumnScale& scale) const {
    painter.save();
    painter.setFont(font_);
    paint_cell(painter, area, cell, scale);
    painter.restore();
  }

  void paint_band(QPainter& painter, const Band& band, double top) const {
    for (const auto& [column, left, width] : band) {
      SheetColumn head = sheet_.columns[column];
      if (head.mark) head.title.clear();
      painter.setFont(font_);
      paint_title(painter, {left, top, width, title_height()}, head, scales_[column]);
    }
    QRectF line(0, top + title_height(), band.empty() ? 0 : band.back().left + band.back().width, row_height_);
    for (std::size_t index = 0; index < sheet_.rows.size(); ++index, line.translate(0, row_height_)) {
      const std::vector<SheetCell>& row = sheet_.rows[index];
      const bool heading = row.size() == 1;
      if (heading || (sheet_.striped && index % 2 == 1))
        painter.fillRect(line, blend(colors().text, colors().surface, 0.05));
      if (heading) paint_one(painter, line, row.front(), {});
      for (const auto& [column, left, width] : band) {
        if (!heading && column < row.size())
          paint_one(painter, {left, line.top(), width, row_height_}, row[column], scales_[column]);
      }
    }
  }

  Sheet sheet_;
  QFont font_;
  std::vector<ColumnScale> scales_;
  double row_height_;
  double width_;
  std::vector<Band> bands_;
  std::vector<std::pair<SheetCell, QRectF>> key_;
  double key_height_ = 0;
};

}  // namespace

std::size_t naming_columns(const Sheet& sheet) {
  const auto full = std::ranges::find_if(sheet.rows, [](const auto& row) { return row.size() > 1; });
  if (full == sheet.rows.end()) return std::min<std::size_t>(1, sheet.columns.size());
  const auto dots = std::ranges::count(*full, SheetCell::Shape::dot, &SheetCell::shape);
  return std::max<std::size_t>(1, dots);
}

Drawing sheet_drawing(const Sheet& sheet, double width, const QFont& font) {
  const auto print = std::make_shared<const SheetPrint>(narrowed(sheet, width, font), width, font);
  return {print->size(), [print](QPainter& painter) { print->paint(painter); }};
}

}  // namespace outspan
