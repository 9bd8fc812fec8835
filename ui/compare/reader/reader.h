#pragma once

#include <QSplitter>
#include <optional>

#include "core/analysis/comparison.h"
#include "ui/compare/reader/reading.h"

class QLabel;
class QStackedWidget;
class QToolButton;

namespace outspan {

class Annotator;
class AnswerCards;
class Asker;
class Compared;
class Explainer;
class LabelEditor;
class NotesBar;
class Notice;
class PassageView;
class QuestionEditor;
class UpdateSlider;

// One question above its passage, beside the models' cards.
class Reader : public QSplitter {
  Q_OBJECT

 public:
  Reader(Compared& compared, Annotator& annotator, QWidget* parent = nullptr);

  void show_row(std::optional<Row> row);
  void set_side_by_side(bool side_by_side);
  void set_whole_passage(bool whole);
  void edit();
  // Opens the gold answer, to change it or to exclude the question.
  void correct();
  // Leaves an editor, or else the explanation, or else the edited question. Returns false if it showed none.
  bool leave_edit();
  bool editing() const;

  PassageView& passage() const { return *passage_; }
  AnswerCards& cards() const { return *cards_; }
  UpdateSlider& updates() const { return *updates_; }
  Explainer& explainer() const { return *explainer_; }
  NotesBar& notes() const { return *notes_; }

 Q_SIGNALS:
  // The user has finished typing here, so the keys should lead through the list again.
  void typing_ended();

 private:
  QWidget* make_page();
  QWidget* make_correction_page();
  void ask();
  void show_reading();

  Compared& compared_;
  Annotator& annotator_;
  std::optional<Row> row_;
  Reading final_;  // the row's question with each model's final answer
  QLabel* origin_;
  QLabel* question_;
  QLabel* gold_;
  QToolButton* whole_;
  QToolButton* columns_;
  QToolButton* original_;
  Notice* edited_;
  PassageView* passage_;
  UpdateSlider* updates_;
  NotesBar* notes_;
  QuestionEditor* editor_;
  QStackedWidget* pages_;
  AnswerCards* cards_;
  Asker* asker_;
  Explainer* explainer_;
  QLabel* corrected_question_;
  LabelEditor* corrector_;
};

}  // namespace outspan
