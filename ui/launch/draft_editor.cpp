#include "ui/launch/draft_editor.h"

#include <QApplication>
#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QStyle>
#include <QTimer>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/launch/edits.h"
#include "ui/launch/pages.h"

namespace outspan {
namespace {

// The outline's rows. One for each model follows them.
enum Row { experiment_row, data_row, text_row, first_model_row };

const Place models("/models");

}  // namespace

DraftEditor::DraftEditor(Draft& draft, Session& session, QWidget* parent)
    : QWidget(parent),
      draft_(draft),
      session_(session),
      side_(new QWidget),
      outline_(new QListWidget),
      scroll_(new QScrollArea) {
  outline_->setObjectName("outline");
  outline_->setAccessibleName("Parts of the experiment");
  outline_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  outline_->setTextElideMode(Qt::ElideMiddle);
  outline_->setSpacing(2);
  side_->setFixedWidth(fontMetrics().horizontalAdvance('x') * 25);
  auto* column = new QVBoxLayout(side_);
  column->setContentsMargins({});
  column->addWidget(outline_);
  column->addWidget(button("Add a model", [&draft] {
    Json model{{"name", "model"}};
    if (const Names earlier = earlier_models(draft, Place()); !earlier.empty()) model["from"] = earlier.front();
    model["stages"] = Json::array({new_stage(draft, /*pretraining=*/false)});
    add_model(draft, model);
  }));
  column->addWidget(button("Add an ensemble", [&draft] {
    add_model(draft, {{"name", "ensemble"}, {"ensemble", {{"of", Json::array()}}}});
  }));
  scroll_->setWidgetResizable(true);
  scroll_->setFrameShape(QFrame::NoFrame);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(side_);
  layout->addWidget(scroll_, 1);

  connect(outline_, &QListWidget::currentRowChanged, this, [this] {
    commit();
    scroll_->verticalScrollBar()->setValue(0);
    fill_page();
  });
  connect(&draft, &Draft::changed, this, &DraftEditor::fill_outline);
  connect(&draft, &Draft::reshaped, this, [this] {
    const int rows = outline_->count();
    fill_outline();
    if (outline_->count() == rows + 1) {  // a model was added
      const QSignalBlocker quiet(outline_);
      outline_->setCurrentRow(rows);
    }
    use_short_form(short_);
  });
}

void DraftEditor::use_short_form(bool wanted) {
  short_ = wanted && fits_short_form(draft_);
  side_->setVisible(!short_);
  fill_page();
  Q_EMIT form_changed();
}

void DraftEditor::commit() {
  QWidget* focus = QApplication::focusWidget();
  if (form_ && form_->isAncestorOf(focus)) focus->clearFocus();
}

int DraftEditor::row_of(const std::string& place) const {
  const auto within = [&place](const Place& part) { return (place + "/").starts_with(part.to_string() + "/"); };
  if (within(Place("/data"))) return data_row;
  const std::vector<Place> items = draft_.items_at(models);
  const auto model = std::ranges::find_if(items, within);
  return model == items.end() ? experiment_row : first_model_row + static_cast<int>(model - items.begin());
}

void DraftEditor::fill_outline() {
  QStringList titles{"Experiment", "Data", "As text"};
  titles << qs_list(earlier_models(draft_, Place()));
  const QSignalBlocker quiet(outline_);
  const int current = std::clamp(outline_->currentRow(), 0, static_cast<int>(titles.size()) - 1);
  while (outline_->count() > titles.size()) delete outline_->item(outline_->count() - 1);
  while (outline_->count() < titles.size()) outline_->addItem("");
  const int marked = problem_.isEmpty() ? -1 : row_of(problem_place_);
  for (int row = 0; row < titles.size(); ++row) {
    QListWidgetItem& item = *outline_->item(row);
    QFont font = outline_->font();
    font.setBold(row < first_model_row);
    item.setFont(font);
    item.setText(titles[row]);
    item.setToolTip(plain_tip(row == marked ? problem_ : titles[row]));
    item.setIcon(row == marked ? style()->standardIcon(QStyle::SP_MessageBoxCritical) : QIcon());
  }
  outline_->setCurrentRow(current);
}

void DraftEditor::fill_page() {
  const int offset = scroll_->verticalScrollBar()->value();
  const QWidget* focus = QApplication::focusWidget();
  const QString focused = form_ && form_->isAncestorOf(focus) ? focus->objectName() : "";
  if (form_) {
    // Its editors describe the draft as it was, so they must say no more. One of them may be calling this.
    for (const QObject* child : form_->findChildren<QObject*>()) child->disconnect(&draft_);
    scroll_->takeWidget()->deleteLater();
  }
  form_ = new Form(draft_);
  const int row = outline_->currentRow();
  if (short_) {
    fill_short_page(*form_, session_);
  } else if (row >= first_model_row) {
    fill_model_page(*form_, models / (row - first_model_row), session_);
  } else if (row == data_row) {
    fill_data_page(*form_, session_);
  } else if (row == text_row) {
    fill_text_page(*form_);
  } else {
    fill_experiment_page(*form_);
  }

  scroll_->setWidget(form_);
  set_problem(problem_place_, problem_);
  scroll_->verticalScrollBar()->setValue(offset);
  if (auto* again = focused.startsWith('/') ? form_->findChild<QWidget*>(focused) : nullptr) again->setFocus();
}

void DraftEditor::set_problem(const std::string& place, const QString& problem) {
  problem_place_ = place;
  problem_ = problem;
  fill_outline();
  const bool here = short_ || outline_->currentRow() == row_of(place) || outline_->currentRow() == text_row;
  if (form_) form_->show_problem(place, here ? problem : "");
}

void DraftEditor::go_to(const std::string& place) {
  outline_->setCurrentRow(row_of(place));
  if (place != problem_place_) return;
  if (QWidget* notice = form_->show_problem(place, problem_)) {
    QTimer::singleShot(0, notice, [this, notice] { scroll_->ensureWidgetVisible(notice, 0, 80); });
  }
}

}  // namespace outspan
