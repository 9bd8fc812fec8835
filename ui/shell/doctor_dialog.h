#pragma once

#include <QDialog>
#include <QProcess>
#include <QTemporaryDir>

class QLabel;
class QPlainTextEdit;

namespace outspan {

// Runs `outspan doctor` and shows its report as it comes. Closing the dialog stops it.
class DoctorDialog : public QDialog {
  Q_OBJECT

 public:
  explicit DoctorDialog(QWidget* parent = nullptr);
  ~DoctorDialog() override;

 private:
  void show_output();
  void show_end(int status, QProcess::ExitStatus how);

  QLabel* state_;
  QPlainTextEdit* report_;
  QByteArray output_;
  QTemporaryDir scratch_;  // a doctor that is stopped cannot remove its own files
  QProcess doctor_;
};

}  // namespace outspan
