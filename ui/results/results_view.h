#pragma once

#include <QWidget>

#include "ui/results/results_model.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QMenu;
class QStackedLayout;

namespace outspan {

class AnswerMenu;
class EmptyState;
class EnsembleCard;
class ModelCardPane;
class ResultsTable;
class RunActions;

// A paper's table of results, and what can be done with its models and their runs.
class ResultsView : public QWidget {
 public:
  explicit ResultsView(Session& session, QWidget* parent = nullptr);

  // Writes the rows as they are sorted, in the background: .md, .csv or .tex.
  void export_table(const Path& file);
  // Asks for the file first.
  void choose_export();

 private:
  QLayout* make_toolbar();
  QLayout* make_actions();
  void show_results();
  void list_runs();
  std::vector<ScoreLine> chosen_lines(const Report& report);
  void show_empty();
  void follow_selection();
  void compare_chosen();
  void list_models_to_export(QMenu& menu);

  Session& session_;
  ResultsModel* model_;
  ResultsTable* table_;
  RunActions* actions_;
  QComboBox* split_;
  QComboBox* run_;
  QCheckBox* archived_;
  QLabel* footnotes_;
  ModelCardPane* card_;
  EnsembleCard* ensemble_;
  EmptyState* empty_;
  QStackedLayout* pages_;
  QAction* compare_;
  QAction* use_as_reference_;
  QAction* answer_;
  QAction* export_model_;
  QAction* export_table_;
  AnswerMenu* answers_;
  std::string reference_;  // a ModelScores::id; empty while each run has its own
  Background exporting_;
};

}  // namespace outspan
