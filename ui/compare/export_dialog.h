#pragma once

#include <QDialog>
#include <vector>

#include "core/analysis/io/export.h"
#include "ui/common/background.h"
#include "ui/common/theme/marks.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace outspan {

class Compared;
class Notice;
class Session;

// Exports questions as a table or a page, or one model's answers as a submission. It starts from the last export's
// format and columns, and deletes itself when closed.
class ExportDialog : public QDialog {
 public:
  ExportDialog(const Compared& compared, Rows listed, Rows selected, QWidget* parent = nullptr);

  // Writes the file in the background, then closes.
  void save(const Path& file);

 private:
  QLayout* make_form(const Compared& compared);
  void recall();
  void remember() const;
  Excerpt excerpt() const;
  void show_preview();
  void choose_file();

  Session& session_;
  Comparison comparison_;
  Models shown_;
  std::vector<ModelMark> marks_;
  std::unordered_map<Row, Marks> annotations_;
  std::vector<Rows> choices_;  // for each entry of rows_
  QComboBox* format_;
  QComboBox* rows_;
  QListWidget* models_;
  QLineEdit* caption_;
  std::vector<std::pair<QCheckBox*, bool ExportColumns::*>> columns_;
  QPlainTextEdit* preview_;
  Notice* notice_;
  QPushButton* copy_;
  QPushButton* save_;
  Background writer_;
};

}  // namespace outspan
