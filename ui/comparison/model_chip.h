#pragma once

#include <QAbstractButton>

#include "ui/common/theme/marks.h"

namespace outspan {

// A button with a model's badge, its name and a line of scores. It shortens its text when the row is crowded.
class ModelChip : public QAbstractButton {
 public:
  ModelChip(ModelMark mark, const QString& name, QString scores);

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  ModelMark mark_;
  QString name_;
  QString scores_;
};

}  // namespace outspan
