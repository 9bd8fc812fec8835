#pragma once

#include <QObject>
#include <set>

#include "core/base/clock.h"
#include "core/store/runs/runs.h"
#include "ui/common/background.h"

class QAction;
class QToolButton;

namespace outspan {

class Session;

// What can be done with the chosen runs, in Queue and in Results. Each action is enabled only where it applies.
class RunActions : public QObject {
  Q_OBJECT

 public:
  RunActions(Session& session, QWidget* owner);

  void choose(std::set<RunId> runs);
  const std::set<RunId>& chosen() const { return chosen_; }

  QAction* const stop;
  QAction* const resume;  // it reads Retry for a run that failed
  QAction* const earlier;
  QAction* const later;
  QAction* const curves;
  QAction* const clone;
  QAction* const rename;
  QAction* const archive;
  QAction* const remove;

 Q_SIGNALS:
  // "1.2 GB on disk, of which 260 MB are shared with other runs"; empty while it is unknown.
  void disk_use_changed(const QString& text);

 private:
  QAction* make(const QString& caption, const QKeySequence& keys, std::function<void()> act);
  std::vector<const Run*> chosen_runs() const;
  void change_each(const std::function<void(const Workspace&, RunId)>& change);
  void update_actions();
  void follow_runs();
  void measure_disk();
  void ask_to_delete();

  Session& session_;
  std::set<RunId> chosen_;
  std::vector<RunState> measured_states_;
  Stopwatch since_measured_;
  Background measuring_;
  Background weighing_;
};

// A button that shows an action's caption and follows its state.
QToolButton* action_button(QAction* action);

}  // namespace outspan
