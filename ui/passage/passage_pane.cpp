#include "ui/passage/passage_pane.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QToolTip>

#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/passage/span_strip.h"

namespace outspan {
namespace {

constexpr int right_margin = 4;
constexpr int top_margin = 6;
constexpr double underline_thickness = 3;

}  // namespace

PassagePane::PassagePane(Style style, QWidget* parent)
    : QAbstractScrollArea(parent), style_(style), strip_(new SpanStrip(style == Style::wide ? 30 : 12)) {
  setFrameShape(QFrame::NoFrame);
  setAccessibleName("Passage");
  setVerticalScrollBar(strip_);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  viewport()->setCursor(Qt::IBeamCursor);
  viewport()->setMouseTracking(true);
  strip_->setSingleStep(24);
  connect(strip_, &QScrollBar::actionTriggered, this, [this] { wanted_.reset(); });
  setContextMenuPolicy(Qt::ActionsContextMenu);
  QAction* copy = addAction("Copy", QKeySequence::Copy, this, [this] {
    QGuiApplication::clipboard()->setText(selection_.empty() ? passage_->text : selected_text());
  });
  copy->setShortcutContext(Qt::WidgetShortcut);
  addAction("Close the gaps that were opened", this, [this] { set_whole(whole_); });
}

void PassagePane::present(std::shared_ptr<const MarkedPassage> passage, std::vector<Lane> lanes, bool around_gold) {
  const bool other_question = passage->text != passage_->text || passage->gold != passage_->gold;
  passage_ = std::move(passage);
  const bool moved = !std::ranges::equal(lanes, lanes_, {}, &Lane::range, &Lane::range);
  lanes_ = std::move(lanes);
  around_gold_ = around_gold;
  selection_ = {};
  sought_ = {};
  setAccessibleDescription(passage_->text);
  if (other_question || moved) {
    set_whole(whole_);
  } else {
    lay_out();
  }
}

void PassagePane::set_whole(bool whole) {
  whole_ = whole;
  opened_.clear();
  const std::vector<TextRange> spans = anchors();
  wanted_ = spans.empty() ? TextRange{} : spans.front();
  strip_->setValue(0);
  lay_out();
}

void PassagePane::select(TextRange range) {
  selection_ = range;
  wanted_ = range;
  const std::vector<TextRange> shown = folded_.shown(range);
  const bool unfolded = shown.size() == 1 && shown.front().size() == range.size();
  if (!unfolded) sought_ = range;
  lay_out();
}

QString PassagePane::selected_text() const {
  return passage_->text.mid(selection_.begin, selection_.size());
}

std::vector<QRectF> PassagePane::boxes(TextRange range) const {
  std::vector<QRectF> boxes;
  for (const TextRange part : folded_.shown(range)) {
    for (const auto& piece : layout_.pieces(part)) boxes.push_back(piece.box);
  }
  return boxes;
}

std::vector<QRectF> PassagePane::gold_boxes() const {
  std::vector<QRectF> all;
  for (const TextRange range : passage_->gold) std::ranges::copy(boxes(range), std::back_inserter(all));
  return all;
}

std::vector<QRectF> PassagePane::underlines(std::size_t lane) const {
  std::vector<QRectF> bars;
  for (const TextRange part : folded_.shown(lanes_[lane].range)) {
    for (const auto& [box, line] : layout_.pieces(part)) {
      const double middle = box.bottom() + 1 + lane_height() * (0.5 + lanes_on(line, lane));
      bars.emplace_back(box.left(), std::round(middle - underline_thickness / 2), box.width(), underline_thickness);
    }
  }
  return bars;
}

QRectF PassagePane::gap_box(std::size_t gap) const {
  if (!folded_.run_in()) return layout_.divider_rows().at(gap);
  const auto pieces = layout_.pieces(folded_.gaps().at(gap).marker);
  return pieces.empty() ? QRectF() : pieces.front().box;
}

QRectF PassagePane::visible_area() const {
  return {QPointF(-left_margin(), strip_->value() - top_margin), viewport()->size()};
}

std::vector<TextRange> PassagePane::anchors() const {
  std::vector<TextRange> spans;
  if (around_gold_ && !passage_->gold.empty()) spans.push_back(passage_->gold.front());
  for (const Lane& lane : lanes_) spans.push_back(lane.range);
  spans.push_back(sought_);
  std::erase_if(spans, std::mem_fn(&TextRange::empty));
  return spans;
}

QFont PassagePane::text_font() const {
  return scaled_font(font(), style_ == Style::wide ? 1.2 : 1.05);
}

// Room for a lane's letter.
int PassagePane::left_margin() const {
  return style_ == Style::wide ? 18 : 8;
}

double PassagePane::text_width() const {
  return std::max(40, viewport()->width() - left_margin() - right_margin);
}

double PassagePane::room() const {
  return viewport()->height() - top_margin;
}

double PassagePane::lane_height() const {
  if (style_ == Style::column) return 4;  // its heading has the letter
  return std::max(11.0, std::round(fontMetrics().height() * 0.7));
}

// How many of the first `before` lanes touch the line. Only those take up room under it.
int PassagePane::lanes_on(TextRange line, std::size_t before) const {
  const auto touches = [&](const Lane& lane) {
    return std::ranges::any_of(folded_.shown(lane.range), [line](TextRange part) { return part.overlaps(line); });
  };
  return static_cast<int>(std::ranges::count_if(std::span(lanes_).first(before), touches));
}

void PassagePane::lay_out() {
  hovered_gap_.reset();
  fold_to_fit();
  strip_->setPageStep(viewport()->height());
  strip_->setRange(0, std::max(0, qRound(layout_.height() - room())));
  mark_strip();
  if (wanted_) scroll_to(*wanted_);
  viewport()->update();
}

void PassagePane::fold_to_fit() {
  const QString& text = passage_->text;
  const FoldedText whole(text, {{0, static_cast<int>(text.size())}}, /*run_in=*/false);
  const std::vector<TextRange> spans = anchors();
  const bool nothing_to_fold_around = spans.empty() && style_ == Style::wide;
  if (whole_ || nothing_to_fold_around) return use_layout(whole);
  if (try_layout(whole)) return;

  // The gaps that the user opened have no say in the choice, or opening one would shrink the other excerpts.
  std::vector<TextRange> kept;
  bool run_in = false;
  bool fits = false;
  for (const Folding& folding : foldings()) {
    kept = kept_around(spans, text, passage_->sentences, folding);
    run_in = folding.run_in;
    fits = try_layout({text, kept, run_in});
    if (fits) break;
  }
  if (fits && opened_.empty()) return;
  kept.insert(kept.end(), opened_.begin(), opened_.end());
  use_layout({text, kept, run_in});
}

bool PassagePane::try_layout(FoldedText folded) {
  // Shaping text is the slow part, so what could not fit even in narrow letters is not tried.
  const QFontMetricsF metrics(text_font());
  const double least_lines = folded.text().size() * metrics.horizontalAdvance('i') / text_width();
  if (least_lines * metrics.height() > room()) return false;
  use_layout(std::move(folded));
  return layout_.height() <= room();
}

void PassagePane::use_layout(FoldedText folded) {
  folded_ = std::move(folded);
  if (folded_.text() != layout_.text()) layout_.set_text(folded_.text(), text_font());
  std::vector<int> dividers;
  for (const FoldedText::Gap& gap : folded_.gaps()) {
    if (!folded_.run_in()) dividers.push_back(gap.marker.begin);
  }
  const auto room_for_lanes = [this](TextRange line) { return lane_height() * lanes_on(line, lanes_.size()); };
  layout_.break_lines(text_width(), room_for_lanes, dividers);
}

void PassagePane::mark_strip() {
  std::vector<SpanStrip::Tick> ticks;
  const auto add_tick = [&](TextRange range, std::optional<ModelMark> mark, int lane) {
    const std::vector<QRectF> drawn = boxes(range);
    if (drawn.empty()) return;
    ticks.push_back({mark, lane, top_margin + drawn.front().top(), top_margin + drawn.back().bottom()});
  };
  for (const TextRange range : passage_->gold) add_tick(range, std::nullopt, 0);
  for (int lane = 0; lane < std::ssize(lanes_); ++lane) add_tick(lanes_[lane].range, lanes_[lane].mark, lane);
  strip_->set_ticks(std::move(ticks), static_cast<int>(lanes_.size()));
}

void PassagePane::scroll_to(TextRange range) {
  wanted_ = range;
  const std::vector<QRectF> drawn = boxes(range);
  if (drawn.empty()) return;
  const double top = drawn.front().top();
  const double bottom = drawn.back().bottom() + lane_height() * static_cast<double>(1 + lanes_.size());
  const bool in_view = top >= visible_area().top() && bottom <= visible_area().bottom();
  if (!in_view) strip_->setValue(qRound(top) - strip_->pageStep() / 3);
}

void PassagePane::open_gap(std::size_t gap) {
  const TextRange hidden = folded_.gaps()[gap].hidden;
  opened_.push_back(hidden);
  // Reading goes on from what was shown, so the text that opens above the first excerpt is entered at its end.
  const bool leading = hidden.begin == 0 && hidden.end < passage_->text.size();
  wanted_ = leading ? std::optional(TextRange{hidden.end, hidden.end + 2}) : std::nullopt;
  lay_out();
}

std::optional<std::size_t> PassagePane::gap_at(QPointF point) const {
  for (std::size_t gap = 0; gap < folded_.gaps().size(); ++gap) {
    if (gap_box(gap).contains(point + visible_area().topLeft())) return gap;
  }
  return std::nullopt;
}

int PassagePane::position_at(QPointF point, QTextLine::CursorPosition rule) const {
  return folded_.in_passage(layout_.position_at(point + visible_area().topLeft(), rule));
}

void PassagePane::hover(std::optional<std::size_t> gap) {
  viewport()->setCursor(gap ? Qt::PointingHandCursor : Qt::IBeamCursor);
  if (std::exchange(hovered_gap_, gap) != gap) viewport()->update();
}

QString PassagePane::gap_label(std::size_t gap) const {
  const TextRange hidden = folded_.gaps()[gap].hidden;
  const auto is_hidden = [hidden](TextRange sentence) { return hidden.contains(sentence); };
  const auto sentences = std::ranges::count_if(passage_->sentences, is_hidden);
  return sentences > 0 ? counted(sentences, "sentence") : counted(hidden.size(), "character");
}

QString PassagePane::tip_at(QPointF point) const {
  if (const auto gap = gap_at(point)) return "Click to show " + gap_label(*gap) + ". O shows the whole passage.";
  const int position = position_at(point, QTextLine::CursorOnCharacter);
  const auto here = [position](TextRange range) { return range.overlaps({position, position + 1}); };
  QStringList names;
  if (std::ranges::any_of(passage_->gold, here)) names << "Gold answer";
  for (const Lane& lane : passage_->lanes) {
    if (here(lane.range)) names << lane.mark.letter() + "  " + lane.name;
  }
  return names.join('\n');
}

void PassagePane::resizeEvent(QResizeEvent* /*event*/) {
  lay_out();
}

void PassagePane::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  drag_start_.reset();
  if (const auto gap = gap_at(event->position())) return open_gap(*gap);
  drag_start_ = position_at(event->position());
  mouseMoveEvent(event);
}

void PassagePane::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton) || !drag_start_) return hover(gap_at(event->position()));
  const int position = position_at(event->position());
  selection_ = {std::min(*drag_start_, position), std::max(*drag_start_, position)};
  viewport()->update();
}

void PassagePane::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && drag_start_) Q_EMIT dragged(selection_);
}

bool PassagePane::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) hover(std::nullopt);
  if (event->type() != QEvent::ToolTip) return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), plain_tip(tip_at(help->pos())), viewport());
  return true;
}

}  // namespace outspan
