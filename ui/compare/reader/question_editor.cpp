#include "ui/compare/reader/question_editor.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/analysis/io/answer_file.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

QString first_gold(const Question& question) {
  return question.answers.empty() ? QString() : qs(question.answers.front().text).simplified();
}

// Finds the gold answers as an import's would be found: nearest to where they were.
void place_gold(Reading& reading) {
  std::vector<Answer>& answers = reading.question.answers;
  AnswerSet set;
  for (const Answer& answer : answers) set.by_id[reading.question.id].candidates.push_back({answer.text});
  const Prediction placed = place_answers(set, std::vector{reading.dataset()}).predictions[0][0];
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i].span = placed.candidates[i].span;
}

}  // namespace

QuestionEditor::QuestionEditor(QWidget* parent)
    : QWidget(parent),
      question_(new QLineEdit),
      gold_(new QLineEdit),
      same_answer_(new QCheckBox("The new question has the same answer")),
      passage_(new QPlainTextEdit) {
  question_->setObjectName("edited question");
  gold_->setObjectName("edited gold");
  gold_->setPlaceholderText("None: show agreement instead of scores");
  passage_->setAccessibleName("Passage");
  passage_->setTabChangesFocus(true);
  auto* cancel = new QPushButton("Cancel");
  auto* ask = new QPushButton("Ask the models (Ctrl+Enter)");

  auto* form = new QFormLayout;
  form->addRow("Question", question_);
  form->addRow("Gold answer", gold_);
  form->addRow("", same_answer_);
  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(cancel);
  buttons->addWidget(ask);
  auto* column = new QVBoxLayout(this);
  column->addLayout(form);
  column->addWidget(passage_);
  column->addLayout(buttons);

  QAction* by_key = addAction(ask->text(), ask, &QPushButton::click);
  by_key->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
  connect(ask, &QPushButton::clicked, this, &QuestionEditor::asked);
  connect(cancel, &QPushButton::clicked, this, &QuestionEditor::cancelled);
  connect(question_, &QLineEdit::textChanged, ask,
          [ask](const QString& text) { ask->setDisabled(text.trimmed().isEmpty()); });
  connect(question_, &QLineEdit::textEdited, this, &QuestionEditor::show_gold);
  connect(gold_, &QLineEdit::textEdited, this, [this] {
    gold_typed_ = true;
    same_answer_->setChecked(false);
  });
  connect(same_answer_, &QCheckBox::clicked, this, [this] {
    gold_typed_ = false;
    show_gold();
  });
  for (QLineEdit* line : {question_, gold_}) connect(line, &QLineEdit::returnPressed, ask, &QPushButton::click);
}

void QuestionEditor::edit(const Reading& reading) {
  original_ = reading;
  question_->setText(qs(reading.question.text).simplified());
  gold_typed_ = false;
  same_answer_->setChecked(false);
  show_gold();
  passage_->setPlainText(qs(reading.passage));
  question_->setFocus();
}

bool QuestionEditor::reworded() const {
  return question_->text().simplified() != qs(original_.question.text).simplified();
}

bool QuestionEditor::keeps_gold() const {
  if (gold_typed_) return !gold_->text().isEmpty() && gold_->text() == first_gold(original_.question);
  return !reworded() || same_answer_->isChecked();
}

void QuestionEditor::show_gold() {
  same_answer_->setEnabled(reworded() && original_.question.labelled());
  if (!gold_typed_) gold_->setText(keeps_gold() ? first_gold(original_.question) : QString());
}

// The widgets tidy line ends and spaces, so whatever was not touched is taken from the original.
Reading QuestionEditor::edited() const {
  Reading reading = original_;
  Question& question = reading.question;
  if (question_->text() != qs(question.text).simplified()) question.text = question_->text().toStdString();
  if (passage_->document()->isModified()) reading.passage = passage_->toPlainText().toStdString();
  const bool new_gold = !keeps_gold();
  if (new_gold) {
    question.unanswerable = false;
    question.answers.clear();
    if (!gold_->text().trimmed().isEmpty()) question.answers.push_back({gold_->text().trimmed().toStdString()});
  }
  if (new_gold || reading.passage != original_.passage) place_gold(reading);
  return reading;
}

}  // namespace outspan
