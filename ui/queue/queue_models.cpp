#include "ui/queue/queue_models.h"

#include <QPainter>
#include <algorithm>

#include "ui/common/captions.h"
#include "ui/common/numbers.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

QColor color_of(StepStatus status) {
  switch (status) {
    case StepStatus::running:
      return colors().accent;
    case StepStatus::failed:
      return colors().wrong;
    case StepStatus::done:
      return colors().right;
    default:
      return colors().muted;
  }
}

StepStatus status_of(const Run& run) {
  if (run.alive()) return StepStatus::running;
  if (run.state == RunState::failed) return StepStatus::failed;
  return run.state == RunState::done ? StepStatus::done : StepStatus::waiting;
}

QString time_text(const StepProgress& figures) {
  if (figures.seconds_left) return qs(duration_text(*figures.seconds_left) + " left");
  return figures.status != StepStatus::running && figures.seconds >= 0.5 ? qs(duration_text(figures.seconds)) : "";
}

std::pair<int, std::int64_t> rank(const Run* run) {
  if (run->alive()) return {0, run->id};
  return run->state == RunState::queued ? std::pair(1, run->position) : std::pair(2, -run->id);
}

}  // namespace

QVariant JobModel::data(const QModelIndex& index, int role) const {
  const int column = index.column();
  if (role == Qt::TextAlignmentRole) {
    return QVariant::fromValue(Qt::AlignVCenter |
                               (column >= speed && column <= memory ? Qt::AlignHCenter : Qt::AlignLeft));
  }
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::ForegroundRole && role != share_role) return {};
  const Job row = job(index.row());
  const StepProgress& figures = row.figures;
  if (role == share_role) return figures.share;
  if (role == Qt::ForegroundRole) return column == state || column == progress ? color_of(figures.status) : QVariant();
  const QStringList texts{row.name,           row.state,
                          row.progress,       figures.tokens_per_s > 0 ? grouped(figures.tokens_per_s, 0) : "",
                          time_text(figures), figures.memory > 0 ? qs(size_text(figures.memory)) : "",
                          qs(figures.device)};
  if (role == Qt::DisplayRole) return texts[column];
  const QString tip = figures.failure.empty() ? texts[column] : qs(figures.failure);
  return tip.isEmpty() ? QVariant() : plain_tip(tip);
}

QVariant JobModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole) return JobModel::data(createIndex(0, section), role);
  if (role != Qt::DisplayRole) return {};
  return QStringList{name_title(), "State", "Progress", "Tokens/s", "Time", "Memory", "Device"}.value(section);
}

void JobModel::announce_changes() {
  if (rowCount() > 0) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, column_count - 1));
}

void RunsModel::show(std::shared_ptr<const Snapshot> snapshot, bool archived_too) {
  std::vector<const Run*> rows;
  for (const Run& run : snapshot->runs) {
    if (archived_too || !run.archived || rank(&run).first < 2) rows.push_back(&run);
  }
  std::ranges::sort(rows, {}, rank);
  const bool same_rows = std::ranges::equal(rows, rows_, {}, &Run::id, &Run::id);
  if (!same_rows) beginResetModel();
  rows_ = std::move(rows);
  snapshot_ = std::move(snapshot);
  same_rows ? announce_changes() : endResetModel();
}

void RunsModel::set_worked_seconds(std::map<RunId, double> seconds) {
  worked_seconds_ = std::move(seconds);
  announce_changes();
}

int RunsModel::row_of(RunId run) const {
  const auto found = std::ranges::find(rows_, run, &Run::id);
  return found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
}

int RunsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

JobModel::Job RunsModel::job(int row) const {
  const Run& shown = run(row);
  StepProgress figures{.status = status_of(shown), .share = shown.share, .failure = shown.failure};
  figures.seconds_left = shown.seconds_left;
  for (const StepProgress& step : shown.steps) {
    figures.seconds += step.seconds;
    if (figures.device.empty()) figures.device = step.device;
    if (step.status != StepStatus::running || !shown.alive()) continue;
    figures.tokens_per_s += step.tokens_per_s;
    figures.memory = std::max(figures.memory, step.memory);
    if (!step.device.empty()) figures.device = step.device;
  }
  if (const auto worked = worked_seconds_.find(shown.id); worked != worked_seconds_.end())
    figures.seconds = worked->second;
  if (shown.executor == Executor::slurm) figures.device = figures.device.empty() ? "Slurm" : "Slurm: " + figures.device;
  const auto done = std::ranges::count(shown.steps, StepStatus::done, &StepProgress::status);
  return {qs(strf("{}  {}{}", shown.id, shown.name, shown.archived ? " (archived)" : "")),
          capitalised(name_of(shown.state)),
          qs(strf("{}%, {} of {} steps", static_cast<int>(100 * shown.share), done, shown.steps.size())), figures};
}

void StepsModel::show(const Run* run) {
  const bool same_rows = run && run->plan == run_.plan;
  if (!same_rows) beginResetModel();
  run_ = run ? *run : Run();
  same_rows ? announce_changes() : endResetModel();
}

int StepsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(run_.steps.size());
}

JobModel::Job StepsModel::job(int row) const {
  const StepProgress& step = run_.steps[row];
  std::string progress = step.share > 0 ? strf("{}%", static_cast<int>(100 * step.share)) : "";
  if (!step.activity.empty()) progress += (progress.empty() ? "" : ", ") + step.activity;
  return {qs(run_.plan->steps[row].title), capitalised(name_of(step.status)), qs(progress), step};
}

void ProgressDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
  const QRectF track = QRectF(option.rect).adjusted(4, 4, -4, -4);
  QRectF filled = track;
  filled.setWidth(track.width() * index.data(JobModel::share_role).toDouble());
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setPen(Qt::NoPen);
  painter->setBrush(blend(colors().text, colors().surface, 0.07));
  painter->drawRoundedRect(track, 3, 3);
  painter->setBrush(blend(index.data(Qt::ForegroundRole).value<QColor>(), colors().surface, 0.3));
  painter->drawRoundedRect(filled, 3, 3);
  painter->setPen(colors().text);
  const QString text = option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, option.rect.width() - 16);
  painter->drawText(track, Qt::AlignCenter, text);
  painter->restore();
}

}  // namespace outspan
