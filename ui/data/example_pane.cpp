#include "ui/data/example_pane.h"

#include <QScrollBar>
#include <algorithm>
#include <set>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

// The runs of characters between spaces.
std::vector<Span> blank_separated(std::string_view text) {
  std::vector<Span> words;
  bool inside = false;
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    const bool letter = static_cast<unsigned char>(text[i]) > ' ';
    if (letter && !inside) words.push_back({i, i});
    if (letter) words.back().end = i + 1;
    inside = letter;
  }
  return words;
}

// Translucent, so that it suits either theme.
QColor wash(QColor color) {
  color.setAlphaF(0.35F);
  return color;
}

}  // namespace

std::vector<Span> changed_words(std::string_view original, std::string_view edited) {
  const std::vector<Span> before = blank_separated(original);
  const std::vector<Span> after = blank_separated(edited);
  constexpr std::size_t most_cells = 10'000'000;  // some 3,000 words a side
  if (before.size() * after.size() > most_cells) return {};
  const auto same = [&](std::size_t i, std::size_t j) { return before[i].of(original) == after[j].of(edited); };
  // common[i][j]: how many words before[i…] and after[j…] share.
  std::vector common(before.size() + 1, std::vector<std::uint16_t>(after.size() + 1));
  for (std::size_t i = before.size(); i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;) {
      common[i][j] = same(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<Span> changes;
  for (std::size_t i = 0, j = 0; j < after.size();) {
    if (i < before.size() && same(i, j)) {
      ++i;
      ++j;
    } else if (i < before.size() && common[i + 1][j] >= common[i][j + 1]) {
      ++i;
    } else {
      changes.push_back(after[j++]);
    }
  }
  return changes;
}

ExamplePane::ExamplePane(QWidget* parent) : QTextEdit(parent) {
  setReadOnly(true);
  document()->setDocumentMargin(10);
}

void ExamplePane::show_example(const Example& example, const Example* original) {
  const Question& question = example.question;
  show_message("");
  QTextCharFormat bold;
  bold.setFontWeight(QFont::Bold);
  write(question.text, bold, {},
        original ? changed_words(original->question.text, question.text) : std::vector<Span>());

  QStringList answers;
  std::optional<Span> span;
  for (const Answer& answer : question.answers) {
    answers << qs(answer.text) + (answer.span ? "" : " (not placed in the passage)");
    if (!span) span = answer.span;
  }
  answers.removeDuplicates();
  const QString label = question.unanswerable ? "Unanswerable"
                        : answers.isEmpty()   ? "No label"
                                              : "Answer: " + answers.join(" | ");
  QTextCharFormat italic;
  italic.setFontItalic(true);
  textCursor().insertText("\n" + label + "\n\n", italic);
  write(example.passage, {}, span, original ? changed_words(original->passage, example.passage) : std::vector<Span>());
  scroll_to_answer();
}

void ExamplePane::resizeEvent(QResizeEvent* event) {
  QTextEdit::resizeEvent(event);
  scroll_to_answer();
}

// The question stays in view if the answer fits below it.
void ExamplePane::scroll_to_answer() {
  QTextCursor answer(document());
  answer.setPosition(answer_position_);
  const int room = viewport()->height();
  const int bottom = cursorRect(answer).bottom() + verticalScrollBar()->value();
  // A long passage is laid out bit by bit, and asking for its size finishes that, so the bar has its whole range.
  verticalScrollBar()->setMaximum(std::max(0, static_cast<int>(document()->size().height()) - room));
  verticalScrollBar()->setValue(bottom < room ? 0 : bottom - room / 2);
}

void ExamplePane::show_message(const QString& message) {
  clear();
  answer_position_ = 0;
  textCursor().insertText(message, {});
}

void ExamplePane::write(std::string_view text, const QTextCharFormat& plain, std::optional<Span> answer,
                        const std::vector<Span>& changes) {
  std::set<std::uint32_t> cuts{static_cast<std::uint32_t>(text.size())};
  if (answer) cuts.insert({answer->begin, answer->end});
  for (const Span change : changes) cuts.insert({change.begin, change.end});
  QTextCursor cursor = textCursor();
  cursor.beginEditBlock();
  Span piece;
  for (const std::uint32_t cut : cuts) {
    piece = {piece.end, cut};
    QTextCharFormat format = plain;
    if (std::ranges::any_of(changes, [piece](Span change) { return change.overlaps(piece); })) {
      format.setBackground(wash(colors().accent));
      format.setFontUnderline(true);
    }
    if (answer && answer->overlaps(piece)) {
      format.setBackground(wash(colors().gold));
      format.setFontWeight(QFont::Bold);
    }
    if (answer && piece.begin == answer->begin) answer_position_ = cursor.position();
    cursor.insertText(qs(piece.of(text)), format);
  }
  cursor.endEditBlock();
}

}  // namespace outspan
