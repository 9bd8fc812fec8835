#include "ui/curves/stage_picker.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QTreeWidget>
#include <set>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

constexpr int model_role = Qt::UserRole;
constexpr int stage_role = Qt::UserRole + 1;

void set_text(QTreeWidgetItem& item, const QString& text) {
  if (item.text(0) == text) return;
  item.setText(0, text);
  item.setToolTip(0, plain_tip(text));
}

// Lines of one name get their run's too, and lines of one colour get different dashes.
void tell_apart(std::vector<StageCurves>& stages, const Snapshot& snapshot) {
  std::map<QString, int> names;
  for (const StageCurves& stage : stages) ++names[stage.name];
  std::map<int, int> uses;
  for (StageCurves& stage : stages) {
    if (names[stage.name] > 1) stage.name += qs(strf(" ({}, run {})", snapshot.find(stage.run)->name, stage.run));
    stage.stroke.dash = uses[stage.stroke.color % series_colors]++;
  }
}

}  // namespace

StagePicker::StagePicker(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), filter_(new QLineEdit), tree_(new QTreeWidget) {
  filter_->setPlaceholderText("Find a run or model");
  filter_->setClearButtonEnabled(true);
  tree_->setHeaderHidden(true);
  tree_->setUniformRowHeights(true);
  tree_->setIndentation(14);
  tree_->setAccessibleName("Runs and models");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(filter_);
  layout->addWidget(tree_);

  connect(filter_, &QLineEdit::textChanged, this, &StagePicker::apply_filter);
  connect(tree_, &QTreeWidget::itemChanged, this, [this] {
    following_ = false;
    Q_EMIT changed();
  });
  connect(&session, &Session::results_changed, this, &StagePicker::renew);
  renew();
}

void StagePicker::pick(RunId run) {
  wanted_ = run;
  filter_->clear();
  renew();
}

void StagePicker::renew() {
  QSignalBlocker quiet(tree_);
  const std::size_t before = items_.size();
  std::set<RunId> listed;
  for (const Run& run : session_.snapshot()->runs) {
    if (run.plan->trials.empty() || (run.archived && run.id != wanted_)) continue;
    listed.insert(run.id);
    if (!items_.contains(run.id)) add_run(run);
    set_text(*items_[run.id], qs(strf("{} (run {})", run.name, run.id)));
  }
  const bool added = items_.size() > before;
  const std::size_t removed = std::erase_if(items_, [&listed](const auto& entry) {
    if (!listed.contains(entry.first)) delete entry.second;
    return !listed.contains(entry.first);
  });
  if (items_.contains(wanted_)) {
    following_ = wanted_ == items_.rbegin()->first;
    tick_only(std::exchange(wanted_, 0));
  } else if (following_ && !items_.empty() && (added || removed > 0)) {
    tick_only(items_.rbegin()->first);
  }
  quiet.unblock();
  apply_filter();
  Q_EMIT changed();
}

void StagePicker::add_run(const Run& run) {
  std::vector<std::pair<std::string, int>> stages;
  std::set<std::string> staged;  // models with more than one stage
  for (const Trial& trial : run.plan->trials) {
    const std::pair stage(trial.model, trial.stage);
    if (std::ranges::find(stages, stage) == stages.end()) stages.push_back(stage);
    if (trial.stage > 0) staged.insert(trial.model);
  }
  auto* item = new QTreeWidgetItem;
  item->setFlags(item->flags() | Qt::ItemIsAutoTristate);
  for (const auto& [model, stage] : stages) {
    auto* child = new QTreeWidgetItem(item);
    const std::string& name = session_.report()->names.name(run.id, model);
    set_text(*child, qs(staged.contains(model) ? strf("{}, stage {}", name, stage + 1) : name));
    child->setData(0, model_role, qs(model));
    child->setData(0, stage_role, stage);
    child->setCheckState(0, Qt::Unchecked);
  }
  item->setCheckState(0, Qt::Unchecked);
  const auto newer = items_.upper_bound(run.id);
  tree_->insertTopLevelItem(newer == items_.end() ? 0 : tree_->indexOfTopLevelItem(newer->second) + 1, item);
  items_[run.id] = item;
}

void StagePicker::tick_only(RunId run) {
  for (const auto& [id, item] : items_) {
    const Qt::CheckState state = id == run ? Qt::Checked : Qt::Unchecked;
    if (item->checkState(0) == state) continue;
    item->setCheckState(0, state);
    item->setExpanded(id == run);
  }
  tree_->scrollToItem(items_.at(run));
}

void StagePicker::apply_filter() {
  const auto matches = [this](const QTreeWidgetItem* item) {
    return item->text(0).contains(filter_->text(), Qt::CaseInsensitive);
  };
  for (const auto& [id, item] : items_) {
    bool shown = matches(item);
    for (int i = 0; i < item->childCount() && !shown; ++i) shown = matches(item->child(i));
    if (item->isHidden() == shown) item->setHidden(!shown);
  }
}

StagePicker::Ticked StagePicker::ticked() const {
  Ticked ticked;
  for (const auto& [id, item] : items_ | std::views::reverse) {
    for (int i = 0; i < item->childCount(); ++i) {
      const QTreeWidgetItem& child = *item->child(i);
      if (child.checkState(0) != Qt::Checked || ++ticked.count > most_stages) continue;
      const Run* run = session_.snapshot()->find(id);
      if (!run) continue;
      const std::string model = child.data(0, model_role).toString().toStdString();
      ticked.stages.push_back(
          {id, run->plan, model, child.data(0, stage_role).toInt(), child.text(0), {session_.mark(id, model).index}});
    }
  }
  tell_apart(ticked.stages, *session_.snapshot());
  return ticked;
}

}  // namespace outspan
