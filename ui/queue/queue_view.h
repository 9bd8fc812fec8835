#pragma once

#include <QWidget>

#include "core/store/runs/runs.h"
#include "ui/common/background.h"

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QStackedLayout;
class QTableView;

namespace outspan {

class Notice;
class RunActions;
class RunsModel;
class Session;
class StepsModel;

// The runs above; the chosen one's steps and log below.
class QueueView : public QWidget {
 public:
  explicit QueueView(Session& session, QWidget* parent = nullptr);

 private:
  QWidget* make_runs_pane();
  QWidget* make_detail_pane();
  void show_runs();
  void time_runs();
  void select(RunId run);
  void follow_selection();
  void show_detail();
  void follow_step(const Run& run);
  void show_log(const QString& text);

  Session& session_;
  RunActions* actions_;
  RunsModel* runs_;
  StepsModel* steps_;
  QCheckBox* archived_;
  QTableView* table_;
  QTableView* step_table_;
  QLabel* disk_;
  Notice* failure_;
  QPlainTextEdit* log_;
  QStackedLayout* pages_;
  std::pair<RunId, int> followed_step_;
  std::vector<std::pair<RunId, RunState>> timed_;  // the runs that had ended when their times were last read
  Background timing_;
  Background reading_;
};

}  // namespace outspan
