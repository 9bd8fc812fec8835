#pragma once

#include <QWidget>
#include <memory>

#include "core/data/mrqa.h"
#include "ui/common/background.h"

class QLabel;
class QProgressBar;

namespace outspan {

// Downloads and splits the MRQA data, with its progress and a Cancel button. It is hidden while idle.
class MrqaBar : public QWidget {
  Q_OBJECT

 public:
  explicit MrqaBar(QWidget* parent = nullptr);
  ~MrqaBar() override;

  void start(const Path& folder, const std::vector<MrqaFile>& files);

 Q_SIGNALS:
  void finished(const outspan::Path& folder);
  void failed(const QString& message);

 private:
  struct Job;

  void cancel();

  QLabel* activity_;
  QProgressBar* progress_;
  std::shared_ptr<Job> job_;
  Background worker_{this};
};

}  // namespace outspan
