#pragma once

#include <QDialog>

#include "core/base/files.h"
#include "ui/charts/print/printer.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QListWidget;
class QPlainTextEdit;
class QScrollArea;
class QSpinBox;
class QStackedWidget;

namespace outspan {

class Notice;

// Exports any plot for a paper, with a preview. It starts from the last export's choices, and deletes itself when
// closed: `(new PlotDialog(printable, this))->open()`.
class PlotDialog : public QDialog {
 public:
  PlotDialog(Printable plot, QWidget* parent);

  // Writes the file in the chosen format, then closes.
  void save(const Path& file);

 private:
  QLayout* make_form();
  QWidget* make_preview();
  void recall();
  void remember() const;
  void tick_all(bool ticked);
  PrintStyle print_style() const;
  const NumbersFormat* numbers_format() const;
  void show_preview();
  void show_picture();
  void choose_file();

  Printable plot_;
  QComboBox* format_;
  QComboBox* place_;
  QSpinBox* width_;
  QDoubleSpinBox* type_size_;
  QComboBox* ink_;
  QListWidget* parts_;
  QStackedWidget* previews_;
  QScrollArea* desk_;
  QLabel* picture_;
  QPlainTextEdit* text_;
  QLabel* size_;
  Notice* notice_;
  QPushButton* save_;
};

}  // namespace outspan
