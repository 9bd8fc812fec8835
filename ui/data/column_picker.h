#pragma once

#include <QDialog>
#include <map>

#include "core/data/read.h"
#include "core/data/source_table.h"
#include "ui/common/background.h"

class QComboBox;
class QPushButton;

namespace outspan {

class Notice;
class RowsModel;

// Gives a file's columns their roles, over its first rows, and says what the file then reads as.
class ColumnPicker : public QDialog {
  Q_OBJECT

 public:
  ColumnPicker(Path file, DatasetOptions options, QWidget* parent);

  // Those that it was given, with the columns now chosen.
  DatasetOptions options() const;

 private:
  QLayout* make_roles();
  void show_preview(SourceTable preview);
  void check();
  void show_outcome(const CheckedDataset& checked);
  void show_roles(const Columns& used);

  Path file_;
  DatasetOptions given_;
  SourceTable preview_;
  std::map<ColumnRole, QComboBox*> boxes_;
  RowsModel* rows_;
  Notice* outcome_;
  QPushButton* use_;
  Background previewer_{this};
  Background checker_{this};
};

}  // namespace outspan
