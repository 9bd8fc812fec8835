#pragma once

#include <QWidget>
#include <optional>

#include "core/analysis/comparison.h"

class QLineEdit;
class QToolButton;

namespace outspan {

class Annotator;
class Compared;
class TagCompleter;

// One question's star, tags and note. Every keystroke is stored.
class NotesBar : public QWidget {
  Q_OBJECT

 public:
  NotesBar(Compared& compared, Annotator& annotator, QWidget* parent = nullptr);

  void follow(std::optional<Row> row);
  void toggle_star();
  void focus_tags();
  void focus_note();

 Q_SIGNALS:
  void entered();

 private:
  void show_marks();
  void store_tags();

  Compared& compared_;
  Annotator& annotator_;
  QToolButton* star_;
  QLineEdit* tags_;
  QLineEdit* note_;
  TagCompleter* completer_;
  bool tags_listed_ = false;  // since this question came into view
  std::optional<Row> row_;
};

}  // namespace outspan
