#pragma once

#include <QTableView>

class QSortFilterProxyModel;

namespace outspan {

class ResultsModel;

// Shows a ResultsModel: each pair of EM and F1 under one title, and a cell's detail below its text.
// Rows are the model's, whatever the sorting.
class ResultsTable : public QTableView {
 public:
  explicit ResultsTable(ResultsModel& model, QWidget* parent = nullptr);

  // From top to bottom.
  std::vector<int> rows() const;
  std::vector<int> chosen_rows() const;
  void choose_rows(const std::vector<int>& rows);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fit_columns();

  ResultsModel& model_;
  QSortFilterProxyModel* sorted_;
};

}  // namespace outspan
