#include "ui/session/session.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <QTimer>
#include <algorithm>

#include "core/base/clock.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "ui/common/background.h"
#include "ui/common/text.h"
#include "ui/session/model_servers.h"
#include "ui/session/workers.h"

namespace outspan {
namespace {

// The application owns the pools, so that their work is finished before it ends.
QThreadPool& new_pool(int threads) {
  auto* pool = new QThreadPool(QCoreApplication::instance());
  pool->setMaxThreadCount(threads);
  return *pool;
}

// Calls `done` on the window's thread, with the message of any exception, if `owner` still exists.
void run_in(QThreadPool& pool, QObject* owner, std::function<void()> work, std::function<void(const QString&)> done) {
  pool.start([&pool, owner = QPointer(owner), work = std::move(work), done = std::move(done)] {
    QString failure;
    try {
      work();
    } catch (const std::exception& error) {
      failure = qs(error.what());
    }
    QMetaObject::invokeMethod(&pool, [owner, done, failure] {
      if (owner) done(failure);
    });
  });
}

// Follows a workspace, off the window's thread.
struct Follower {
  explicit Follower(const Workspace& workspace) : monitor(workspace), writer(workspace) {}

  void refresh() {
    std::shared_ptr<const Snapshot> next = monitor.refresh();
    if (next->results_version != snapshot->results_version)
      report = std::make_shared<const Report>(writer.write(*next));
    snapshot = std::move(next);
  }

  Monitor monitor;
  ReportWriter writer;
  std::shared_ptr<const Snapshot> snapshot = std::make_shared<const Snapshot>();
  std::shared_ptr<const Report> report = std::make_shared<const Report>();
};

}  // namespace

// Takes snapshots, one at a time, and sees to it that queued runs have a worker.
class Session::Poller {
 public:
  explicit Poller(Session& session) : session_(session), follower_(std::make_shared<Follower>(session.workspace())) {
    timer_.setSingleShot(true);
    timer_.callOnTimeout([this] { poll(); });
    poll();
  }

  void request(std::function<void()> done) {
    waiting_.push_back(std::move(done));
    if (!polling_) poll();
  }

  void expect_worker() { since_worker_ = Stopwatch(); }

 private:
  void poll() {
    static QThreadPool& pool = new_pool(4);
    timer_.stop();
    polling_ = true;
    const auto finish = [this, served = std::exchange(waiting_, {})](const QString& failure) {
      const QString problem = failure.isEmpty() ? qs(follower_->snapshot->problem) : failure;
      if (std::exchange(problem_, problem) != problem && !problem.isEmpty()) session_.report_error(problem);
      session_.accept(follower_->snapshot, follower_->report);
      for (const auto& done : served) done();
      attend_queue();
      polling_ = false;
      waiting_.empty() ? timer_.start(400) : poll();
    };
    run_in(pool, &timer_, [follower = follower_] { follower->refresh(); }, finish);
  }

  // A worker that was killed, or a machine that was restarted, leaves the rest of the queue waiting.
  void attend_queue() {
    constexpr int most_attempts = 6;
    const Workspace& workspace = session_.workspace();
    const std::optional<Executor> executor = unattended(*session_.snapshot());
    if (!executor || workspace.read_only()) {
      attempts_ = 0;
      return;
    }
    if (since_worker_ && since_worker_->seconds() < 10) return;
    expect_worker();
    if (++attempts_ < most_attempts) {
      session_.change([workspace, executor] { start_worker(workspace, *executor); });
    } else if (attempts_ == most_attempts) {
      session_.report_error(qs(strf("No worker takes the queued runs; {} says why.", worker_log(workspace).string())));
    }
  }

  Session& session_;
  std::shared_ptr<Follower> follower_;
  QTimer timer_;
  bool polling_ = false;
  std::vector<std::function<void()>> waiting_;
  QString problem_;
  std::optional<Stopwatch> since_worker_;
  int attempts_ = 0;
};

Session::Session(Workspace workspace, QObject* parent)
    : QObject(parent),
      workspace_(std::move(workspace)),
      snapshot_(std::make_shared<const Snapshot>()),
      marks_(stored_model_order(workspace_),
             [this](const Names& order) {
               change([workspace = workspace_, order] { store_model_order(workspace, order); });
             }),
      labels_(workspace_),
      poller_(std::make_unique<Poller>(*this)) {
  const std::string stored = workspace_.setting("data");
  const Json groups = stored.empty() ? Json::object() : parse_json(stored, "data");
  for (const auto& [group, paths] : groups.items()) {
    for (const std::string& path : paths.get<Names>()) data_[group].push_back(workspace_.folder() / path);
  }
}

Session::~Session() = default;

void Session::accept(std::shared_ptr<const Snapshot> snapshot, std::shared_ptr<const Report> report) {
  const bool first = !std::exchange(loaded_, true);
  const auto before = std::exchange(snapshot_, std::move(snapshot));
  if (report != report_) marks_.adopt(report->names.order, report->names.first_seeds);
  report_ = std::move(report);
  if (first || before->runs_version != snapshot_->runs_version) Q_EMIT runs_changed();
  if (first || before->results_version != snapshot_->results_version) Q_EMIT results_changed();
  if (first || before->curves_version != snapshot_->curves_version) Q_EMIT curves_changed();
}

void Session::refresh(std::function<void()> done) {
  ++pending_;
  poller_->request([this, done = std::move(done)] {
    if (done) done();
    --pending_;
  });
}

bool Session::busy() const {
  return !loaded_ || pending_ > 0 || Background::any_busy() || (model_servers_ && model_servers_->busy());
}

void Session::set_label(const LabelKey& key, const std::optional<Label>& label) {
  labels_.store(workspace_, key, label);
  Q_EMIT labels_changed();
}

ModelServers& Session::model_servers() {
  if (!model_servers_) model_servers_ = new ModelServers(this);
  return *model_servers_;
}

void Session::change(std::function<void()> work, std::function<void()> done) {
  static QThreadPool& pool = new_pool(1);
  change_in(pool, std::move(work), std::move(done));
}

void Session::change_in(QThreadPool& pool, std::function<void()> work, std::function<void()> done) {
  ++pending_;
  run_in(pool, this, std::move(work), [this, done = std::move(done)](const QString& failure) {
    if (!failure.isEmpty()) report_error(failure);
    refresh(failure.isEmpty() ? done : nullptr);
    --pending_;
  });
}

void Session::launch(const ExperimentFile& experiment, const Placement& placement, std::function<void(RunId)> started) {
  // Reading and copying large data takes a while, and a Stop should not wait behind it.
  static QThreadPool& pool = new_pool(1);
  notify("Preparing the run…");
  poller_->expect_worker();
  const auto run = std::make_shared<RunId>();
  const auto start = [workspace = workspace_, experiment, placement, run] {
    *run = add_run(workspace, experiment, placement);
    queue_run(workspace, *run);
    start_worker(workspace, placement.executor);
  };
  change_in(pool, start, [this, run, started = std::move(started)] {
    const Run* added = snapshot_->find(*run);
    notify(added && added->state == RunState::done ? "This experiment is already done." : "");
    show_in_queue(*run);
    if (started) started(*run);
  });
}

void Session::resume(RunId run) {
  const Run* known = snapshot_->find(run);
  if (!known) return;
  poller_->expect_worker();
  change([workspace = workspace_, run, executor = known->executor] {
    queue_run(workspace, run);
    start_worker(workspace, executor);
  });
}

void Session::set_data(DataGroups data) {
  data_ = std::move(data);
  change([workspace = workspace_, data = data_] {
    // Paths into the workspace are kept relative, so that it can be moved.
    const std::string inside = workspace.folder() / "";
    Json groups = Json::object();
    for (const auto& [group, paths] : data) {
      for (const Path& path : paths) {
        const std::string whole = fs::absolute(path);
        groups[group].push_back(whole.substr(whole.starts_with(inside) ? inside.size() : 0));
      }
    }
    workspace.set_setting("data", groups.dump());
  });
  Q_EMIT data_changed();
}

void Session::show(View view) {
  Q_EMIT view_requested(view);
}

void Session::show_in_queue(RunId run) {
  show(View::queue);
  Q_EMIT queue_requested(run);
}

void Session::show_in_curves(RunId run) {
  show(View::curves);
  Q_EMIT curves_requested(run);
}

void Session::show_in_compare(const CompareRequest& request) {
  show(View::compare);
  Q_EMIT compare_requested(request);
}

void Session::train_in_launch(const Names& datasets) {
  show(View::launch);
  Q_EMIT training_requested(datasets);
}

void Session::clone_in_launch(RunId run) {
  show(View::launch);
  Q_EMIT clone_requested(run);
}

void Session::use_rate_in_launch(const RateRequest& request) {
  show(View::launch);
  Q_EMIT rate_requested(request);
}

}  // namespace outspan
