#include "ui/data/rows_model.h"

#include <QHeaderView>
#include <QTreeView>

#include "ui/common/text.h"

namespace outspan {

RowsModel::RowsModel(QStringList headers, QObject* parent)
    : QAbstractTableModel(parent), headers_(std::move(headers)) {}

void RowsModel::set_headers(QStringList headers) {
  beginResetModel();
  headers_ = std::move(headers);
  endResetModel();
}

void RowsModel::set_rows(std::size_t count, Cell cell) {
  beginResetModel();
  count_ = static_cast<int>(count);
  cell_ = std::move(cell);
  endResetModel();
}

QTreeView* RowsModel::make_view(const QString& name) {
  auto* view = new QTreeView;
  view->setObjectName(name);
  view->setAccessibleName(name);
  view->setModel(this);
  view->setRootIsDecorated(false);
  view->setUniformRowHeights(true);
  view->setAlternatingRowColors(true);
  view->setHeaderHidden(headers_.size() == 1);
  view->header()->setDefaultSectionSize(view->fontMetrics().horizontalAdvance('x') * 30);
  return view;
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) return {};
  const QString text = cell_(index.row(), index.column()).left(500).simplified();
  return role == Qt::ToolTipRole ? plain_tip(text) : text;
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headers_.value(section) : QVariant();
}

}  // namespace outspan
