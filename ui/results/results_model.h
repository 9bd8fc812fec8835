#pragma once

#include <QAbstractTableModel>
#include <deque>
#include <map>
#include <memory>

#include "core/report/report.h"
#include "core/report/score_table.h"
#include "ui/common/background.h"

namespace outspan {

class Session;

// The table of results. A difference needs both models' answers, so it is worked out only once its row is looked at.
class ResultsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Role { detail_role = Qt::UserRole, group_role, sort_role };

  ResultsModel(Session& session, QWidget* owner);

  // `lines` are on one split, and point into `report`.
  void show(std::shared_ptr<const Report> report, std::vector<ScoreLine> lines);

  const std::shared_ptr<const Report>& report() const { return report_; }
  const ModelScores& scores(int row) const { return *lines_[row].scores; }
  const ModelScores& reference_of(int row) const { return *lines_[row].reference; }
  // By ModelScores::id; -1 if it is not shown.
  int row_of(const std::string& id) const;
  const std::vector<ScoreColumn>& columns() const { return columns_; }
  const Names& footnotes() const { return footnotes_; }
  ScoreLine line(int row) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Outcome {
    std::optional<Difference> difference;
    QString problem;
  };

  bool is_reference(int row) const { return reference_of(row).id == scores(row).id; }
  // Equal for rows that compare the same answers.
  std::string pair_of(int row) const;
  const Outcome* outcome(int row) const;
  void work_out_next();
  QVariant difference_data(int row, const ScoreColumn& column, int role) const;
  QString tip(int row, const ScoreColumn& column) const;

  Session& session_;
  std::shared_ptr<const Report> report_;
  std::vector<ScoreLine> lines_;
  std::vector<ScoreColumn> columns_;
  Names best_;  // of each column
  Names footnotes_;
  std::map<std::string, Outcome> outcomes_;
  mutable std::deque<int> wanted_;  // the rows last looked at come first
  mutable Background working_;
};

}  // namespace outspan
