#include "ui/compare/reader/answer_cards.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/compare/reader/card_rows.h"

namespace outspan {
namespace {

constexpr int padding = 8;
constexpr int gap = 6;
constexpr int wrapped = Qt::TextWordWrap | Qt::AlignLeft | Qt::AlignAbsolute;
constexpr int one_line = Qt::TextSingleLine | Qt::AlignVCenter;

}  // namespace

// All the cards are drawn on one widget: making dozens of labels for each question would slow the step to the next.
class AnswerCards::Sheet : public QWidget {
 public:
  explicit Sheet(AnswerCards& owner) : owner_(owner) { setMouseTracking(true); }

  Reading reading;
  bool candidates = true;
  std::vector<CardContent> cards;

  void fill() {
    cards.clear();
    QStringList spoken;
    for (std::size_t answer = 0; answer < reading.answers.size(); ++answer) {
      cards.push_back(card_content(reading, answer, candidates));
      spoken << owner_.card_text(answer);
    }
    setAccessibleDescription(spoken.join('\n'));
    place();
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { place(); }

  void paintEvent(QPaintEvent* event) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colors().border);
    painter.setBrush(colors().surface);
    for (const QRect& frame : frames_) painter.drawRoundedRect(QRectF(frame).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    for (const Placed& placed : rows_) {
      if (placed.area.intersects(event->rect())) paint_row(painter, placed);
    }
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const Placed* placed = row_at(event->pos());
    setCursor(placed && (placed->row->span || filters(*placed)) ? Qt::PointingHandCursor : Qt::ArrowCursor);
  }

  void mousePressEvent(QMouseEvent* event) override {
    const Placed* placed = row_at(event->pos());
    if (!placed || event->button() != Qt::LeftButton) return;
    if (placed->row->span) {
      Q_EMIT owner_.span_clicked(*placed->row->span);
    } else if (filters(*placed)) {
      Q_EMIT owner_.kind_clicked(placed->card->answer.model, placed->card->answer.judged.kind);
    }
  }

  void contextMenuEvent(QContextMenuEvent* event) override {
    const Placed* placed = row_at(event->pos());
    if (!placed) return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Copy", [text = placed->row->text] { QGuiApplication::clipboard()->setText(text); });
    menu->popup(event->globalPos());
  }

  bool event(QEvent* event) override {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Placed* placed = row_at(help->pos());
    QString tip = placed ? placed->row->text : QString();
    if (placed && filters(*placed)) tip += "\nClick to list the questions where its answer is of this kind.";
    QToolTip::showText(help->globalPos(), plain_tip(tip), this);
    return true;
  }

 private:
  struct Placed {
    const CardContent* card;
    const CardRow* row;
    QRect area;
  };

  static bool filters(const Placed& placed) {
    return placed.row->kind == CardRow::Kind::title && placed.card->answer.judged.labelled;
  }

  const Placed* row_at(QPoint point) const {
    const auto found = std::ranges::find_if(rows_, [&](const Placed& placed) { return placed.area.contains(point); });
    return found == rows_.end() ? nullptr : &*found;
  }

  QFont font_of(CardRow::Kind kind) const {
    if (kind == CardRow::Kind::answer) return scaled_font(font(), 1.08);
    return kind == CardRow::Kind::title ? scaled_font(font(), 1, /*bold=*/true) : scaled_font(font(), 0.92);
  }

  void place() {
    rows_.clear();
    frames_.clear();
    const int inner = width() - 2 * padding - 4;
    int y = 0;
    for (const CardContent& card : cards) {
      const int top = std::exchange(y, y + padding - 2);
      for (const CardRow& row : card.rows) {
        const QFontMetrics metrics(font_of(row.kind));
        const bool wraps = row.kind == CardRow::Kind::answer || row.kind == CardRow::Kind::detail;
        const int height = wraps ? metrics.boundingRect(0, 0, inner, 0, wrapped, row.text).height() + 3
                                 : metrics.height() + (row.kind == CardRow::Kind::title ? 8 : 3);
        rows_.push_back({&card, &row, QRect(padding + 2, std::exchange(y, y + height), inner, height)});
      }
      frames_.emplace_back(0, top, width(), y + padding - 2 - top);
      y += padding - 2 + gap;
    }
    setMinimumHeight(std::max(0, y - gap));
    update();
  }

  void paint_row(QPainter& painter, const Placed& placed) const {
    const CardRow& row = *placed.row;
    const Colors& theme = colors();
    QRect area = placed.area;
    painter.setFont(font_of(CardRow::Kind::detail));
    const int aside_width = painter.fontMetrics().horizontalAdvance(row.aside);
    if (row.kind == CardRow::Kind::title) {
      placed.card->answer.mark.paint(painter, QRectF(area.left(), area.center().y() - 7, 16, 16));
      if (!row.aside.isEmpty()) {
        paint_verdict(painter, QRectF(area.right() - aside_width - 17, area.center().y() - 6, 14, 14),
                      placed.card->verdict);
      }
      painter.setPen(verdict_color(placed.card->verdict));
      painter.drawText(area, one_line | Qt::AlignRight, row.aside);
      area.adjust(22, 0, -aside_width - 22, 0);
    } else if (row.kind == CardRow::Kind::candidate) {
      const QRectF whole = QRectF(area).adjusted(0.5, 1.5, -0.5, -0.5);
      painter.setPen(Qt::NoPen);
      painter.setBrush(blend(placed.card->answer.mark.color(), theme.surface, 0.2));
      painter.drawRoundedRect(QRectF(whole.topLeft(), QSizeF(whole.width() * row.bar, whole.height())), 3, 3);
      painter.setPen(row.gold ? QPen(theme.gold, 1.2) : Qt::NoPen);
      painter.setBrush(Qt::NoBrush);
      painter.drawRoundedRect(whole, 3, 3);
      painter.setPen(theme.muted);
      painter.drawText(area.adjusted(0, 0, -4, 0), one_line | Qt::AlignRight, row.aside);
      area.adjust(4, 0, -aside_width - 10, 0);
    }

    painter.setFont(font_of(row.kind));
    painter.setPen(row.kind == CardRow::Kind::detail ? theme.muted : theme.text);
    if (row.kind == CardRow::Kind::answer || row.kind == CardRow::Kind::detail) {
      painter.drawText(area.adjusted(0, 1, 0, 0), wrapped, row.text);
    } else {
      const auto cut = row.kind == CardRow::Kind::title ? Qt::ElideMiddle : Qt::ElideRight;
      painter.drawText(area, one_line, painter.fontMetrics().elidedText(row.text, cut, area.width()));
    }
  }

  AnswerCards& owner_;
  std::vector<Placed> rows_;
  std::vector<QRect> frames_;
};

AnswerCards::AnswerCards(QWidget* parent) : QScrollArea(parent), sheet_(new Sheet(*this)) {
  setFrameShape(QFrame::NoFrame);
  setAccessibleName("Answers");
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setWidgetResizable(true);
  setMinimumWidth(240);
  setWidget(sheet_);
}

void AnswerCards::show_reading(const Reading& reading) {
  sheet_->reading = reading;
  sheet_->fill();
}

void AnswerCards::toggle_candidates() {
  sheet_->candidates = !sheet_->candidates;
  sheet_->fill();
}

QString AnswerCards::card_text(std::size_t answer) const {
  QStringList lines;
  for (const CardRow& row : sheet_->cards.at(answer).rows) {
    lines << (row.aside.isEmpty() ? row.text : row.text + ": " + row.aside);
  }
  return lines.join('\n');
}

}  // namespace outspan
