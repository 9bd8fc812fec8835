#include "ui/queue/queue_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFontDatabase>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedLayout>
#include <QTableView>
#include <QToolButton>

#include "core/store/runs/disk.h"
#include "core/store/runs/worked_time.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/queue/queue_models.h"
#include "ui/session/run_actions.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

QTableView* job_table(JobModel* model, const QString& name) {
  auto* table = new QTableView;
  table->setObjectName(name);
  table->setModel(model);
  table->setItemDelegateForColumn(JobModel::progress, new ProgressDelegate(table));
  table->setSelectionBehavior(QAbstractItemView::SelectRows);
  table->setTabKeyNavigation(false);
  table->setShowGrid(false);
  table->setWordWrap(false);
  table->verticalHeader()->hide();
  table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 12);
  QHeaderView* header = table->horizontalHeader();
  header->setHighlightSections(false);
  header->setSectionResizeMode(JobModel::name, QHeaderView::Stretch);
  const int digit = table->fontMetrics().horizontalAdvance('0');
  int column = JobModel::state;
  for (const int digits : {11, 26, 11, 16, 11, 28}) header->resizeSection(column++, digits * digit);
  return table;
}

}  // namespace

QueueView::QueueView(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      actions_(new RunActions(session, this)),
      runs_(new RunsModel(this)),
      steps_(new StepsModel(this)),
      archived_(new QCheckBox("Show archived")),
      table_(job_table(runs_, "runs")),
      step_table_(job_table(steps_, "steps")),
      disk_(muted_label()),
      failure_(new Notice),
      log_(new QPlainTextEdit),
      pages_(new QStackedLayout(this)),
      reading_(this) {
  auto* empty = new EmptyState("Nothing has been launched", "Runs appear here, and go on when the window is closed.");
  empty->add_button("Launch an experiment", [this] { session_.show(View::launch); });
  auto* panes = new QSplitter(Qt::Vertical);
  panes->setContentsMargins(10, 8, 10, 8);
  panes->setChildrenCollapsible(false);
  panes->addWidget(make_runs_pane());
  panes->addWidget(make_detail_pane());
  panes->setSizes({2000, 3500});
  pages_->addWidget(panes);
  pages_->addWidget(empty);

  connect(&session, &Session::runs_changed, this, &QueueView::show_runs);
  connect(&session, &Session::queue_requested, this, &QueueView::select);
  connect(archived_, &QCheckBox::toggled, this, &QueueView::show_runs);
  connect(actions_, &RunActions::disk_use_changed, disk_, &QLabel::setText);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &QueueView::follow_selection);
  connect(table_, &QTableView::activated, actions_->curves, &QAction::trigger);
  show_runs();
}

QWidget* QueueView::make_runs_pane() {
  auto* buttons = new QHBoxLayout;
  const RunActions& can = *actions_;
  for (const auto& group : {QList{can.stop, can.resume}, QList{can.earlier, can.later}, QList{can.curves, can.clone},
                            QList{can.rename, can.archive, can.remove}}) {
    for (QAction* action : group) buttons->addWidget(action_button(action));
    buttons->addSpacing(12);
    table_->addActions(group);
  }
  buttons->addStretch();
  buttons->addWidget(disk_);
  buttons->addSpacing(12);
  buttons->addWidget(archived_);
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  setFocusProxy(table_);

  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->setContentsMargins(0, 0, 0, 2);
  layout->addLayout(buttons);
  layout->addWidget(table_);
  return pane;
}

QWidget* QueueView::make_detail_pane() {
  step_table_->setSelectionMode(QAbstractItemView::NoSelection);
  log_->setReadOnly(true);
  log_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  log_->setPlaceholderText("The run's log appears here.");
  auto* parts = new QSplitter(Qt::Vertical);
  parts->addWidget(step_table_);
  parts->addWidget(log_);
  parts->setSizes({2000, 1100});

  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->setContentsMargins(0, 2, 0, 0);
  layout->addWidget(failure_);
  layout->addWidget(parts, 1);
  return pane;
}

void QueueView::show_runs() {
  pages_->setCurrentIndex(session_.loaded() && session_.snapshot()->runs.empty() ? 1 : 0);
  const std::set<RunId> chosen = actions_->chosen();
  runs_->show(session_.snapshot(), archived_->isChecked());
  // A new order of rows clears the selection, which follows the runs instead.
  if (!table_->selectionModel()->hasSelection() && runs_->rowCount() > 0) {
    QItemSelection selection;
    for (const RunId run : chosen) {
      if (const int row = runs_->row_of(run); row >= 0) selection.select(runs_->index(row, 0), runs_->index(row, 0));
    }
    if (selection.isEmpty()) selection.select(runs_->index(0, 0), runs_->index(0, 0));
    table_->selectionModel()->setCurrentIndex(selection.first().topLeft(), QItemSelectionModel::NoUpdate);
    table_->selectionModel()->select(selection, QItemSelectionModel::Select | QItemSelectionModel::Rows);
  }
  follow_selection();
  time_runs();
}

void QueueView::time_runs() {
  std::vector<std::pair<RunId, RunState>> ended;
  for (const Run& run : session_.snapshot()->runs) {
    if (!run.alive()) ended.emplace_back(run.id, run.state);
  }
  if (std::exchange(timed_, ended) == ended) return;
  const auto read = [workspace = session_.workspace(), ended] {
    std::map<RunId, double> times;
    for (const auto& [run, state] : ended) {
      if (const std::optional<double> seconds = worked_seconds(workspace, run)) times[run] = *seconds;
    }
    return times;
  };
  timing_.run(read, [this](std::map<RunId, double> times) { runs_->set_worked_seconds(std::move(times)); });
}

void QueueView::select(RunId run) {
  if (runs_->row_of(run) < 0) archived_->setChecked(true);
  table_->selectRow(runs_->row_of(run));
}

void QueueView::follow_selection() {
  std::set<RunId> chosen;
  for (const QModelIndex& row : table_->selectionModel()->selectedRows()) chosen.insert(runs_->run(row.row()).id);
  actions_->choose(std::move(chosen));
  show_detail();
}

void QueueView::show_detail() {
  const std::set<RunId>& chosen = actions_->chosen();
  const Run* run = chosen.size() == 1 ? session_.snapshot()->find(*chosen.begin()) : nullptr;
  steps_->show(run);
  failure_->say(run ? qs(run->failure) : "");
  if (!run) {
    reading_.cancel();
    return log_->clear();
  }
  follow_step(*run);
  reading_.run([workspace = session_.workspace(), id = run->id] { return qs(log_tail(workspace, id, 100'000)); },
               [this](const QString& text) { show_log(text.trimmed()); });
}

// Scrolls to the step that runs or has failed, but only when that changes, so that the user can look elsewhere.
void QueueView::follow_step(const Run& run) {
  const auto step = std::ranges::find_if(run.steps, [](const StepProgress& one) {
    return one.status == StepStatus::running || one.status == StepStatus::failed;
  });
  const std::pair now(run.id, static_cast<int>(step - run.steps.begin()));
  if (step == run.steps.end() || std::exchange(followed_step_, now) == now) return;
  step_table_->doItemsLayout();  // new rows cannot be scrolled to before that
  step_table_->scrollTo(steps_->index(now.second, 0), QAbstractItemView::PositionAtCenter);
}

// It follows the end, unless the user has scrolled back.
void QueueView::show_log(const QString& text) {
  // `text` is the log's tail, so once the log is long it no longer starts with what is shown.
  const QString end = log_->toPlainText().right(2000);
  if (!end.isEmpty()) {
    if (text.endsWith(end)) return;
    const qsizetype at = text.lastIndexOf(end + '\n');
    if (at >= 0) return log_->appendPlainText(text.mid(at + end.size() + 1));
  }
  log_->setPlainText(text);
  log_->moveCursor(QTextCursor::End);
}

}  // namespace outspan
