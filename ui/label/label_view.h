#pragma once

#include <QUndoStack>
#include <QWidget>

#include "ui/session/session.h"

class QLabel;
class QLineEdit;
class QListWidget;
class QStackedWidget;
class QTabWidget;

namespace outspan {

class CollectionBar;
class LabelEditor;
class LabelQueue;
class Proposer;

// Where documents get their questions, and questions their answers.
class LabelView : public QWidget {
 public:
  explicit LabelView(Session& session, QWidget* parent = nullptr);

  CollectionBar& collections() const { return *bar_; }

 private:
  QWidget* make_empty_state();
  QWidget* make_body();
  void add_shortcuts();
  void show_collection();
  void show_questions();
  void count_questions();
  // With the box for a new question, or with one of the collection's.
  void show_passage(std::size_t passage);
  void show_question(std::size_t question);
  void show_proposals();
  void ask_typed_question();
  void store(const Label& label, bool finished);
  void step(int direction);
  const Dataset& collection() const;
  bool works_by_passage() const;

  Session& session_;
  CollectionBar* bar_;
  Proposer* proposer_;
  QStackedWidget* pages_;
  QTabWidget* lists_;
  QListWidget* passages_;
  LabelQueue* queue_;
  QLabel* progress_;
  QLabel* origin_;
  QLineEdit* typed_;
  QLabel* question_text_;
  LabelEditor* editor_;
  std::size_t passage_ = 0;
  std::optional<std::size_t> question_;
  bool unmoved_ = false;  // from where the collection opened
  QUndoStack changes_;
};

}  // namespace outspan
