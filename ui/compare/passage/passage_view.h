#pragma once

#include <QAbstractScrollArea>
#include <optional>
#include <vector>

#include "ui/compare/passage/passage_layout.h"
#include "ui/compare/reader/reading.h"
#include "ui/comparison/verdict.h"

namespace outspan {

class SpanStrip;

// A passage with the gold answers boxed and an underline lane for each model, or with a column for each model.
class PassageView : public QAbstractScrollArea {
 public:
  explicit PassageView(QWidget* parent = nullptr);

  // It scrolls to the answers if the passage or its gold answers are not those already shown.
  void show_reading(const Reading& reading);
  void set_side_by_side(bool side_by_side);
  bool side_by_side() const { return side_by_side_; }

  void scroll_to_gold();
  void scroll_to_answer(std::size_t answer);
  // Selects a span and scrolls to it.
  void select(Span span);
  QString selected_text() const;

  // What is drawn, in the coordinates of text_layout(): the gold boxes, and the underlines of one of the answers.
  std::vector<QRectF> gold_boxes() const;
  std::vector<QRectF> underlines(std::size_t answer) const;
  const PassageLayout& text_layout() const { return layout_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  struct Lane {
    ModelMark mark;
    QString name;
    TextRange range;
    bool ambiguous = false;
    Verdict verdict = Verdict::missing;
    QString answer;
  };

  void lay_out();
  void scroll_to(TextRange range);
  int columns() const;
  int column_width() const;
  int header_height() const;
  double lane_height() const;
  int lanes_on(TextRange line, std::size_t before) const;
  QPointF origin(int column) const;
  QPointF to_layout(QPointF point) const;
  void paint_column(QPainter& painter, int column) const;
  void paint_lane(QPainter& painter, std::size_t answer) const;
  void paint_header(QPainter& painter, int column) const;

  std::string passage_;
  PassageLayout layout_;
  std::vector<TextRange> gold_;
  std::vector<Lane> lanes_;
  TextRange selection_;
  int anchor_ = 0;
  bool side_by_side_ = false;
  std::optional<TextRange> wanted_;  // stays in view as the size changes, until the user scrolls
  SpanStrip* strip_;
};

}  // namespace outspan
