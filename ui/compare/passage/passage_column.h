#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "ui/passage/marked_passage.h"

namespace outspan {

class PassagePane;

// One model's answer, or the gold one, in its own words above the passage folded around it. A line between the two
// stands for the whole passage, and shows where in it the answer and the gold answer lie.
class PassageColumn : public QWidget {
 public:
  explicit PassageColumn(QWidget* parent = nullptr);

  // Without a lane it is the gold answer's column.
  void present(std::shared_ptr<const MarkedPassage> passage, std::optional<Lane> lane);
  PassagePane& pane() const { return *pane_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  int heading_height() const;
  QString title() const;
  QString answer() const;
  void paint_map(QPainter& painter, const QRectF& track) const;

  std::shared_ptr<const MarkedPassage> passage_ = std::make_shared<MarkedPassage>();
  std::optional<Lane> lane_;
  PassagePane* pane_;
};

}  // namespace outspan
