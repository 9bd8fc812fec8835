#pragma once

#include <QAbstractScrollArea>
#include <memory>
#include <optional>
#include <vector>

#include "ui/passage/folding.h"
#include "ui/passage/marked_passage.h"
#include "ui/passage/passage_layout.h"

namespace outspan {

class SpanStrip;

// A passage with the gold answers boxed and some models' answers underlined. It folds away as much of the rest as it
// must for those to fit its size, and a click opens a gap. Ranges count in the whole passage.
class PassagePane : public QAbstractScrollArea {
  Q_OBJECT

 public:
  enum class Style { wide, column };

  explicit PassagePane(Style style, QWidget* parent = nullptr);

  // It underlines `lanes` of the passage, and folds around those and, if asked, the first gold answer. What the user
  // opened stays open while the passage and its gold answers stay the same.
  void present(std::shared_ptr<const MarkedPassage> passage, std::vector<Lane> lanes, bool around_gold);
  // Either way, the gaps that were opened one by one are forgotten.
  void set_whole(bool whole);

  void scroll_to(TextRange range);
  // Unfolds the range, selects it and scrolls to it.
  void select(TextRange range);
  QString selected_text() const;

  // What is drawn, in the coordinates of text_layout().
  std::vector<QRectF> boxes(TextRange range) const;
  std::vector<QRectF> gold_boxes() const;
  std::vector<QRectF> underlines(std::size_t lane) const;
  QRectF gap_box(std::size_t gap) const;
  QRectF visible_area() const;
  const PassageLayout& text_layout() const { return layout_; }
  const FoldedText& folded() const { return folded_; }

 Q_SIGNALS:
  // The user has dragged the pointer over this range.
  void dragged(outspan::TextRange range);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  void lay_out();
  void fold_to_fit();
  bool try_layout(FoldedText folded);
  void use_layout(FoldedText folded);
  void mark_strip();
  void open_gap(std::size_t gap);
  void hover(std::optional<std::size_t> gap);
  std::vector<TextRange> anchors() const;
  QFont text_font() const;
  int left_margin() const;
  double text_width() const;
  double room() const;
  double lane_height() const;
  int lanes_on(TextRange line, std::size_t before) const;
  std::optional<std::size_t> gap_at(QPointF point) const;
  int position_at(QPointF point, QTextLine::CursorPosition rule = QTextLine::CursorBetweenCharacters) const;
  QString gap_label(std::size_t gap) const;
  QString tip_at(QPointF point) const;
  void paint_gap(QPainter& painter, std::size_t gap) const;
  void paint_lane(QPainter& painter, std::size_t lane) const;

  Style style_;
  std::shared_ptr<const MarkedPassage> passage_ = std::make_shared<MarkedPassage>();
  std::vector<Lane> lanes_;
  bool around_gold_ = true;
  bool whole_ = false;
  std::vector<TextRange> opened_;
  TextRange sought_;  // a candidate that the user asked to see
  FoldedText folded_;
  PassageLayout layout_;
  TextRange selection_;
  std::optional<int> drag_start_;
  std::optional<std::size_t> hovered_gap_;
  std::optional<TextRange> wanted_;  // stays in view as the size changes, until the user scrolls
  SpanStrip* strip_;
};

}  // namespace outspan
