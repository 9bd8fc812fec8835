#include "ui/compare/passage/passage_view.h"

#include <QScrollBar>

#include "core/text/offsets.h"
#include "ui/compare/passage/passage_column.h"
#include "ui/passage/passage_pane.h"

namespace outspan {
namespace {

constexpr int spacing = 6;

int divided_up(int count, int parts) {
  return (count + parts - 1) / parts;
}

// The fewest rows that leave each column wide enough to read, unless the rows would then be too low.
int rows_for(int columns, QSize size, int line_height) {
  const int most_in_a_row = std::max(1, size.width() / (12 * line_height));
  const int most_rows = std::max(1, size.height() / (8 * line_height));
  return std::min(divided_up(columns, most_in_a_row), most_rows);
}

}  // namespace

PassageView::PassageView(QWidget* parent) : QWidget(parent), lanes_(new PassagePane(PassagePane::Style::wide, this)) {
  setMinimumSize(120, 80);
}

void PassageView::show_reading(const Reading& reading, std::vector<Shade> shades) {
  utf8_ = reading.passage;
  MarkedPassage passage = marked_passage(reading);
  passage.shades = std::move(shades);
  passage_ = std::make_shared<MarkedPassage>(std::move(passage));
  present();
}

void PassageView::set_side_by_side(bool side_by_side) {
  side_by_side_ = side_by_side;
  present();
}

void PassageView::set_whole(bool whole) {
  whole_ = whole;
  lanes_->set_whole(whole);
  for (const PassageColumn* column : columns_) column->pane().set_whole(whole);
}

void PassageView::scroll_to_gold() {
  if (passage_->gold.empty()) return;
  for (PassagePane* pane : panes()) pane->scroll_to(passage_->gold.front());
}

void PassageView::scroll_to_answer(std::size_t answer) {
  if (answer < passage_->lanes.size()) pane_of(answer).scroll_to(passage_->lanes[answer].range);
}

void PassageView::scroll_panes(QAbstractSlider::SliderAction way) {
  for (const PassagePane* pane : panes()) pane->verticalScrollBar()->triggerAction(way);
}

void PassageView::select(Span span) {
  const Offsets offsets(utf8_);
  const TextRange range = utf16_range(offsets, span);
  for (PassagePane* pane : panes()) pane->select(range);
}

std::vector<PassagePane*> PassageView::panes() const {
  if (column_count() == 0) return {lanes_};
  std::vector<PassagePane*> panes;
  for (const PassageColumn* column : std::span(columns_).first(column_count())) panes.push_back(&column->pane());
  return panes;
}

PassagePane& PassageView::pane_of(std::size_t answer) const {
  if (column_count() == 0) return *lanes_;
  return columns_.at(has_gold_column() ? answer + 1 : answer)->pane();
}

std::size_t PassageView::column_count() const {
  if (!side_by_side_) return 0;
  return passage_->lanes.size() + (has_gold_column() ? 1 : 0);
}

void PassageView::present() {
  while (columns_.size() < column_count()) columns_.emplace_back(new PassageColumn(this))->pane().set_whole(whole_);
  place_panes();
  if (column_count() == 0) return lanes_->present(passage_, passage_->lanes, /*around_gold=*/true);
  auto column = columns_.begin();
  if (has_gold_column()) (*column++)->present(passage_, std::nullopt);
  for (const Lane& lane : passage_->lanes) (*column++)->present(passage_, lane);
}

void PassageView::place_panes() {
  const int count = static_cast<int>(column_count());
  lanes_->setVisible(count == 0);
  lanes_->setGeometry(rect());
  for (int index = 0; index < std::ssize(columns_); ++index) columns_[index]->setVisible(index < count);
  if (count == 0) return;

  const int in_a_row = divided_up(count, rows_for(count, size(), fontMetrics().height()));
  const QSize cell((width() - spacing) / in_a_row, height() / divided_up(count, in_a_row));
  for (int index = 0; index < count; ++index) {
    const QPoint corner(index % in_a_row * cell.width(), index / in_a_row * cell.height());
    columns_[index]->setGeometry(QRect(corner, cell).adjusted(spacing, 0, 0, -spacing));
  }
}

void PassageView::resizeEvent(QResizeEvent* /*event*/) {
  place_panes();
}

}  // namespace outspan
