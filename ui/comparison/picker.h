#pragma once

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QToolButton;

namespace outspan {

class Compared;
class Notice;

// One row that chooses the split and the models, with a chip for each model shown: its scores on the filtered rows,
// and a menu of filters. Below it is whatever makes their scores unfit to compare.
class ComparedPicker : public QWidget {
 public:
  explicit ComparedPicker(Compared& compared, QWidget* parent = nullptr);

  // Drops down the list of models to tick.
  void choose_models();

 private:
  void show_choice();

  Compared& compared_;
  QComboBox* splits_;
  QToolButton* models_;
  QBoxLayout* chips_;
  Notice* warnings_;
};

}  // namespace outspan
