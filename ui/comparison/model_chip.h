#pragma once

#include <QAbstractButton>

#include "ui/common/theme/marks.h"
#include "ui/comparison/chip_scores.h"

namespace outspan {

// A button with a model's badge, its name, its scores and the questions that they cover. It shortens its text when the
// row is crowded.
class ModelChip : public QAbstractButton {
 public:
  ModelChip(ModelMark mark, const QString& name, ChipScores scores);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  ModelMark mark_;
  QString name_;
  ChipScores scores_;
};

}  // namespace outspan
