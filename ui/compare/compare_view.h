#pragma once

#include <QWidget>

class QLabel;
class QStackedWidget;
class QToolButton;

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
  QWidget* make_body();
  void add_buttons();
  void add_actions();
  void show_state();

  Compared& compared_;
  Annotator* annotator_;
  ComparedPicker* picker_;
  FilterBar* filter_;
  Notice* problems_;
  QuestionList* list_;
  QLabel* summary_;
  Reader* reader_;
  EmptyState* empty_;
  QStackedWidget* pages_;
  QStackedWidget* right_;
  QToolButton* keys_ = nullptr;
  std::size_t jumps_ = 0;  // from one model's answer to the next
};

}  // namespace outspan
