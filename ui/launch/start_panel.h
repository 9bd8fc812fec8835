#pragma once

#include <QWidget>

#include "ui/launch/preview.h"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;
class QTreeWidget;

namespace outspan {

class DeviceLine;
class Notice;

// The steps to come and their cost, where to run them, and the Start button.
class StartPanel : public QWidget {
  Q_OBJECT

 public:
  explicit StartPanel(QWidget* parent = nullptr);

  void show_checking();
  void show_preview(const Preview& preview);
  void show_command(const std::string& command);

  Placement placement() const;

 Q_SIGNALS:
  void start_clicked();
  void copy_clicked();
  void problem_clicked();
  void placement_changed();

 private:
  QLayout* make_placement_form();
  void show_state();

  Preview preview_;
  Names models_;
  QLabel* summary_;
  QTreeWidget* steps_;
  Notice* notice_;
  QPushButton* to_problem_;
  QLabel* estimate_;
  QFormLayout* placement_;
  QComboBox* executor_;
  QComboBox* device_;
  DeviceLine* device_line_;
  QLineEdit* partition_;
  QSpinBox* gpus_;
  QLineEdit* time_limit_;
  Notice* time_problem_;
  QPlainTextEdit* command_;
  QPushButton* copy_;
  QPushButton* start_;
};

}  // namespace outspan
