#pragma once

#include <QWidget>

#include "core/analysis/prediction.h"
#include "core/store/labels/labels.h"
#include "ui/passage/marked_passage.h"

class QLabel;
class QLineEdit;
class QVBoxLayout;

namespace outspan {

class PassagePane;

// A model's answer, which the user may accept as a label.
struct Proposal {
  ModelMark mark;
  QString name;
  Names sources;  // as Label::sources would name it
  Prediction prediction;
  QString remark;  // why it has no answer
};

// "“Oban” or “Oban, Scotland”", "unanswerable", "excluded" or "none yet".
QString label_summary(const Label& label);

// A passage in which one question's gold answers are chosen, with the keyboard alone if need be.
class LabelEditor : public QWidget {
  Q_OBJECT

 public:
  explicit LabelEditor(QWidget* parent = nullptr);

  // Without a label there is no question, and the passage is only shown.
  void edit(const std::string& passage, std::optional<Label> label);
  // These two keep what the user has selected.
  void show_label(Label label);
  void show_proposals(std::vector<Proposal> proposals);
  bool touched() const { return chosen_by_user_; }

 Q_SIGNALS:
  // It is `finished` unless the user means to add another answer.
  void labelled(const outspan::Label& label, bool finished);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Selection {
    Span span;
    Names sources;
  };

  // Null for a key that is not one of ours.
  std::function<void()> action_in_passage(const QKeyEvent& key);
  std::function<void()> action_in_search(const QKeyEvent& key);
  void select(Selection selection);
  void select_typed(Span span);
  void move_edge(bool start, int words);
  void step_through_proposals(int direction);
  void search(int direction);
  void accept(bool finished);
  void accept_proposal(std::size_t index);
  void mark_unanswerable(Names sources);
  void toggle_excluded();
  void present();

  std::string passage_;
  std::vector<Span> words_;
  std::optional<Label> label_;
  std::vector<Proposal> proposals_;
  Selection selection_;
  bool chosen_by_user_ = false;
  bool adding_ = false;  // an answer has been kept in this visit, so the next joins it
  PassagePane* pane_;
  QWidget* controls_;
  QVBoxLayout* proposal_rows_;
  QLabel* state_;
  QLineEdit* search_;
};

}  // namespace outspan
