#pragma once

#include <QWidget>

#include "ui/compare/reader/reading.h"

class QLineEdit;
class QPlainTextEdit;

namespace outspan {

// A form for the question, its gold answer and its passage. The workspace's data is never changed.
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
  Reading original_;
  QLineEdit* question_;
  QLineEdit* gold_;
  QPlainTextEdit* passage_;
};

}  // namespace outspan
