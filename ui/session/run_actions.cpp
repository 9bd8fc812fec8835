#include "ui/session/run_actions.h"

#include <QAction>
#include <QToolButton>
#include <algorithm>

#include "core/store/runs/disk.h"
#include "core/store/runs/queue.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

bool can_stop(const Run* run) {
  return run->state == RunState::running || run->state == RunState::queued;
}

bool can_resume(const Run* run) {
  return run->state == RunState::stopped || run->state == RunState::failed;
}

}  // namespace

RunActions::RunActions(Session& session, QWidget* owner)
    : QObject(owner),
      stop(make("Stop", Qt::CTRL | Qt::Key_Period, [this] { change_each(stop_run); })),
      resume(make("Resume", Qt::CTRL | Qt::Key_R,
                  [this] {
                    for (const Run* run : chosen_runs()) {
                      if (can_resume(run)) session_.resume(run->id);
                    }
                  })),
      earlier(make("Earlier", Qt::ALT | Qt::Key_Up,
                   [this] { change_each([](const Workspace& in, RunId run) { move_run(in, run, -1); }); })),
      later(make("Later", Qt::ALT | Qt::Key_Down,
                 [this] { change_each([](const Workspace& in, RunId run) { move_run(in, run, +1); }); })),
      curves(make("Curves", {}, [this] { session_.show_in_curves(*chosen_.begin()); })),
      clone(make("Clone", Qt::CTRL | Qt::Key_D, [this] { session_.clone_in_launch(*chosen_.begin()); })),
      rename(make("Rename…", Qt::Key_F2,
                  [this] {
                    const Run& run = *chosen_runs().front();
                    const auto store = [&session = session_, id = run.id](const QString& name) {
                      session.change([in = session.workspace(), id, name] { rename_run(in, id, name.toStdString()); });
                    };
                    ask_text(qobject_cast<QWidget*>(parent()), "Rename the run", "Name", qs(run.name), store);
                  })),
      archive(make("Archive", {},
                   [this] {
                     const bool archived = !std::ranges::all_of(chosen_runs(), &Run::archived);
                     change_each([archived](const Workspace& in, RunId run) { archive_run(in, run, archived); });
                   })),
      remove(make("Delete…", QKeySequence::Delete, [this] { ask_to_delete(); })),
      session_(session),
      measuring_(owner),
      weighing_(owner) {
  connect(&session, &Session::runs_changed, this, &RunActions::follow_runs);
  connect(&session, &Session::results_changed, this, &RunActions::measure_disk);
  update_actions();
}

QAction* RunActions::make(const QString& caption, const QKeySequence& keys, std::function<void()> act) {
  auto* action = new QAction(caption, this);
  action->setObjectName(QString(caption).remove("…").toLower());
  action->setShortcut(keys);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  connect(action, &QAction::triggered, this, std::move(act));
  qobject_cast<QWidget*>(parent())->addAction(action);
  return action;
}

void RunActions::choose(std::set<RunId> runs) {
  if (runs == chosen_) return;
  chosen_ = std::move(runs);
  update_actions();
  Q_EMIT disk_use_changed("");
  measure_disk();
}

std::vector<const Run*> RunActions::chosen_runs() const {
  std::vector<const Run*> runs;
  for (const RunId id : chosen_) {
    if (const Run* run = session_.snapshot()->find(id)) runs.push_back(run);
  }
  return runs;
}

void RunActions::change_each(const std::function<void(const Workspace&, RunId)>& change) {
  session_.change([workspace = session_.workspace(), runs = chosen_, change] {
    for (const RunId run : runs) change(workspace, run);
  });
}

void RunActions::update_actions() {
  const std::vector<const Run*> runs = chosen_runs();
  const bool writable = !session_.workspace().read_only() && !runs.empty();
  const bool one = runs.size() == 1;
  stop->setEnabled(writable && std::ranges::any_of(runs, can_stop));
  resume->setEnabled(writable && std::ranges::any_of(runs, can_resume));
  resume->setText(one && runs.front()->state == RunState::failed ? "Retry" : "Resume");
  for (QAction* move : {earlier, later}) move->setEnabled(writable && one && runs.front()->state == RunState::queued);
  curves->setEnabled(one && !runs.front()->plan->trials.empty());
  clone->setEnabled(one);
  rename->setEnabled(writable && one);
  archive->setEnabled(writable);
  archive->setText(!runs.empty() && std::ranges::all_of(runs, &Run::archived) ? "Unarchive" : "Archive");
  remove->setEnabled(writable && std::ranges::none_of(runs, &Run::alive));
}

// Checkpoints come and go as a run works, and one is written as it stops.
void RunActions::follow_runs() {
  update_actions();
  std::vector<RunState> states;
  for (const Run* run : chosen_runs()) states.push_back(run->state);
  const bool due = std::ranges::any_of(chosen_runs(), &Run::alive) && since_measured_.seconds() > 5;
  if (std::exchange(measured_states_, states) != states || due) measure_disk();
}

void RunActions::measure_disk() {
  since_measured_ = {};
  if (chosen_.empty()) return measuring_.cancel();
  measuring_.run(
      [in = session_.workspace(), now = session_.snapshot(), runs = chosen_] { return disk_use(in, *now, runs); },
      [this](const DiskUse& use) {
        std::string text = size_text(use.total) + " on disk";
        if (use.own < use.total) text += strf(", {} of it shared with other runs", size_text(use.total - use.own));
        Q_EMIT disk_use_changed(qs(text));
      });
}

void RunActions::ask_to_delete() {
  const std::vector<const Run*> runs = chosen_runs();
  const QString what = runs.size() == 1 ? qs(strf("“{}”", runs.front()->name)) : counted(runs.size(), "run");
  const auto ask = [this, what, runs = chosen_](const DiskUse& use) {
    const QString question = "Delete " + what + " for good? This frees " + qs(size_text(use.own)) +
                             ". Steps that other runs need stay, and so do your notes and tags.";
    confirm(qobject_cast<QWidget*>(parent()), question, "Delete", [&session = session_, runs] {
      session.change([workspace = session.workspace(), runs] { delete_runs(workspace, runs); });
    });
  };
  weighing_.run(
      [in = session_.workspace(), now = session_.snapshot(), runs = chosen_] { return disk_use(in, *now, runs); }, ask);
}

QToolButton* action_button(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  // iconText would drop the ellipsis that says a dialog follows.
  const auto describe = [action] {
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setIconText(action->text());
    action->setToolTip(keys.isEmpty() ? action->text() : action->text() + " (" + keys + ")");
  };
  describe();
  QObject::connect(action, &QAction::changed, button, describe);
  return button;
}

}  // namespace outspan
