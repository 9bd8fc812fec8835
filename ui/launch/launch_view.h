#pragma once

#include <QTimer>
#include <QWidget>
#include <vector>

#include "ui/common/background.h"
#include "ui/forms/draft.h"
#include "ui/launch/preview.h"
#include "ui/session/session.h"

class QMenu;
class QPushButton;

namespace outspan {

class DraftEditor;
class StartPanel;

// Edits an experiment, shows what it would do, and starts it.
class LaunchView : public QWidget {
  Q_OBJECT

 public:
  explicit LaunchView(Session& session, QWidget* parent = nullptr);
  ~LaunchView() override;

  void open(const Path& file);
  void open_recipe(const std::string& name);
  void save_as(const Path& file);

  // These two ask for the file.
  void choose_file();
  void save();

  const Draft& draft() const { return draft_; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  // Decides whether data that is opened later goes into the draft.
  enum class Origin { starter, recipe, other };

  QLayout* make_toolbar();
  void fill_clone_menu(QMenu& menu);
  void adopt(const ExperimentFile& experiment, Origin origin);
  void start_afresh();
  void train_on(const Names& datasets);
  // The workspace keeps the draft, so that closing loses nothing.
  void keep_draft();
  void restore_draft();
  void clone(RunId run);
  void use_rate(const RateRequest& request);
  void apply_rates();
  void follow_data();

  void check();
  void accept(const Preview& preview);
  void start();
  Path command_file() const;
  void show_command();
  void copy_command();

  Session& session_;
  Draft draft_;
  Origin origin_ = Origin::starter;
  RunId cloned_ = 0;  // the run that the draft was made from, or is about to be
  std::vector<RateRequest> waiting_rates_;
  Path saved_file_;
  Json saved_document_;
  Json kept_;

  std::string problem_place_;
  bool start_when_checked_ = false;
  QTimer pause_;

  DraftEditor* editor_;
  StartPanel* panel_;
  QPushButton* all_settings_;
  QPushButton* undo_;
  Background opener_{this};
  Background checker_{this};
};

}  // namespace outspan
