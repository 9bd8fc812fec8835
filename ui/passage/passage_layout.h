#pragma once

#include <QTextLayout>
#include <functional>
#include <memory>
#include <vector>

#include "ui/passage/text_range.h"

namespace outspan {

// Plain text broken into lines, with extra room under chosen lines. Unlike QTextDocument it keeps every unit of the
// text, CR included, so positions need no correction.
class PassageLayout {
 public:
  // The part of a range that lies on one line and runs in one direction.
  struct Piece {
    QRectF box;
    TextRange line;
  };

  void set_text(const QString& text, const QFont& font);
  // Each of `dividers` is the position of a line break, in order, and gets an empty row there.
  void break_lines(double width, const std::function<double(TextRange line)>& room_under,
                   const std::vector<int>& dividers = {});

  const QString& text() const { return text_; }
  double height() const { return height_; }
  const std::vector<QRectF>& divider_rows() const { return divider_rows_; }
  // From the top down, and from left to right.
  std::vector<Piece> pieces(TextRange range) const;
  int position_at(QPointF point, QTextLine::CursorPosition rule = QTextLine::CursorBetweenCharacters) const;
  void draw(QPainter& painter, const QRectF& visible) const;

 private:
  struct Paragraph {
    int begin = 0;
    std::unique_ptr<QTextLayout> layout;
  };
  struct Line {
    int paragraph_begin = 0;
    const QTextLayout* layout = nullptr;
    QTextLine line;

    TextRange range() const;
  };

  QString text_;
  std::vector<Paragraph> paragraphs_;
  std::vector<Line> lines_;
  std::vector<QRectF> divider_rows_;
  double leading_ = 0;
  double divider_height_ = 0;
  double height_ = 0;
};

}  // namespace outspan
