#include "ui/compare/reader/reader.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QToolButton>

#include "core/analysis/filter/slices.h"
#include "core/analysis/io/export.h"
#include "core/report/accepted_labels.h"
#include "core/text/offsets.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/compare/passage/passage_view.h"
#include "ui/compare/reader/answer_cards.h"
#include "ui/compare/reader/asker.h"
#include "ui/compare/reader/explainer.h"
#include "ui/compare/reader/notes_bar.h"
#include "ui/compare/reader/question_editor.h"
#include "ui/compare/reader/update_slider.h"
#include "ui/comparison/annotator.h"
#include "ui/comparison/compared.h"
#include "ui/passage/label_editor.h"
#include "ui/session/undoable_change.h"

namespace outspan {
namespace {

Reading reading_of(const Compared& compared, Row row) {
  const Comparison& comparison = compared.comparison();
  Reading reading{.question = comparison.question(row),
                  .passage = comparison.passage(row),
                  .language = comparison.dataset(row).language};
  for (const std::size_t model : compared.shown()) {
    ModelAnswer answer{.model = model,
                       .mark = compared.mark(model),
                       .name = qs(comparison.model(model).name),
                       .judged = comparison.judged(model, row)};
    try {
      answer.prediction = comparison.prediction(model, row);
    } catch (const Error& error) {
      answer.remark = qs(error.what());
      if (!answer.judged.missing()) {
        answer.prediction.candidates = {{std::string(comparison.answer(model, row)), answer.judged.span()}};
      }
    }
    reading.answers.push_back(std::move(answer));
  }
  return reading;
}

QString gold_line(const Question& question) {
  if (!question.labelled()) return "No gold answer, so the marks show agreement.";
  if (question.answers.empty()) return "Gold: the passage has no answer.";
  const bool placed =
      std::ranges::any_of(question.answers, [](const Answer& answer) { return answer.span.has_value(); });
  return "Gold: " + qs(gold_text(question)).simplified() + (placed ? "" : "  (not in the passage)");
}

// Long words must not widen the window.
QLabel* wrapping(QLabel* label) {
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setFocusPolicy(Qt::NoFocus);
  label->setMinimumWidth(1);
  return label;
}

QToolButton* flat_button(const QString& caption, const QString& tip) {
  auto* button = new QToolButton;
  button->setText(caption);
  button->setToolTip(tip);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace

Reader::Reader(Compared& compared, Annotator& annotator, QWidget* parent)
    : QSplitter(parent),
      compared_(compared),
      annotator_(annotator),
      origin_(wrapping(muted_label())),
      question_(wrapping(heading_label())),
      gold_(wrapping(muted_label())),
      whole_(flat_button("Whole passage", "Open every gap, or fold the passage around the answers again (O)")),
      columns_(flat_button("Side by side", "A column for each model (V)")),
      original_(flat_button("Back to original", "Leave the edited question (Esc)")),
      edited_(new Notice),
      passage_(new PassageView),
      updates_(new UpdateSlider(compared)),
      notes_(new NotesBar(compared, annotator)),
      editor_(new QuestionEditor),
      pages_(new QStackedWidget),
      cards_(new AnswerCards),
      asker_(new Asker(compared, this)),
      explainer_(new Explainer(compared, this)),
      corrected_question_(wrapping(heading_label())),
      corrector_(new LabelEditor) {
  pages_->addWidget(make_page());
  pages_->addWidget(editor_);
  pages_->addWidget(make_correction_page());
  // A page that is not in sight must not decide how small the reader can be.
  pages_->widget(2)->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* card = new Card;
  auto* inside = new QVBoxLayout(card);
  inside->setContentsMargins(3, 3, 3, 3);
  inside->addWidget(pages_);
  addWidget(card);
  addWidget(cards_);
  setChildrenCollapsible(false);
  setHandleWidth(8);
  setStretchFactor(0, 2);
  setStretchFactor(1, 1);
  setSizes({6400, 3600});

  connect(cards_, &AnswerCards::span_clicked, passage_, &PassageView::select);
  connect(cards_, &AnswerCards::kind_clicked, this, [this](std::size_t model, ErrorKind kind) {
    if (!asker_->reading()) compared_.narrow(model_term(compared_.comparison(), model, name_of(kind)));
  });
  connect(updates_, &UpdateSlider::moved, this, &Reader::show_reading);
  connect(asker_, &Asker::changed, this, &Reader::show_reading);
  connect(explainer_, &Explainer::changed, this, &Reader::show_reading);
  connect(&compared.session(), &Session::labels_changed, this, &Reader::show_reading);
  connect(notes_, &NotesBar::entered, this, &Reader::typing_ended);
  connect(editor_, &QuestionEditor::asked, this, &Reader::ask);
  connect(editor_, &QuestionEditor::cancelled, this, &Reader::leave_edit);
  connect(original_, &QToolButton::clicked, this, &Reader::leave_edit);
  connect(columns_, &QToolButton::clicked, this, &Reader::set_side_by_side);
  connect(whole_, &QToolButton::clicked, this, &Reader::set_whole_passage);
}

QWidget* Reader::make_page() {
  question_->setObjectName("question");
  question_->setFont(scaled_font(font(), 1.3, /*bold=*/true));
  gold_->setObjectName("gold");
  origin_->setFont(scaled_font(font(), 0.92));
  whole_->setCheckable(true);
  columns_->setCheckable(true);
  QToolButton* edit_button = flat_button("Edit", "Edit the question or passage and ask the models again (E)");
  connect(edit_button, &QToolButton::clicked, this, &Reader::edit);
  QToolButton* why = flat_button(
      "Why?", "Shade the words by their effect on a model's answer (Y), or on its lead over the gold one (Shift+Y)");
  connect(why, &QToolButton::clicked, this, [this] { explainer_->next_model(/*over_gold=*/false); });
  QToolButton* relabel = flat_button("Relabel", "Correct the gold answer, or exclude the question (R)");
  connect(relabel, &QToolButton::clicked, this, &Reader::correct);

  auto* top = new QHBoxLayout;
  top->setSpacing(2);
  top->addWidget(origin_, 1);
  for (QToolButton* button : {original_, whole_, columns_, why, edit_button, relabel}) top->addWidget(button);
  auto* head = new QVBoxLayout;
  head->setContentsMargins(17, 4, 6, 0);
  head->setSpacing(4);
  head->addLayout(top);
  head->addWidget(question_);
  head->addWidget(gold_);
  head->addWidget(edited_);
  auto* foot = new QVBoxLayout;
  foot->setContentsMargins(6, 0, 6, 5);
  foot->addWidget(updates_);
  foot->addWidget(notes_);

  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->addLayout(head);
  column->addWidget(passage_, 1);
  column->addLayout(foot);
  return page;
}

QWidget* Reader::make_correction_page() {
  corrected_question_->setFont(question_->font());
  corrected_question_->setContentsMargins(17, 8, 6, 0);
  QToolButton* cancel = flat_button("Back", "Leave the label as it is (Esc)");
  connect(cancel, &QToolButton::clicked, this, &Reader::leave_edit);
  connect(corrector_, &LabelEditor::labelled, this, [this](const Label& label, bool finished) {
    annotator_.push(label_change(compared_.session(), final_.question, final_.passage, label));
    if (finished) leave_edit();
  });
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->addWidget(in_a_row({corrected_question_, cancel}));
  column->addWidget(corrector_, 1);
  return page;
}

void Reader::correct() {
  if (!row_) return;
  const Session& session = compared_.session();
  std::vector<Proposal> proposals;
  const bool known = attempt(this, [&] {
    for (const ModelAnswer& answer : final_.answers) {
      const StoredAnswers* stored = compared_.stored_answers(answer.model, *row_);
      const Names sources = stored && !stored->step.empty()
                                ? label_sources_of(session.workspace().steps(), stored->step)
                                : Names{answer.name.toStdString()};
      proposals.push_back({answer.mark, answer.name, sources, answer.prediction, "no answer was given"});
    }
  });
  if (!known) return;
  corrected_question_->setText(qs(final_.question.text).simplified());
  pages_->setCurrentWidget(corrector_->parentWidget());
  corrector_->edit(final_.passage, session.labels().in_force(final_.question, final_.passage));
  corrector_->show_proposals(std::move(proposals));
  corrector_->setFocus();
}

void Reader::show_row(std::optional<Row> row) {
  Reading reading = row ? reading_of(compared_, *row) : Reading();
  // New results arrive at any time, and must not end an edit.
  if (reading.question != final_.question || reading.passage != final_.passage) {
    asker_->dismiss();
    pages_->setCurrentIndex(0);
  }
  row_ = row;
  final_ = std::move(reading);
  notes_->follow(row);
  updates_->follow(asker_->reading() ? std::nullopt : row);
  show_reading();
}

void Reader::set_side_by_side(bool side_by_side) {
  columns_->setChecked(side_by_side);
  cards_->setHidden(side_by_side);  // the columns need the room, and their headings give the answers
  passage_->set_side_by_side(side_by_side);
}

void Reader::set_whole_passage(bool whole) {
  whole_->setChecked(whole);
  passage_->set_whole(whole);
}

void Reader::edit() {
  if (!row_) return;
  pages_->setCurrentWidget(editor_);
  editor_->edit(asker_->reading().value_or(final_));
}

bool Reader::editing() const {
  return pages_->currentWidget() == editor_;
}

bool Reader::leave_edit() {
  if (pages_->currentIndex() > 0) {
    pages_->setCurrentIndex(0);
  } else if (explainer_->stop()) {
    return true;
  } else if (asker_->reading()) {
    asker_->dismiss();
    show_row(row_);
  } else {
    return false;
  }
  Q_EMIT typing_ended();
  return true;
}

void Reader::ask() {
  Reading edited = editor_->edited();
  edited.answers = final_.answers;
  if (!attempt(this, [&] { asker_->ask(*row_, std::move(edited)); })) return;
  updates_->follow(std::nullopt);
  leave_edit();
}

void Reader::show_reading() {
  const bool edited = asker_->reading().has_value();
  Reading reading = asker_->reading().value_or(final_);
  if (!edited) updates_->apply_to(reading);
  if (row_) {
    const Comparison& comparison = compared_.comparison();
    origin_->setText(qs(comparison.dataset(*row_).name) + " · " +
                     counted(count_code_points(reading.passage), "character"));
    origin_->setToolTip(plain_tip("Id: " + qs(reading.question.id)));
  }
  explainer_->follow(row_, reading);
  const std::optional<QString> shaded = explainer_->shaded_question();
  question_->setTextFormat(shaded ? Qt::RichText : Qt::PlainText);
  question_->setText(shaded.value_or(qs(reading.question.text).simplified()));
  const Labels& labels = compared_.session().labels();
  const Label label = labels.in_force(final_.question, final_.passage);
  const bool relabelled = !edited && labels.changes(final_.question, final_.passage);
  gold_->setText(gold_line(reading.question) +
                 (relabelled ? "\nYour label, which these scores do not use: " + label_summary(label) : ""));
  if (corrector_->isVisible()) corrector_->show_label(label);
  QStringList remarks{edited ? "You edited this question. Neither it nor these answers are kept." : "",
                      explainer_->status()};
  remarks.removeAll("");
  edited_->say(remarks.join('\n'), Notice::Tone::info);
  original_->setVisible(edited);
  passage_->show_reading(reading, explainer_->passage_shades());
  cards_->show_reading(reading);
}

}  // namespace outspan
