#include "ui/passage/folding.h"

#include <QRegularExpression>
#include <array>

namespace outspan {
namespace {

// Moves `cut` towards `limit` until it lies between words or, in a script without spaces, between characters.
int tidy_cut(const QString& text, int cut, int limit) {
  constexpr int longest_word = 20;
  const int direction = cut < limit ? 1 : -1;
  const auto between_words = [&](int at) { return text[at].isSpace() || text[at - 1].isSpace(); };
  if (cut <= 0 || cut >= text.size()) return cut;
  for (int at = cut; at != limit && std::abs(at - cut) < longest_word; at += direction) {
    if (between_words(at)) return at;
  }
  if (std::abs(limit - cut) < longest_word && limit > 0 && limit < text.size() && between_words(limit)) return limit;
  while (cut != limit && (text[cut].isLowSurrogate() || text[cut].isMark())) cut += direction;
  return cut;
}

TextRange sentences_around(TextRange span, std::span<const TextRange> sentences, int neighbours) {
  auto first = std::ranges::upper_bound(sentences, span.begin, {}, &TextRange::end) - sentences.begin();
  auto last = std::ranges::lower_bound(sentences, span.end, {}, &TextRange::begin) - sentences.begin() - 1;
  if (first > last) return span;
  first = std::max<std::ptrdiff_t>(0, first - neighbours);
  last = std::min<std::ptrdiff_t>(std::ssize(sentences) - 1, last + neighbours);
  return {std::min(span.begin, sentences[first].begin), std::max(span.end, sentences[last].end)};
}

// In order, with overlaps and short gaps closed.
std::vector<TextRange> merged(std::vector<TextRange> ranges, int length, int shortest_gap) {
  std::ranges::sort(ranges, {}, &TextRange::begin);
  std::vector<TextRange> merged;
  for (const TextRange range : ranges) {
    if (!merged.empty() && range.begin - merged.back().end < shortest_gap) {
      merged.back().end = std::max(merged.back().end, range.end);
    } else {
      merged.push_back(range);
    }
  }
  if (merged.empty()) return merged;
  if (merged.front().begin < shortest_gap) merged.front().begin = 0;
  if (length - merged.back().end < shortest_gap) merged.back().end = length;
  return merged;
}

}  // namespace

std::span<const Folding> foldings() {
  static constexpr std::array table{Folding{.neighbours = 2},
                                    Folding{.neighbours = 1},
                                    Folding{},
                                    Folding{.reach = 400},
                                    Folding{.reach = 160},
                                    Folding{.reach = 100},
                                    Folding{.reach = 60},
                                    Folding{.reach = 100, .run_in = true},
                                    Folding{.reach = 60, .run_in = true},
                                    Folding{.reach = 40, .run_in = true},
                                    Folding{.reach = 24, .run_in = true},
                                    Folding{.reach = 40, .span_ends = 100, .run_in = true},
                                    Folding{.reach = 24, .span_ends = 40, .run_in = true},
                                    Folding{.reach = 12, .span_ends = 20, .run_in = true},
                                    Folding{.reach = 0, .span_ends = 10, .run_in = true}};
  return table;
}

std::vector<TextRange> kept_around(std::span<const TextRange> spans, const QString& text,
                                   std::span<const TextRange> sentences, const Folding& folding) {
  std::vector<TextRange> kept;
  for (const TextRange span : spans) {
    TextRange around = sentences_around(span, sentences, folding.neighbours);
    if (span.begin - around.begin > folding.reach)
      around.begin = tidy_cut(text, span.begin - folding.reach, span.begin);
    while (around.begin < span.begin && text[around.begin].isSpace()) ++around.begin;
    if (around.end - span.end > folding.reach) around.end = tidy_cut(text, span.end + folding.reach, span.end);
    if (span.size() <= 2 * folding.span_ends) {
      kept.push_back(around);
      continue;
    }
    const int head_end = tidy_cut(text, span.begin + folding.span_ends, span.begin + 1);
    const int tail_begin = tidy_cut(text, span.end - folding.span_ends, span.end - 1);
    kept.push_back({around.begin, head_end});
    kept.push_back({tail_begin, around.end});
  }
  return kept;
}

FoldedText::FoldedText(const QString& passage, std::vector<TextRange> kept, bool run_in) : run_in_(run_in) {
  const int length = static_cast<int>(passage.size());
  const int shortest_gap = run_in ? 8 : 40;
  int end = 0;
  for (const TextRange range : merged(std::move(kept), length, shortest_gap)) {
    add_gap({end, range.begin});
    parts_.push_back({range, static_cast<int>(text_.size())});
    text_ += QStringView(passage).sliced(range.begin, range.size());
    end = range.end;
  }
  add_gap({end, length});
  static const QRegularExpression line_break(R"([\t\r\n\x{2028}\x{2029}])");
  if (run_in) text_.replace(line_break, " ");
}

void FoldedText::add_gap(TextRange hidden) {
  if (hidden.empty()) return;
  if (run_in_ && !text_.isEmpty() && !text_.back().isSpace()) text_ += ' ';
  const int begin = static_cast<int>(text_.size());
  text_ += run_in_ ? u"\u00a0…\u00a0" : u"\n";
  gaps_.push_back({hidden, {begin, static_cast<int>(text_.size())}});
  if (run_in_) text_ += ' ';
}

std::vector<TextRange> FoldedText::shown(TextRange range) const {
  std::vector<TextRange> shown;
  for (const auto& [source, at] : parts_) {
    const TextRange shared = source.shared_with(range);
    const int shift = at - source.begin;
    if (!shared.empty()) shown.push_back({shared.begin + shift, shared.end + shift});
  }
  return shown;
}

int FoldedText::in_passage(int position) const {
  const auto after = std::ranges::upper_bound(parts_, position, {}, &Part::at);
  if (after == parts_.begin()) return 0;
  const auto& [source, at] = *std::prev(after);
  return std::min(source.begin + position - at, source.end);
}

}  // namespace outspan
