#include "ui/passage/label_editor.h"

#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/passage/passage_pane.h"

namespace outspan {
namespace {

constexpr std::size_t candidates_offered = 3;

Span best_span(const Proposal& proposal) {
  return proposal.prediction.missing() ? Span{} : proposal.prediction.candidates.front().span.value_or(Span{});
}

QString proposal_text(const Proposal& proposal) {
  if (proposal.prediction.missing()) return proposal.remark;
  const Candidate& best = proposal.prediction.candidates.front();
  const QString text = best.text.empty() ? "no answer" : "“" + qs(best.text).simplified().left(120) + "”";
  return best.probability ? text + qs(strf("  {:.0f}%", 100 * *best.probability)) : text;
}

QPushButton* pointer_button(const QString& caption, const std::function<void()>& action) {
  QPushButton* made = button(caption, action);
  made->setFocusPolicy(Qt::NoFocus);  // the keys stay with the passage
  return made;
}

}  // namespace

QString label_summary(const Label& label) {
  if (label.excluded) return "excluded";
  QStringList texts;
  for (const Answer& answer : label.answers) texts << "“" + qs(answer.text).simplified() + "”";
  return label.unanswerable ? "unanswerable" : texts.empty() ? "none yet" : texts.join(" or ");
}

LabelEditor::LabelEditor(QWidget* parent)
    : QWidget(parent),
      pane_(new PassagePane(PassagePane::Style::wide)),
      controls_(new QWidget),
      proposal_rows_(new QVBoxLayout),
      state_(plain_label()),
      search_(new QLineEdit) {
  pane_->set_whole(true);
  pane_->setFocusPolicy(Qt::StrongFocus);
  search_->setObjectName("find answer");
  search_->setPlaceholderText("Type it (/)");
  search_->setMinimumWidth(120);
  state_->setObjectName("label state");
  QLabel* keys = muted_label(
      "1–9 accept a proposal · ↑ ↓ go through the proposals, or the places of what you typed · ← → move the "
      "selection's end, and with Shift its start");
  for (QLabel* label : {state_, keys}) {
    label->setWordWrap(true);
    label->setMinimumWidth(1);
  }
  proposal_rows_->setSpacing(2);
  auto* below = new QVBoxLayout(controls_);
  below->setContentsMargins(8, 0, 8, 4);
  below->addLayout(proposal_rows_);
  below->addWidget(state_);
  below->addWidget(in_a_row({search_, pointer_button("Accept (Enter)", [this] { accept(true); }),
                             pointer_button("Add another (A)", [this] { accept(false); }),
                             pointer_button("Unanswerable (U)", [this] { mark_unanswerable({typed_source}); }),
                             pointer_button("Exclude (X)", [this] { toggle_excluded(); })}));
  below->addWidget(keys);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(pane_, 1);
  column->addWidget(controls_);
  setFocusProxy(pane_);
  pane_->installEventFilter(this);
  search_->installEventFilter(this);
  connect(search_, &QLineEdit::textEdited, this, [this] { search(0); });
  connect(pane_, &PassagePane::dragged, this, [this](TextRange range) {
    const Offsets offsets(passage_);
    if (!range.empty()) select_typed({offsets.byte_of_utf16(range.begin), offsets.byte_of_utf16(range.end)});
  });
}

void LabelEditor::edit(const std::string& passage, std::optional<Label> label) {
  passage_ = passage;
  words_ = word_spans(passage_);
  label_ = std::move(label);
  selection_ = {};
  if (label_ && !label_->answers.empty()) selection_ = {label_->answers.front().span.value_or(Span{}), label_->sources};
  chosen_by_user_ = selection_.span.size() > 0;
  adding_ = false;
  search_->clear();
  controls_->setVisible(label_.has_value());
  show_proposals({});
}

void LabelEditor::show_label(Label label) {
  label_ = std::move(label);
  present();
}

void LabelEditor::show_proposals(std::vector<Proposal> proposals) {
  proposals_ = std::move(proposals);
  while (QLayoutItem* item = proposal_rows_->takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();  // it may be the one whose click is being handled
    delete item;
  }
  for (std::size_t i = 0; i < proposals_.size(); ++i) {
    const Proposal& proposal = proposals_[i];
    QPushButton* row = pointer_button(
        plain_caption(QString("%1   %2:  %3").arg(QString::number(i + 1), proposal.name, proposal_text(proposal))),
        [this, i] { accept_proposal(i); });
    row->setIcon(proposal.mark.icon());
    row->setFlat(true);
    row->setStyleSheet("text-align: left");
    row->setToolTip(plain_tip(proposal_text(proposal)));
    row->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    proposal_rows_->addWidget(row);
    if (!chosen_by_user_ && selection_.span.size() == 0) selection_ = {best_span(proposal), proposal.sources};
  }
  present();
}

void LabelEditor::present() {
  MarkedPassage marked = marked_passage(passage_, label_ ? label_->answers : std::vector<Answer>());
  const Offsets offsets(passage_);
  for (const Proposal& proposal : proposals_)
    marked.lanes.push_back({proposal.mark, proposal.name, utf16_range(offsets, best_span(proposal))});
  const auto shared = std::make_shared<const MarkedPassage>(std::move(marked));
  pane_->present(shared, shared->lanes, /*around_gold=*/true);
  select(selection_);
}

void LabelEditor::select(Selection selection) {
  selection_ = std::move(selection);
  pane_->select(utf16_range(Offsets(passage_), selection_.span));
  const QString selected =
      selection_.span.size() > 0 ? "“" + qs(selection_.span.of(passage_)).simplified().left(200) + "”" : "nothing";
  state_->setText(QString("Label: %1.   Selected: %2.").arg(label_summary(label_.value_or(Label())), selected));
}

void LabelEditor::select_typed(Span span) {
  chosen_by_user_ = true;
  select({trimmed(span, passage_), {typed_source}});
}

void LabelEditor::move_edge(bool start, int words) {
  if (words_.empty()) return;
  Span span = selection_.span;
  if (span.size() == 0) return select_typed(words_.front());
  const auto edge = start ? &Span::begin : &Span::end;
  const auto next = words > 0 ? std::ranges::upper_bound(words_, span.*edge, {}, edge)
                              : std::ranges::lower_bound(words_, span.*edge, {}, edge);
  if (next == (words > 0 ? words_.end() : words_.begin())) return;
  const Span word = words > 0 ? *next : *(next - 1);
  span.*edge = word.*edge;
  select_typed(span.begin < span.end ? span : word);
}

void LabelEditor::step_through_proposals(int direction) {
  std::vector<Selection> offered;
  for (std::size_t rank = 0; rank < candidates_offered; ++rank) {
    for (const Proposal& proposal : proposals_) {
      const std::optional<Span> span =
          rank < proposal.prediction.candidates.size() ? proposal.prediction.candidates[rank].span : std::nullopt;
      if (span && std::ranges::count(offered, *span, &Selection::span) == 0)
        offered.push_back({*span, proposal.sources});
    }
  }
  if (offered.empty()) return;
  const auto now = std::ranges::find(offered, selection_.span, &Selection::span) - offered.begin();
  chosen_by_user_ = true;
  select(offered[now == std::ssize(offered) ? 0 : (now + direction + std::ssize(offered)) % std::ssize(offered)]);
}

// What is typed is completed to the end of its word, and places at which a word begins come first.
void LabelEditor::search(int direction) {
  const QString text = qs(passage_);
  const QString wanted = search_->text().trimmed();
  const Offsets offsets(passage_);
  std::vector<Span> places;
  std::vector<Span> inside_words;
  for (qsizetype at = -1; !wanted.isEmpty() && (at = text.indexOf(wanted, at + 1, Qt::CaseInsensitive)) >= 0;) {
    Span span{offsets.byte_of_utf16(at), offsets.byte_of_utf16(at + wanted.size())};
    const auto first = std::ranges::upper_bound(words_, span.begin, {}, &Span::end);
    const auto last = std::ranges::lower_bound(words_, span.end, {}, &Span::end);
    if (last != words_.end() && last->begin < span.end) span.end = last->end;
    (first != words_.end() && first->begin < span.begin ? inside_words : places).push_back(span);
  }
  if (places.empty()) places = inside_words;
  if (places.empty()) return select_typed({});
  const auto now = std::ranges::find(places, selection_.span.begin, &Span::begin) - places.begin();
  select_typed(places[now == std::ssize(places) ? 0 : (now + direction + std::ssize(places)) % std::ssize(places)]);
}

void LabelEditor::accept(bool finished) {
  if (!label_ || selection_.span.size() == 0) return;
  Label label = finished && !adding_ ? Label() : Label{.answers = label_->answers, .sources = label_->sources};
  const Answer answer{std::string(selection_.span.of(passage_)), selection_.span};
  // Confirming a label that has several answers keeps them all.
  if (std::ranges::count(label_->answers, answer) > 0 && label_->answers.front() == answer)
    label = {.answers = label_->answers, .sources = label_->sources};
  if (std::ranges::count(label.answers, answer) == 0) label.answers.push_back(answer);
  for (const std::string& source : selection_.sources.empty() ? Names{typed_source} : selection_.sources) {
    if (std::ranges::count(label.sources, source) == 0) label.sources.push_back(source);
  }
  adding_ = true;
  search_->clear();
  pane_->setFocus();
  Q_EMIT labelled(label, finished);
}

void LabelEditor::accept_proposal(std::size_t index) {
  if (index >= proposals_.size() || proposals_[index].prediction.missing()) return;
  const Proposal& proposal = proposals_[index];
  if (proposal.prediction.candidates.front().text.empty()) return mark_unanswerable(proposal.sources);
  select({best_span(proposal), proposal.sources});
  accept(true);
}

void LabelEditor::mark_unanswerable(Names sources) {
  Q_EMIT labelled({.unanswerable = true, .sources = std::move(sources)}, true);
}

void LabelEditor::toggle_excluded() {
  Label label = label_.value_or(Label());
  label.excluded = !label.excluded;
  Q_EMIT labelled(label, label.excluded);
}

std::function<void()> LabelEditor::action_in_passage(const QKeyEvent& key) {
  const int code = key.key();
  const bool shift = key.modifiers().testFlag(Qt::ShiftModifier);
  if (code >= Qt::Key_1 && code <= Qt::Key_9) return [=, this] { accept_proposal(code - Qt::Key_1); };
  if (code == Qt::Key_Left || code == Qt::Key_Right)
    return [=, this] { move_edge(shift, code == Qt::Key_Left ? -1 : 1); };
  if (code == Qt::Key_Up || code == Qt::Key_Down)
    return [=, this] { step_through_proposals(code == Qt::Key_Up ? -1 : 1); };
  if (code == Qt::Key_Return || code == Qt::Key_Enter || code == Qt::Key_A)
    return [=, this] { accept(code != Qt::Key_A); };
  if (code == Qt::Key_U) return [this] { mark_unanswerable({typed_source}); };
  if (code == Qt::Key_X) return [this] { toggle_excluded(); };
  if (code == Qt::Key_Slash) return [this] { search_->setFocus(Qt::ShortcutFocusReason); };
  return nullptr;
}

std::function<void()> LabelEditor::action_in_search(const QKeyEvent& key) {
  const int code = key.key();
  if (code == Qt::Key_Up || code == Qt::Key_Down) return [=, this] { search(code == Qt::Key_Up ? -1 : 1); };
  if (code == Qt::Key_Return || code == Qt::Key_Enter) return [this] { accept(true); };
  if (code == Qt::Key_Escape) return [this] { pane_->setFocus(); };
  return nullptr;
}

bool LabelEditor::eventFilter(QObject* watched, QEvent* event) {
  if (!label_ || (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)) return false;
  const auto& key = *static_cast<QKeyEvent*>(event);
  if (key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) return false;
  const std::function<void()> action = watched == pane_ ? action_in_passage(key) : action_in_search(key);
  if (!action) return false;
  // Accepting the override keeps the view's own shortcut for this key from firing.
  event->accept();
  if (event->type() == QEvent::KeyPress) action();
  return true;
}

}  // namespace outspan
