#pragma once

#include <QProcess>
#include <QWidget>

class QLabel;
class QProgressBar;
class QToolButton;

namespace outspan {

struct Snapshot;

// The status bar's account of the job under way, and of this machine's device.
class JobStatus : public QWidget {
  Q_OBJECT

 public:
  explicit JobStatus(QWidget* parent = nullptr);
  ~JobStatus() override;

  void show_jobs(const Snapshot& snapshot);
  // Whether it is still asking `outspan` for the device. The window itself does not load LibTorch.
  bool busy() const { return probe_.state() != QProcess::NotRunning; }

 Q_SIGNALS:
  void clicked();

 private:
  QToolButton* job_;
  QProgressBar* bar_;
  QLabel* device_;
  QProcess probe_;
};

}  // namespace outspan
