#pragma once

#include <QWidget>

#include "ui/common/background.h"

namespace outspan {

class Compared;
class Notice;

// Says that the user has relabelled some of the split's questions, and offers to score its models again. It is hidden
// otherwise.
class RescoreBar : public QWidget {
 public:
  explicit RescoreBar(Compared& compared, QWidget* parent = nullptr);

 private:
  void count_changes();
  void score_again();

  Compared& compared_;
  Notice* notice_;
  Background background_;
};

}  // namespace outspan
