#include "ui/compare/questions/question_list.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/compare/questions/question_model.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/filter_menus.h"

namespace outspan {
namespace {

constexpr int mark_width = 20;

void paint_centred(QPainter& painter, const QVariant& icon, const QRect& cell, int side) {
  icon.value<QIcon>().paint(&painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, cell));
}

// Centres the marks, and draws a row as one piece rather than as cells.
class RowDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (option.state.testFlag(QStyle::State_Selected)) painter->fillRect(option.rect, option.palette.highlight());
    painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0),
                      blend(colors().border, colors().surface, 0.5));
    if (index.column() != QuestionModel::text_column) {
      paint_centred(*painter, index.data(Qt::DecorationRole), option.rect, 14);
      return;
    }
    QStyleOptionViewItem plain = option;
    plain.decorationPosition = QStyleOptionViewItem::Right;
    plain.decorationSize = {14, 14};
    plain.state &= ~(QStyle::State_HasFocus | QStyle::State_Selected | QStyle::State_MouseOver);
    QStyledItemDelegate::paint(painter, plain, index);
  }
};

// Fusion's header leaves a badge no room in so narrow a column.
class FlatHeader : public QHeaderView {
 public:
  explicit FlatHeader(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {}
  QSize sizeHint() const override { return {0, fontMetrics().height() + 14}; }

 protected:
  void paintSection(QPainter* painter, const QRect& area, int section) const override {
    painter->fillRect(area, colors().surface);
    const bool sorted = sortIndicatorSection() == section;
    const bool rising = sortIndicatorOrder() == Qt::AscendingOrder;
    painter->fillRect(area.adjusted(0, area.height() - 1, 0, 0), colors().border);
    if (sorted) {
      painter->fillRect(QRect(area.left(), rising ? area.bottom() - 1 : area.top(), area.width(), 2), colors().accent);
    }
    paint_centred(*painter, model()->headerData(section, Qt::Horizontal, Qt::DecorationRole), area, 16);
    painter->setPen(colors().muted);
    painter->drawText(area.adjusted(3, 0, 0, 0), Qt::AlignVCenter,
                      model()->headerData(section, Qt::Horizontal).toString());
  }
};

}  // namespace

QuestionList::QuestionList(Compared& compared, QWidget* parent)
    : QTableView(parent), compared_(compared), model_(new QuestionModel(compared, this)) {
  setAccessibleName("Questions");
  setFrameShape(QFrame::NoFrame);
  setHorizontalHeader(new FlatHeader(this));
  setItemDelegate(new RowDelegate(this));
  setModel(model_);
  setSelectionBehavior(SelectRows);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  verticalHeader()->hide();
  verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  verticalHeader()->setDefaultSectionSize(2 * fontMetrics().lineSpacing() + 12);

  QHeaderView* header = horizontalHeader();
  header->setMinimumSectionSize(mark_width);
  header->setDefaultSectionSize(mark_width);
  header->setSectionResizeMode(QHeaderView::Fixed);
  header->setSectionsClickable(true);
  header->setSortIndicator(-1, Qt::AscendingOrder);
  header->setSortIndicatorClearable(true);
  setSortingEnabled(true);

  connect(model_, &QuestionModel::modelReset, this, &QuestionList::restore_current);
  connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
    if (index.column() == QuestionModel::star_column) Q_EMIT star_clicked(listed()[index.row()]);
  });
  restore_current();
}

std::optional<Row> QuestionList::current() const {
  return currentIndex().isValid() ? std::optional(listed()[currentIndex().row()]) : std::nullopt;
}

const Rows& QuestionList::listed() const {
  return model_->rows();
}

Rows QuestionList::selected() const {
  std::vector<bool> chosen(listed().size());
  for (const QItemSelectionRange& range : selectionModel()->selection()) {
    std::fill(chosen.begin() + range.top(), chosen.begin() + range.bottom() + 1, true);
  }
  Rows rows;
  for (std::size_t place = 0; place < chosen.size(); ++place) {
    if (chosen[place]) rows.push_back(listed()[place]);
  }
  return rows;
}

void QuestionList::step(int direction) {
  if (!listed().empty()) go_to(std::clamp(currentIndex().row() + direction, 0, model_->rowCount() - 1));
}

bool QuestionList::step_to_disagreement(int direction) {
  for (int place = currentIndex().row() + direction; place >= 0 && place < model_->rowCount(); place += direction) {
    if (compared_.comparison().agree(compared_.shown(), listed()[place])) continue;
    go_to(place);
    return true;
  }
  return false;
}

void QuestionList::go_to(int place) {
  // Not setCurrentIndex(), which would extend the selection while Shift is held for a shortcut.
  selectionModel()->setCurrentIndex(model_->index(place, QuestionModel::text_column),
                                    QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  scrollTo(currentIndex());
}

void QuestionList::restore_current() {
  horizontalHeader()->setSectionResizeMode(QuestionModel::text_column, QHeaderView::Stretch);
  setMinimumWidth(170 + mark_width * model_->columnCount());
  if (listed().empty()) {
    Q_EMIT current_changed();
    return;
  }
  const auto kept = std::ranges::find(listed(), current_row_);
  const bool same = kept != listed().end() && compared_.comparison().question(*kept).id == current_id_;
  go_to(same ? static_cast<int>(kept - listed().begin()) : 0);
}

void QuestionList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTableView::currentChanged(current, previous);
  if (!current.isValid() || current.row() == previous.row()) return;
  current_row_ = listed()[current.row()];
  current_id_ = compared_.comparison().question(current_row_).id;
  Q_EMIT current_changed();
}

void QuestionList::contextMenuEvent(QContextMenuEvent* event) {
  if (!current()) return;
  const Row row = *current();
  const Question& question = compared_.comparison().question(row);
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  add_question_filters(*menu, compared_, row);
  menu->addSeparator();
  menu->addAction("Copy question", [text = qs(question.text)] { QGuiApplication::clipboard()->setText(text); });
  menu->addAction("Copy id", [text = qs(question.id)] { QGuiApplication::clipboard()->setText(text); });
  menu->popup(event->globalPos());
}

}  // namespace outspan
