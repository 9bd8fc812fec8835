#include "ui/compare/passage/passage_view.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "core/text/offsets.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/compare/passage/span_strip.h"
#include "ui/compare/reader/card_rows.h"

namespace outspan {
namespace {

constexpr int left_margin = 18;  // room for a lane's letter
constexpr int right_margin = 10;
constexpr int top_margin = 8;
constexpr int narrowest_column = 200;
constexpr double underline_thickness = 3;

TextRange range_of(const Offsets& offsets, Span span) {
  return {static_cast<int>(offsets.utf16_of_byte(span.begin)), static_cast<int>(offsets.utf16_of_byte(span.end))};
}

}  // namespace

PassageView::PassageView(QWidget* parent) : QAbstractScrollArea(parent), strip_(new SpanStrip) {
  setFrameShape(QFrame::NoFrame);
  setAccessibleName("Passage");
  setVerticalScrollBar(strip_);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  viewport()->setCursor(Qt::IBeamCursor);
  strip_->setSingleStep(24);
  horizontalScrollBar()->setSingleStep(24);
  connect(strip_, &QScrollBar::actionTriggered, this, [this] { wanted_.reset(); });
  setContextMenuPolicy(Qt::ActionsContextMenu);
  QAction* copy = addAction("Copy", QKeySequence::Copy, this, [this] {
    QGuiApplication::clipboard()->setText(selection_.empty() ? layout_.text() : selected_text());
  });
  copy->setShortcutContext(Qt::WidgetShortcut);
}

void PassageView::show_reading(const Reading& reading) {
  const Offsets offsets(reading.passage);
  std::vector<TextRange> gold;
  for (const Answer& answer : reading.question.answers) {
    const TextRange range = range_of(offsets, answer.span.value_or(Span{}));
    if (!range.empty() && std::ranges::count(gold, range) == 0) gold.push_back(range);
  }
  lanes_.clear();
  for (std::size_t index = 0; index < reading.answers.size(); ++index) {
    const auto [answer, verdict, rows] = card_content(reading, index, /*candidates=*/false);
    lanes_.push_back({answer.mark, rows.front().text, range_of(offsets, answer.judged.place), answer.judged.ambiguous,
                      verdict, rows.size() > 1 ? rows[1].text : verdict_label(verdict)});
  }

  const bool other_question = reading.passage != passage_ || gold != gold_ || gold.empty();
  if (reading.passage != passage_) layout_.set_text(qs(reading.passage), scaled_font(font(), 1.2));
  passage_ = reading.passage;
  gold_ = std::move(gold);
  selection_ = {};
  if (other_question) {
    const auto placed = std::ranges::find_if(lanes_, [](const Lane& lane) { return !lane.range.empty(); });
    wanted_ = !gold_.empty() ? gold_.front() : placed != lanes_.end() ? placed->range : TextRange{};
    strip_->setValue(0);
  }
  setAccessibleDescription(layout_.text());
  lay_out();
}

void PassageView::set_side_by_side(bool side_by_side) {
  side_by_side_ = side_by_side;
  lay_out();
}

void PassageView::scroll_to_gold() {
  if (!gold_.empty()) scroll_to(gold_.front());
}

void PassageView::scroll_to_answer(std::size_t answer) {
  if (answer >= lanes_.size()) return;
  horizontalScrollBar()->setValue(static_cast<int>(answer) * column_width());
  scroll_to(lanes_[answer].range);
}

void PassageView::select(Span span) {
  selection_ = range_of(Offsets(passage_), span);
  scroll_to(selection_);
  viewport()->update();
}

QString PassageView::selected_text() const {
  return layout_.text().mid(selection_.begin, selection_.end - selection_.begin);
}

std::vector<QRectF> PassageView::gold_boxes() const {
  std::vector<QRectF> boxes;
  for (const TextRange range : gold_) {
    for (const auto& piece : layout_.pieces(range)) boxes.push_back(piece.box);
  }
  return boxes;
}

std::vector<QRectF> PassageView::underlines(std::size_t answer) const {
  std::vector<QRectF> bars;
  for (const auto& [box, line] : layout_.pieces(lanes_[answer].range)) {
    const double middle = box.bottom() + 1 + lane_height() * (0.5 + (side_by_side_ ? 0 : lanes_on(line, answer)));
    bars.emplace_back(box.left(), std::round(middle - underline_thickness / 2), box.width(), underline_thickness);
  }
  return bars;
}

int PassageView::columns() const {
  return side_by_side_ ? std::max(1, static_cast<int>(lanes_.size())) : 1;
}

int PassageView::column_width() const {
  return std::max(viewport()->width() / columns(), side_by_side_ ? narrowest_column : 60);
}

int PassageView::header_height() const {
  return side_by_side_ ? 2 * fontMetrics().height() + 16 : 0;
}

double PassageView::lane_height() const {
  return std::max(11.0, std::round(fontMetrics().height() * 0.7));
}

// How many of the first `before` answers touch the line. Only those take up room under it.
int PassageView::lanes_on(TextRange line, std::size_t before) const {
  const auto touches = [line](const Lane& lane) { return lane.range.overlaps(line); };
  return static_cast<int>(std::ranges::count_if(std::span(lanes_).first(before), touches));
}

QPointF PassageView::origin(int column) const {
  return QPoint(column * column_width() + left_margin - horizontalScrollBar()->value(),
                header_height() + top_margin - strip_->value());
}

QPointF PassageView::to_layout(QPointF point) const {
  const int column = (qRound(point.x()) + horizontalScrollBar()->value()) / column_width();
  return point - origin(std::clamp(column, 0, columns() - 1));
}

void PassageView::lay_out() {
  // Every column draws this one layout, which is why their lines stay level and scroll together.
  layout_.break_lines(column_width() - left_margin - right_margin, [this](TextRange line) {
    const int lanes = lanes_on(line, lanes_.size());
    return lane_height() * (side_by_side_ ? std::min(lanes, 1) : lanes);
  });
  const int page = viewport()->height() - header_height();
  strip_->setPageStep(page);
  strip_->setRange(0, std::max(0, qRound(layout_.height()) + top_margin - page));
  horizontalScrollBar()->setPageStep(viewport()->width());
  horizontalScrollBar()->setRange(0, std::max(0, columns() * column_width() - viewport()->width()));

  std::vector<SpanStrip::Tick> ticks;
  const auto add_tick = [&](TextRange range, std::optional<ModelMark> mark, int lane) {
    const auto pieces = layout_.pieces(range);
    if (pieces.empty()) return;
    ticks.push_back({mark, lane, top_margin + pieces.front().box.top(), top_margin + pieces.back().box.bottom()});
  };
  for (const TextRange range : gold_) add_tick(range, std::nullopt, 0);
  for (int lane = 0; lane < std::ssize(lanes_); ++lane) add_tick(lanes_[lane].range, lanes_[lane].mark, lane);
  strip_->set_ticks(std::move(ticks), static_cast<int>(lanes_.size()));

  if (wanted_) scroll_to(*wanted_);
  viewport()->update();
}

void PassageView::scroll_to(TextRange range) {
  wanted_ = range;
  const auto pieces = layout_.pieces(range);
  if (pieces.empty()) return;
  const double top = pieces.front().box.top();
  const double bottom = pieces.back().box.bottom() + lane_height() * (2 + lanes_on(pieces.back().line, lanes_.size()));
  const bool in_view = top >= strip_->value() && bottom <= strip_->value() + strip_->pageStep();
  if (!in_view) strip_->setValue(qRound(top) - strip_->pageStep() / 3);
}

void PassageView::resizeEvent(QResizeEvent* /*event*/) {
  lay_out();
}

void PassageView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  anchor_ = layout_.position_at(to_layout(event->position()));
  mouseMoveEvent(event);
}

void PassageView::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) return;
  const int position = layout_.position_at(to_layout(event->position()));
  selection_ = {std::min(anchor_, position), std::max(anchor_, position)};
  viewport()->update();
}

bool PassageView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const int position = layout_.position_at(to_layout(help->pos()), QTextLine::CursorOnCharacter);
  const auto here = [&](TextRange range) { return range.overlaps({position, position + 1}); };
  QStringList names;
  if (std::ranges::any_of(gold_, here)) names << "Gold answer";
  for (const Lane& lane : lanes_) {
    if (here(lane.range)) names << lane.mark.letter() + "  " + lane.name;
  }
  QToolTip::showText(help->globalPos(), plain_tip(names.join('\n')), viewport());
  return true;
}

}  // namespace outspan
