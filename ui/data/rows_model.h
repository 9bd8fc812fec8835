#pragma once

#include <QAbstractTableModel>
#include <functional>

class QTreeView;

namespace outspan {

// A table of plain text whose cells are worked out only when shown, since a dataset may have 100,000 rows.
class RowsModel : public QAbstractTableModel {
 public:
  using Cell = std::function<QString(std::size_t row, int column)>;

  RowsModel(QStringList headers, QObject* parent);

  void set_headers(QStringList headers);
  void set_rows(std::size_t count, Cell cell);
  // A view of it, whose last column takes the spare width.
  QTreeView* make_view(const QString& name);

  int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : count_; }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(headers_.size());
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QStringList headers_;
  int count_ = 0;
  Cell cell_;
};

}  // namespace outspan
