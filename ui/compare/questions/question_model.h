#pragma once

#include <QAbstractTableModel>

#include "core/analysis/comparison.h"
#include "ui/comparison/verdict.h"

namespace outspan {

class Compared;

// The questions that pass the filter: a star, the text, and a verdict for each model shown.
class QuestionModel : public QAbstractTableModel {
 public:
  static constexpr int star_column = 0;
  static constexpr int text_column = 1;
  static constexpr int first_model_column = 2;

  explicit QuestionModel(Compared& compared, QObject* parent = nullptr);

  // In the order listed.
  const Rows& rows() const { return rows_; }
  Verdict verdict(Row row, std::size_t model) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  // By star, text or a model's F1. Column -1 gives the data's own order.
  void sort(int column, Qt::SortOrder order) override;

 private:
  void reset();
  QVariant model_data(Row row, std::size_t model, int role) const;

  Compared& compared_;
  // Copies, because Compared changes before it says so.
  Comparison comparison_;
  Models shown_;
  Rows rows_;
  int sort_column_ = -1;
  Qt::SortOrder sort_order_ = Qt::AscendingOrder;
};

}  // namespace outspan
