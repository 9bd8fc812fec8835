#pragma once

#include <QScrollBar>
#include <optional>
#include <vector>

#include "ui/common/theme/marks.h"

namespace outspan {

// The passage's scroll bar, which shows where the spans lie. It is blank while the whole passage is in view.
class SpanStrip : public QScrollBar {
 public:
  struct Tick {
    std::optional<ModelMark> mark;  // absent for gold
    int lane = 0;
    double top = 0;  // in the units of value()
    double bottom = 0;
  };

  explicit SpanStrip(int breadth) : breadth_(breadth) {}

  void set_ticks(std::vector<Tick> ticks, int lanes);
  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  double scale() const;

  int breadth_;
  std::vector<Tick> ticks_;
  int lanes_ = 1;
};

}  // namespace outspan
