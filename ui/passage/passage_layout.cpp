#include "ui/passage/passage_layout.h"

#include <QGlyphRun>
#include <QPainter>
#include <QRegularExpression>
#include <algorithm>

namespace outspan {

TextRange PassageLayout::Line::range() const {
  const int begin = paragraph_begin + line.textStart();
  return {begin, begin + line.textLength()};
}

void PassageLayout::set_text(const QString& text, const QFont& font) {
  text_ = text;
  lines_.clear();
  paragraphs_.clear();
  const double font_height = QFontMetricsF(font).height();
  leading_ = std::round(font_height * 0.3);
  divider_height_ = std::round(font_height * 0.9);
  static const QRegularExpression paragraph(R"([^\r\n\x{2028}\x{2029}]+)");
  for (const QRegularExpressionMatch& match : paragraph.globalMatch(text)) {
    const QString words = match.captured();
    // A paragraph runs in the direction of its first letter.
    QTextOption option(words.isRightToLeft() ? Qt::AlignRight | Qt::AlignAbsolute : Qt::AlignLeft);
    option.setTextDirection(words.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    auto layout = std::make_unique<QTextLayout>(words, font);
    layout->setTextOption(option);
    layout->setCacheEnabled(true);
    paragraphs_.push_back({static_cast<int>(match.capturedStart()), std::move(layout)});
  }
}

void PassageLayout::break_lines(double width, const std::function<double(TextRange)>& room_under,
                                const std::vector<int>& dividers) {
  lines_.clear();
  divider_rows_.clear();
  height_ = 0;
  const auto divide_before = [&](qsizetype position) {
    const std::size_t before = divider_rows_.size();
    while (divider_rows_.size() < dividers.size() && dividers[divider_rows_.size()] < position) {
      divider_rows_.emplace_back(0, height_, width, divider_height_);
      height_ += divider_height_ + leading_;
    }
    return divider_rows_.size() > before;
  };
  for (const auto& [begin, layout] : paragraphs_) {
    const bool divided = divide_before(begin);
    if (!divided && !lines_.empty()) height_ += 1.5 * leading_;
    layout->beginLayout();
    for (QTextLine line = layout->createLine(); line.isValid(); line = layout->createLine()) {
      line.setLineWidth(width);
      line.setPosition({0, height_});
      lines_.push_back({begin, layout.get(), line});
      height_ = std::ceil(height_ + line.height() + leading_ + room_under(lines_.back().range()));
    }
    layout->endLayout();
  }
  divide_before(text_.size());
}

std::vector<PassageLayout::Piece> PassageLayout::pieces(TextRange range) const {
  std::vector<Piece> pieces;
  for (const Line& entry : lines_) {
    const TextRange whole = entry.range();
    if (!whole.overlaps(range)) continue;
    const int begin = std::max(range.begin, whole.begin);
    const int length = std::min(range.end, whole.end) - begin;

    // In text of mixed direction, neighbouring characters need not be neighbours on the screen.
    std::vector<QRectF> boxes;
    for (const QGlyphRun& run : entry.line.glyphRuns(begin - entry.paragraph_begin, length)) {
      boxes.emplace_back(run.boundingRect().left(), entry.line.y(), run.boundingRect().width(), entry.line.height());
    }
    std::ranges::sort(boxes, {}, &QRectF::left);
    for (const QRectF& box : boxes) {
      const bool joins = !pieces.empty() && pieces.back().line == whole && box.left() < pieces.back().box.right() + 2;
      if (joins) {
        pieces.back().box |= box;
      } else {
        pieces.push_back({box, whole});
      }
    }
  }
  return pieces;
}

int PassageLayout::position_at(QPointF point, QTextLine::CursorPosition rule) const {
  const auto below = std::ranges::find_if(lines_, [&](const Line& entry) { return entry.line.y() > point.y(); });
  if (below == lines_.begin()) return 0;
  const Line& entry = *std::prev(below);
  double x = point.x();
  // Qt draws a right-to-left line's last spaces outside its left end, but counts them as inside when it looks for x.
  if (entry.layout->textOption().textDirection() == Qt::RightToLeft) {
    const QFontMetricsF metrics(entry.layout->font());
    for (int at = entry.range().end - 1; at >= entry.range().begin && text_[at] == ' '; --at)
      x += metrics.horizontalAdvance(' ');
  }
  return entry.paragraph_begin + entry.line.xToCursor(x, rule);
}

void PassageLayout::draw(QPainter& painter, const QRectF& visible) const {
  for (const Line& entry : lines_) {
    if (entry.line.rect().bottom() >= visible.top() && entry.line.y() <= visible.bottom())
      entry.line.draw(&painter, {});
  }
}

}  // namespace outspan
