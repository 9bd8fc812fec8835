#include "ui/analyse/sheet_view.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include "ui/analyse/sheet_painting.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {

class SheetModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void set_sheet(Sheet sheet, const QFont& font) {
    beginResetModel();
    sheet_ = std::move(sheet);
    scales_ = scales_of(sheet_, font);
    endResetModel();
  }

  const Sheet& sheet() const { return sheet_; }
  const ColumnScale& scale(int column) const { return scales_.at(column); }
  const SheetCell& cell(const QModelIndex& index) const {
    static const SheetCell blank;
    const bool there = index.isValid() && index.column() < std::ssize(sheet_.rows[index.row()]);
    return there ? sheet_.rows[index.row()][index.column()] : blank;
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(sheet_.rows.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(scales_.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const SheetCell& shown = cell(index);
    if (role == Qt::DisplayRole) return shown.text;
    if (role != Qt::ToolTipRole) return {};
    QStringList lines;
    if (!shown.tip.isEmpty()) lines << shown.tip;
    if (shown.filter)
      lines << "Click to open in Compare: " + (shown.filter->empty() ? "all of them" : qs(*shown.filter));
    return lines.isEmpty() ? QVariant() : plain_tip(lines.join('\n'));
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) return {};
    const SheetColumn& column = sheet_.columns[section];
    if (role == Qt::ToolTipRole && column.mark) return plain_tip(column.title);
    return role == Qt::DisplayRole ? column.title : QVariant();
  }

 private:
  Sheet sheet_;
  std::vector<ColumnScale> scales_;
};

namespace {

class SheetDelegate : public QStyledItemDelegate {
 public:
  SheetDelegate(const SheetModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const SheetCell& cell = model_.cell(index);
    const bool pointed = cell.filter && option.state.testFlag(QStyle::State_MouseOver);
    painter->save();
    painter->setFont(option.font);
    if (model_.sheet().rows[index.row()].size() == 1) {
      painter->fillRect(option.rect, blend(colors().text, colors().surface, 0.05));
    } else if (model_.sheet().striped && index.row() % 2 == 1) {
      painter->fillRect(option.rect, option.palette.alternateBase());
    }
    paint_cell(*painter, option.rect, cell, model_.scale(index.column()));
    if (pointed || option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange)) {
      painter->setPen(QPen(colors().accent, 1.5));
      painter->setBrush(Qt::NoBrush);
      painter->drawRoundedRect(QRectF(option.rect).adjusted(1, 1, -1, -1), 3, 3);
    }
    painter->restore();
  }

 private:
  const SheetModel& model_;
};

class SheetHeader : public QHeaderView {
 public:
  explicit SheetHeader(const SheetModel& model) : QHeaderView(Qt::Horizontal), model_(model) {
    setSectionResizeMode(Fixed);
    setMinimumSectionSize(1);
    setStretchLastSection(true);
  }

  QSize sizeHint() const override { return {0, 2 * fontMetrics().height() + 4}; }

 protected:
  void paintSection(QPainter* painter, const QRect& area, int section) const override {
    paint_title(*painter, area, model_.sheet().columns.at(section), model_.scale(section));
  }

 private:
  const SheetModel& model_;
};

}  // namespace

SheetView::SheetView(QWidget* parent) : QTableView(parent), model_(new SheetModel(this)) {
  setHorizontalHeader(new SheetHeader(*model_));
  setModel(model_);
  setItemDelegate(new SheetDelegate(*model_, this));
  verticalHeader()->hide();

  setFrameShape(NoFrame);
  setShowGrid(false);
  setSelectionMode(NoSelection);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollMode(ScrollPerPixel);
  setMouseTracking(true);
  viewport()->setAttribute(Qt::WA_Hover);
  connect(this, &QTableView::clicked, this, &SheetView::choose);
}

const Sheet& SheetView::sheet() const {
  return model_->sheet();
}

void SheetView::set_sheet(Sheet sheet) {
  // Coming back from Compare, or to a result that has just come in, the reader finds the same place.
  const bool same_plot = sheet.title == model_->sheet().title;
  const int scrolled = same_plot ? verticalScrollBar()->value() : 0;
  const QModelIndex current = same_plot ? currentIndex() : QModelIndex();
  clearSpans();
  model_->set_sheet(std::move(sheet), font());
  const int columns = model_->columnCount({});
  for (int row = 0; row < model_->rowCount({}); ++row) {
    if (model_->sheet().rows[row].size() == 1 && columns > 1) setSpan(row, 0, 1, columns);
  }
  setAccessibleName(model_->sheet().title);
  share_room();
  updateGeometries();
  setCurrentIndex(model_->index(current.row(), current.column()));
  verticalScrollBar()->setValue(scrolled);
  updateGeometry();
}

QSize SheetView::sizeHint() const {
  const int bar = horizontalScrollBar()->maximum() > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
  return {400, horizontalHeader()->sizeHint().height() + model_->rowCount({}) * least_row_height() + bar};
}

void SheetView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space) {
    choose(currentIndex());
  } else {
    QTableView::keyPressEvent(event);
  }
}

void SheetView::mouseMoveEvent(QMouseEvent* event) {
  viewport()->setCursor(model_->cell(indexAt(event->pos())).filter ? Qt::PointingHandCursor : Qt::ArrowCursor);
  QTableView::mouseMoveEvent(event);
}

void SheetView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  share_room();
  updateGeometry();
}

void SheetView::choose(const QModelIndex& index) {
  // A copy, because opening the questions may replace the sheet.
  if (const SheetCell cell = model_->cell(index); cell.filter) Q_EMIT chosen(*cell.filter, cell.split);
}

int SheetView::least_row_height() const {
  return fontMetrics().height() + 9;
}

void SheetView::share_room() {
  const int fitting = viewport()->height() / std::max(model_->rowCount({}), 1);
  verticalHeader()->setDefaultSectionSize(std::clamp(fitting, least_row_height(), least_row_height() * 3 / 2));

  const auto& columns = sheet().columns;
  int spare = viewport()->width();
  int shares = 0;
  for (int i = 0; i < std::ssize(columns); ++i) {
    spare -= model_->scale(i).least_width;
    shares += columns[i].grow;
  }
  for (int i = 0; i < std::ssize(columns); ++i) {
    setColumnWidth(i, model_->scale(i).least_width + std::max(spare, 0) * columns[i].grow / std::max(shares, 1));
  }
}

}  // namespace outspan
