#pragma once

#include <QSplitter>
#include <memory>

#include "ui/common/background.h"
#include "ui/data/survey.h"

class QLabel;
class QLineEdit;
class QTreeView;

namespace outspan {

class AugmentPreview;
class ExamplePane;
class RowsModel;

// A dataset's questions, the chosen one on its passage, and beside it an augmented copy if wanted.
class DataBrowser : public QSplitter {
  Q_OBJECT

 public:
  explicit DataBrowser(QWidget* parent = nullptr);

  // Null shows nothing.
  void set_dataset(std::shared_ptr<const SurveyedFile> contents);
  void go_to(std::size_t question);

 private:
  void search(std::size_t wanted);
  void show_current();

  std::shared_ptr<const SurveyedFile> contents_;
  std::vector<std::size_t> rows_;  // the questions that match the search
  QLineEdit* search_;
  QLabel* count_;
  RowsModel* model_;
  QTreeView* list_;
  QLabel* caption_;
  ExamplePane* original_;
  AugmentPreview* preview_;
  Background searcher_{this};
};

}  // namespace outspan
