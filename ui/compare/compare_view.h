#pragma once

#include <QWidget>

class QAction;
class QMenu;
class QStackedWidget;

namespace outspan {

class Annotator;
class Compared;
class ComparedPicker;
class EmptyState;
class FilterBar;
class Notice;
class QuestionList;
class Reader;

// The questions on the left; the chosen one, its passage and each model's answer on the right.
class CompareView : public QWidget {
 public:
  explicit CompareView(Compared& compared, QWidget* parent = nullptr);

  // These open their dialogs and return. Without `files` the dialog asks for them.
  void import_predictions(const QStringList& files = {});
  void export_questions();

 private:
  QWidget* make_toolbar();
  void add_actions();
  void show_state();

  Compared& compared_;
  Annotator* annotator_;
  ComparedPicker* picker_;
  FilterBar* filter_;
  Notice* problems_;
  QuestionList* list_;
  Reader* reader_;
  EmptyState* empty_;
  EmptyState* no_match_;
  QStackedWidget* pages_;
  QStackedWidget* right_;
  QMenu* keys_;
};

}  // namespace outspan
