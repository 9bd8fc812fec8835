#pragma once

#include <QWidget>

#include "ui/compare/reader/reading.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace outspan {

// A form for the question, its gold answer and its passage. The workspace's data is never changed.
// Another question has another answer, so changing the question drops the gold answer unless the user keeps it.
class QuestionEditor : public QWidget {
  Q_OBJECT

 public:
  explicit QuestionEditor(QWidget* parent = nullptr);

  void edit(const Reading& reading);
  Reading edited() const;

 Q_SIGNALS:
  void asked();
  void cancelled();

 private:
  bool reworded() const;
  bool keeps_gold() const;
  void show_gold();

  Reading original_;
  bool gold_typed_ = false;
  QLineEdit* question_;
  QLineEdit* gold_;
  QCheckBox* same_answer_;
  QPlainTextEdit* passage_;
};

}  // namespace outspan
