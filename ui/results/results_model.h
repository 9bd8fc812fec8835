#pragma once

#include <QAbstractTableModel>
#include <deque>
#include <map>

#include "core/report/score_table.h"
#include "ui/common/background.h"

namespace outspan {

class Session;

// Names a row from one snapshot to the next.
struct ModelKey {
  RunId run = 0;
  std::string model;
  auto operator<=>(const ModelKey&) const = default;
};

inline ModelKey key_of(const ModelScores& scores) {
  return {scores.run, scores.model};
}

// The table of results. A difference needs both models' answers, so it is worked out only once its row is looked at.
class ResultsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Role { detail_role = Qt::UserRole, group_role, sort_role };

  ResultsModel(Session& session, QWidget* owner);

  // `rows` are on one split. Without a reference, each run's first model is the reference of its others.
  void show(std::vector<ModelScores> rows, std::optional<ModelScores> reference);

  const ModelScores& scores(int row) const { return rows_[row]; }
  const ModelScores& reference_of(int row) const;
  // -1 if it is not shown.
  int row_of(const ModelKey& key) const;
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

  bool is_reference(int row) const { return key_of(reference_of(row)) == key_of(rows_[row]); }
  // Equal for rows that compare the same answers.
  std::string pair_of(int row) const;
  const Outcome* outcome(int row) const;
  void work_out_next();
  QVariant difference_data(int row, const ScoreColumn& column, int role) const;
  QString tip(int row, const ScoreColumn& column) const;

  Session& session_;
  std::vector<ModelScores> rows_;
  std::optional<ModelScores> reference_;
  std::map<RunId, int> first_rows_;
  std::vector<ScoreColumn> columns_;
  std::vector<std::optional<double>> best_;  // of each column of scores
  Names footnotes_;
  std::map<std::string, Outcome> outcomes_;
  mutable std::deque<int> wanted_;  // the rows last looked at come first
  mutable Background working_;
};

}  // namespace outspan
