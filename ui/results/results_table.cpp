#include "ui/results/results_table.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/results/results_model.h"

namespace outspan {
namespace {

constexpr int padding = 6;

QFont detail_font(const QFont& font) {
  return scaled_font(font, 0.88);
}

void draw_line(QPainter& painter, const QRect& area, Qt::Alignment alignment, const QString& text) {
  painter.drawText(area, static_cast<int>(alignment),
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

// A thin line starts each pair of columns, and what follows the last.
void draw_divider(QPainter& painter, const QRect& area, const QAbstractItemModel& model, int column) {
  const auto group = [&](int of) { return model.headerData(of, Qt::Horizontal, ResultsModel::group_role); };
  painter.setPen(colors().border);
  if (column > 0 && group(column) != group(column - 1)) painter.drawLine(area.topLeft(), area.bottomLeft());
}

class PairedHeader : public QHeaderView {
 public:
  explicit PairedHeader(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {}

  QSize sizeHint() const override { return {0, 2 * fontMetrics().height() + 10}; }

 protected:
  void paintSection(QPainter* painter, const QRect& area, int section) const override {
    const auto header = [&](int role) { return model()->headerData(section, Qt::Horizontal, role); };
    painter->fillRect(area, colors().window);
    draw_divider(*painter, area, *model(), section);
    painter->drawLine(area.bottomLeft(), area.bottomRight());
    painter->setClipRect(area);

    // Both columns of a pair draw their own half of its title.
    QRect top = area.adjusted(0, 4, 0, -area.height() / 2);
    QString title = header(Qt::DisplayRole).toString();
    title == "F1" ? top.adjust(-sectionSize(section - 1), 0, 0, 0) : top.adjust(0, 0, sectionSize(section + 1), 0);
    painter->setFont(scaled_font(font(), 1, /*bold=*/true));
    painter->setPen(colors().text);
    draw_line(*painter, top.adjusted(2, 0, -2, 0), Qt::AlignCenter, header(ResultsModel::group_role).toString());

    if (section == sortIndicatorSection()) title += sortIndicatorOrder() == Qt::AscendingOrder ? " ↑" : " ↓";
    painter->setFont(font());
    painter->setPen(colors().muted);
    draw_line(*painter, area.adjusted(padding, area.height() / 2, -padding, -4),
              header(Qt::TextAlignmentRole).value<Qt::Alignment>(), title);
  }
};

class TwoLineDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& given, const QModelIndex& index) const override {
    QStyleOptionViewItem option = given;
    initStyleOption(&option, index);
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, option.palette.highlight());
    draw_divider(*painter, option.rect, *index.model(), index.column());
    QRect area = option.rect.adjusted(padding, 3, -padding, -3);
    if (!option.icon.isNull()) {
      const int side = option.fontMetrics.height() + 2;
      option.icon.paint(painter, {area.left(), area.center().y() - side / 2, side, side});
      area.setLeft(area.left() + side + padding + 2);
    }
    const QString detail = index.data(ResultsModel::detail_role).toString();
    const int half = detail.isEmpty() ? 0 : area.height() / 2;
    painter->setFont(option.font);
    painter->setPen(option.palette.color(QPalette::Text));
    draw_line(*painter, area.adjusted(0, 0, 0, -half), option.displayAlignment, option.text);
    painter->setFont(detail_font(given.font));
    painter->setPen(colors().muted);
    draw_line(*painter, area.adjusted(0, half, 0, 0), option.displayAlignment, detail);
    painter->restore();
  }
};

int column_width(const ScoreColumn& column, const QFont& font) {
  const QFontMetrics bold(scaled_font(font, 1, /*bold=*/true));
  const QFontMetrics small(detail_font(font));
  switch (column.kind) {
    case ScoreColumn::Kind::model:
      return 20 * bold.averageCharWidth();
    case ScoreColumn::Kind::difference:
      return small.horizontalAdvance("[+00.0, +00.0]¶");
    case ScoreColumn::Kind::answered:
      return QFontMetrics(font).horizontalAdvance(qs(column.title + " ↑"));
    case ScoreColumn::Kind::time:
      return QFontMetrics(font).horizontalAdvance("00 h 00 min");
    case ScoreColumn::Kind::method:
      return small.horizontalAdvance("selected on reported");
    default:
      return std::clamp(bold.horizontalAdvance(qs(column.group)) / 2 - padding - 2, bold.horizontalAdvance("100.00§"),
                        2 * bold.horizontalAdvance("100.00"));
  }
}

}  // namespace

ResultsTable::ResultsTable(ResultsModel& model, QWidget* parent)
    : QTableView(parent), model_(model), sorted_(new QSortFilterProxyModel(this)) {
  sorted_->setSourceModel(&model);
  sorted_->setSortRole(ResultsModel::sort_role);
  sorted_->setDynamicSortFilter(false);
  setHorizontalHeader(new PairedHeader(this));
  setModel(sorted_);
  setItemDelegate(new TwoLineDelegate(this));
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  setTabKeyNavigation(false);
  setAlternatingRowColors(true);
  setShowGrid(false);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 8);
  horizontalHeader()->setSectionsClickable(true);
  horizontalHeader()->setSortIndicatorClearable(true);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
  connect(sorted_, &QAbstractItemModel::modelReset, this, &ResultsTable::fit_columns);
}

std::vector<int> ResultsTable::rows() const {
  std::vector<int> rows;
  rows.reserve(sorted_->rowCount());
  for (int row = 0; row < sorted_->rowCount(); ++row)
    rows.push_back(sorted_->mapToSource(sorted_->index(row, 0)).row());
  return rows;
}

std::vector<int> ResultsTable::chosen_rows() const {
  QModelIndexList chosen = selectionModel()->selectedRows();
  std::sort(chosen.begin(), chosen.end());
  std::vector<int> rows;
  for (const QModelIndex& index : chosen) rows.push_back(sorted_->mapToSource(index).row());
  return rows;
}

void ResultsTable::choose_rows(const std::vector<int>& rows) {
  QItemSelection selection;
  for (const int row : rows) {
    const QModelIndex index = sorted_->mapFromSource(model_.index(row, 0));
    selection.select(index, index);
  }
  if (!rows.empty()) selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
  selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void ResultsTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fit_columns();
}

// Room to spare goes to the names first.
void ResultsTable::fit_columns() {
  std::vector<int> widths;
  int spare = viewport()->width();
  for (const ScoreColumn& column : model_.columns()) {
    spare -= widths.emplace_back(column_width(column, font()) + 2 * padding + 1);
  }
  if (widths.empty()) return;
  spare = std::max(spare, 0);
  const int each = std::max(spare - widths[0] / 2, 0) / static_cast<int>(widths.size());
  widths[0] += spare - each * static_cast<int>(widths.size());
  for (int column = 0; column < std::ssize(widths); ++column) setColumnWidth(column, widths[column] + each);
}

}  // namespace outspan
