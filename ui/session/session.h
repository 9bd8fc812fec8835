#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/report/report.h"
#include "core/store/labels/labels.h"
#include "ui/common/theme/marks.h"

class QThreadPool;

namespace outspan {

class ModelServers;
struct ExperimentFile;

enum class View { results, launch, queue, curves, compare, analyse, data, label };
inline Names names_of(View) {
  return {"results", "launch", "queue", "curves", "compare", "analyse", "data", "label"};
}

// Files and folders by group, as an experiment's `data` has them.
using DataGroups = std::map<std::string, std::vector<Path>>;

// What to show in Compare. Whatever is left empty stays as it is.
struct CompareRequest {
  // A point on a curve: the answers that a training log held at one update.
  struct Point {
    std::string label;  // "tuned, lr 3e-05, step 40"
    std::string log;
    std::int64_t update = 0;
    StepId data;
  };
  struct Model {
    RunId run = 0;
    std::string label;  // PlannedResult::label(); with run 0, an import's id
  };

  RunId run = 0;
  std::string split;
  std::vector<Model> models;
  std::vector<Point> points;  // one for each dataset; they share a label and show as one model
  std::string filter;
  std::string note;  // stands above the comparison for as long as it shows this split
};

// A learning rate chosen in Curves, for Launch to put into a clone of its run.
struct RateRequest {
  RunId run = 0;
  std::string model;
  int stage = 0;
  std::string dataset;  // empty unless the stage is per dataset
  double lr = 0;
};

// What the views of one window share. It has one workspace for life: opening another makes a new session and views.
// It belongs to the window's thread; background work takes copies of workspace() and snapshot().
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(Workspace workspace, QObject* parent = nullptr);
  ~Session() override;

  const Workspace& workspace() const { return workspace_; }

  // Never null. It is empty until loaded(), and then renewed about twice a second.
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  bool loaded() const { return loaded_; }
  // Never null. The names, scores and warnings of the snapshot's models; it is renewed before results_changed().
  const std::shared_ptr<const Report>& report() const { return report_; }
  // Renews the snapshot without waiting for the next turn, and then calls `done`.
  void refresh(std::function<void()> done = {});

  // Changes the workspace off the window's thread, then refreshes and calls `done`. Changes are made in order, even if
  // the window closes first, so `work` captures copies. An exception's message goes to report_error.
  void change(std::function<void()> work, std::function<void()> done = {});

  // Whether it is loading or changing, or any Background is busy. Screenshots and tests wait for this to end.
  bool busy() const;

  // The workspace's colours and letters for models, by the names that report() gives them.
  ModelMarks& marks() { return marks_; }
  // Of a model as its run's experiment calls it.
  ModelMark mark(RunId run, const std::string& model) { return marks_.of(report_->names.name(run, model)); }

  // The gold answers that the user gave. A change is stored at once, or throws.
  const Labels& labels() const { return labels_; }
  void set_label(const LabelKey& key, const std::optional<Label>& label);

  // The loaded models that answer single questions, for every view. It is made when first asked for.
  ModelServers& model_servers();

  // Adds the experiment, starts it and shows it in Queue, all in the background. A failure is reported.
  void launch(const ExperimentFile& experiment, const Placement& placement = {},
              std::function<void(RunId)> started = {});
  // Queues a stopped or failed run again.
  void resume(RunId run);

  // The data that the user opened, which is remembered between sittings.
  const DataGroups& data() const { return data_; }
  void set_data(DataGroups data);

  // Each of these brings its view to the front, making it if need be, and then emits its signal.
  void show(View view);
  void show_in_queue(RunId run);
  void show_in_curves(RunId run);
  void show_in_compare(const CompareRequest& request);
  // Each is "group/dataset".
  void train_in_launch(const Names& datasets);
  void clone_in_launch(RunId run);
  void use_rate_in_launch(const RateRequest& request);

  // An error stays above the views until it is dismissed. A notice passes through the status bar.
  void report_error(const QString& message) { Q_EMIT error_reported(message); }
  void notify(const QString& message) { Q_EMIT notified(message); }

 Q_SIGNALS:
  // The snapshot's parts, as its versions describe them. All three are emitted when loading ends.
  void runs_changed();
  void results_changed();
  void curves_changed();

  void data_changed();
  void labels_changed();
  void view_requested(outspan::View view);
  void queue_requested(outspan::RunId run);
  void curves_requested(outspan::RunId run);
  void compare_requested(const outspan::CompareRequest& request);
  void training_requested(const outspan::Names& datasets);
  void clone_requested(outspan::RunId run);
  void rate_requested(const outspan::RateRequest& request);
  void error_reported(const QString& message);
  void notified(const QString& message);

 private:
  class Poller;

  void accept(std::shared_ptr<const Snapshot> snapshot, std::shared_ptr<const Report> report);
  void change_in(QThreadPool& pool, std::function<void()> work, std::function<void()> done);

  Workspace workspace_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::shared_ptr<const Report> report_ = std::make_shared<const Report>();
  bool loaded_ = false;
  int pending_ = 0;
  DataGroups data_;
  ModelMarks marks_;
  Labels labels_;
  ModelServers* model_servers_ = nullptr;  // a child
  std::unique_ptr<Poller> poller_;
};

}  // namespace outspan
