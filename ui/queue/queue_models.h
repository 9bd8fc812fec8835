#pragma once

#include <QAbstractTableModel>
#include <QStyledItemDelegate>
#include <map>
#include <memory>
#include <vector>

#include "core/store/runs/runs.h"

namespace outspan {

// The columns that runs and steps share.
class JobModel : public QAbstractTableModel {
 public:
  enum Column { name, state, progress, speed, time, memory, device, column_count };
  static constexpr int share_role = Qt::UserRole;

  using QAbstractTableModel::QAbstractTableModel;

  int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : column_count; }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 protected:
  struct Job {
    QString name;
    QString state;
    QString progress;  // written on the bar
    StepProgress figures;
  };

  virtual Job job(int row) const = 0;
  virtual QString name_title() const = 0;
  void announce_changes();
};

// Live runs, then the queue in order, then the rest, newest first.
class RunsModel : public JobModel {
 public:
  using JobModel::JobModel;

  void show(std::shared_ptr<const Snapshot> snapshot, bool archived_too);
  // How long runs that have ended were worked on. Any other shows the sum of its steps' times.
  void set_worked_seconds(std::map<RunId, double> seconds);
  const Run& run(int row) const { return *rows_[row]; }
  // -1 if it is not shown.
  int row_of(RunId run) const;
  int rowCount(const QModelIndex& parent = {}) const override;

 private:
  Job job(int row) const override;
  QString name_title() const override { return "Run"; }

  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<const Run*> rows_;
  std::map<RunId, double> worked_seconds_;
};

class StepsModel : public JobModel {
 public:
  using JobModel::JobModel;

  // Null for none.
  void show(const Run* run);
  int rowCount(const QModelIndex& parent = {}) const override;

 private:
  Job job(int row) const override;
  QString name_title() const override { return "Step"; }

  Run run_;
};

// Draws the progress column as a bar.
class ProgressDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;
  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace outspan
