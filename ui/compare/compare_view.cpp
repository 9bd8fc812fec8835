#include "ui/compare/compare_view.h"

#include <QBoxLayout>
#include <QMenu>
#include <QStackedWidget>
#include <QToolButton>

#include "core/analysis/filter/slices.h"
#include "ui/common/controls.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/compare/export_dialog.h"
#include "ui/compare/import_dialog.h"
#include "ui/compare/passage/passage_view.h"
#include "ui/compare/questions/question_list.h"
#include "ui/compare/reader/answer_cards.h"
#include "ui/compare/reader/explainer.h"
#include "ui/compare/reader/notes_bar.h"
#include "ui/compare/reader/reader.h"
#include "ui/compare/reader/update_slider.h"
#include "ui/compare/rescore_bar.h"
#include "ui/comparison/annotator.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/filter_bar.h"
#include "ui/comparison/picker.h"

namespace outspan {
namespace {

QString summary_of(const Compared& compared) {
  const Comparison& comparison = compared.comparison();
  const Rows& rows = compared.rows();
  QString text = counted(comparison.size(), "question");
  if (rows.size() < comparison.size()) text.prepend(grouped(rows.size()) + " of ");
  if (rows.empty()) return text;
  text += "\nMean passage length " + grouped(mean_passage_length(comparison, rows), 2);
  if (!comparison.labelled() && compared.shown().size() > 1) {
    const auto agreed = std::ranges::count_if(rows, [&](Row row) { return comparison.agree(compared.shown(), row); });
    text += qs(strf("\nNo labels; all agree on {:.1f}%", 100.0 * agreed / rows.size()));
  }
  return text;
}

}  // namespace

CompareView::CompareView(Compared& compared, QWidget* parent)
    : QWidget(parent),
      compared_(compared),
      annotator_(new Annotator(compared, this)),
      picker_(new ComparedPicker(compared)),
      filter_(new FilterBar(compared, *annotator_)),
      problems_(new Notice),
      list_(new QuestionList(compared)),
      summary_(muted_label()),
      reader_(new Reader(compared, *annotator_)),
      empty_(new EmptyState({}, {})),
      pages_(new QStackedWidget),
      right_(new QStackedWidget) {
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins({});
  column->setSpacing(8);
  column->addWidget(picker_);
  column->addWidget(filter_);
  column->addWidget(new RescoreBar(compared, content));
  column->addWidget(make_body(), 1);
  pages_->addWidget(empty_);
  pages_->addWidget(content);
  auto* whole = new QVBoxLayout(this);
  whole->addWidget(problems_);
  whole->addWidget(pages_, 1);

  empty_->add_button("Launch an experiment", [this] { compared_.session().show(View::launch); });
  empty_->add_button("Import predictions…", [this] { import_predictions(); });
  add_buttons();
  add_actions();
  setFocusProxy(list_);

  connect(&compared, &Compared::changed, this, &CompareView::show_state);
  connect(&compared, &Compared::loading_changed, this, &CompareView::show_state);
  connect(list_, &QuestionList::current_changed, this, [this] { reader_->show_row(list_->current()); });
  connect(list_, &QuestionList::star_clicked, this, [this](Row row) { annotator_->toggle_star(row); });
  connect(filter_, &FilterBar::entered, list_, qOverload<>(&QWidget::setFocus));
  connect(reader_, &Reader::typing_ended, list_, qOverload<>(&QWidget::setFocus));
  reader_->show_row(list_->current());
  show_state();
}

QWidget* CompareView::make_body() {
  summary_->setObjectName("summary");
  summary_->setFont(scaled_font(font(), 0.92));
  summary_->setContentsMargins(8, 0, 8, 4);
  summary_->setToolTip("Of the questions listed; lengths are in characters.");
  auto* left = new Card;
  auto* column = new QVBoxLayout(left);
  column->setContentsMargins(3, 3, 3, 3);
  column->addWidget(list_, 1);
  column->addWidget(summary_);

  auto* no_match = new EmptyState("No question passes the filter", "Loosen it, or clear it to see every question.");
  no_match->add_button("Clear the filter", [this] { filter_->clear(); });
  right_->addWidget(no_match);
  right_->addWidget(reader_);

  auto* body = new QSplitter;
  body->addWidget(left);
  body->addWidget(right_);
  body->setChildrenCollapsible(false);
  body->setHandleWidth(8);
  body->setSizes({2800, 7200});
  return body;
}

void CompareView::add_buttons() {
  const auto add = [this](const QString& caption, const std::function<void()>& action) {
    auto* button = new QToolButton;
    button->setText(caption);
    connect(button, &QToolButton::clicked, this, action);
    filter_->append(button);
  };
  add("Import…", [this] { import_predictions(); });
  add("Export…", [this] { export_questions(); });
  keys_ = menu_button("Keys", [this](QMenu& menu) { menu.addActions(actions()); });
  filter_->append(keys_);
}

void CompareView::add_actions() {
  const auto add = [this](const QString& caption, const QStringList& keys, const std::function<void()>& action) {
    QAction* added = addAction(caption, this, action);
    QList<QKeySequence> sequences;
    for (const QString& key : keys) sequences << QKeySequence(key);
    added->setShortcuts(sequences);
    added->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    added->setShortcutVisibleInContextMenu(true);
    return added;
  };
  const auto separate = [this] { addAction(QString())->setSeparator(true); };
  const auto to_disagreement = [this](int direction) {
    if (!list_->step_to_disagreement(direction)) compared_.session().notify("The models agree on all the rest.");
  };
  PassageView* passage = &reader_->passage();

  add("Next question", {"J"}, [this] { list_->step(1); });
  add("Previous question", {"K"}, [this] { list_->step(-1); });
  add("Next disagreement", {"D"}, [=] { to_disagreement(1); });
  add("Previous disagreement", {"Shift+D"}, [=] { to_disagreement(-1); });
  separate();
  add("Jump to gold", {"G"}, [passage] { passage->scroll_to_gold(); });
  add("Jump to the next model's answer", {"A"},
      [this, passage] { passage->scroll_to_answer(jumps_++ % std::max<std::size_t>(1, compared_.shown().size())); });
  add("Page down the passage", {"Shift+J"}, [passage] { passage->scroll_panes(QAbstractSlider::SliderPageStepAdd); });
  add("Page up the passage", {"Shift+K"}, [passage] { passage->scroll_panes(QAbstractSlider::SliderPageStepSub); });
  add("Whole passage, or folded", {"O"}, [this, passage] { reader_->set_whole_passage(!passage->whole()); });
  add("Side by side, or lanes", {"V"}, [this, passage] { reader_->set_side_by_side(!passage->side_by_side()); });
  add("Show or hide candidates", {"C"}, [this] { reader_->cards().toggle_candidates(); });
  add("Earlier update", {"["}, [this] { reader_->updates().move_by(-1); });
  add("Later update", {"]"}, [this] { reader_->updates().move_by(1); });
  add("Wind back another model", {"W"}, [this] { reader_->updates().next_model(); });
  add("Edit and ask again", {"E"}, [this] { reader_->edit(); });
  add("Explain the next model's answer", {"Y"}, [this] { reader_->explainer().next_model(/*over_gold=*/false); });
  add("Explain its lead over the gold answer", {"Shift+Y"},
      [this] { reader_->explainer().next_model(/*over_gold=*/true); });
  add("Correct the gold answer, or exclude", {"R"}, [this] { reader_->correct(); });
  separate();
  add("Star", {"S"}, [this] { reader_->notes().toggle_star(); });
  add("Tags", {"T"}, [this] { reader_->notes().focus_tags(); });
  add("Note", {"N"}, [this] { reader_->notes().focus_note(); });
  add("Undo", {"Ctrl+Z"}, [this] { annotator_->undo(); });
  add("Redo", {"Ctrl+Shift+Z", "Ctrl+Y"}, [this] { annotator_->redo(); });
  separate();
  add("Type a filter", {"F"}, [this] { filter_->focus_filter(); });
  add("Pick a filter", {"Shift+F"}, [this] { filter_->open_filters(); });
  add("Search", {"/", "Ctrl+F"}, [this] { filter_->focus_search(); });
  add("Saved slices", {"L"}, [this] { filter_->open_slices(); });
  add("Clear the filter", {"X"}, [this] { filter_->clear(); });
  add("Choose models", {"M"}, [this] { picker_->choose_models(); });
  add("Back to the list", {"Esc"}, [this] {
    if (!reader_->leave_edit()) list_->setFocus();
  });
  add("This list", {"?"}, [this] { keys_->click(); });
}

void CompareView::import_predictions(const QStringList& files) {
  auto* dialog = new ImportDialog(compared_, this);
  dialog->open();
  std::vector<Path> paths;
  for (const QString& file : files) paths.emplace_back(file.toStdString());
  dialog->add_files(paths);
}

void CompareView::export_questions() {
  if (compared_.shown().empty()) {
    compared_.session().notify("There is nothing to export until a model has answered.");
    return;
  }
  (new ExportDialog(compared_, list_->listed(), list_->selected(), this))->open();
}

void CompareView::show_state() {
  QStringList problems = qs_list(compared_.problems());
  if (!compared_.note().empty()) problems << qs(compared_.note());
  problems_->say(problems.join('\n'), Notice::Tone::warning);
  const bool had_answers = pages_->currentWidget() != empty_;
  // The picker stays while there is another split to choose.
  const bool has_answers = !compared_.catalogue().splits.empty();
  pages_->setCurrentIndex(has_answers ? 1 : 0);
  if (has_answers && !had_answers && isVisible()) list_->setFocus();
  if (compared_.loading()) {
    empty_->set_text("Loading…", {});
  } else {
    empty_->set_text("No answers to compare yet",
                     "Run an experiment, or import the predictions of models that you trained elsewhere.");
  }
  right_->setCurrentIndex(compared_.rows().empty() ? 0 : 1);
  summary_->setText(compared_.loading() ? "Loading…\n" : summary_of(compared_));
}

}  // namespace outspan
