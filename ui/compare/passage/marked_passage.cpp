#include "ui/compare/passage/marked_passage.h"

#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "ui/common/text.h"
#include "ui/compare/reader/card_rows.h"

namespace outspan {

TextRange utf16_range(const Offsets& offsets, Span span) {
  return {static_cast<int>(offsets.utf16_of_byte(span.begin)), static_cast<int>(offsets.utf16_of_byte(span.end))};
}

MarkedPassage marked_passage(const Reading& reading) {
  const Offsets offsets(reading.passage);
  const auto range_of = [&](Span span) { return utf16_range(offsets, span); };
  MarkedPassage passage{.text = qs(reading.passage)};
  for (const Span sentence : sentence_spans(reading.passage)) passage.sentences.push_back(range_of(sentence));
  for (const Answer& answer : reading.question.answers) {
    const TextRange range = range_of(answer.span.value_or(Span{}));
    if (!range.empty() && std::ranges::count(passage.gold, range) == 0) passage.gold.push_back(range);
  }
  for (std::size_t index = 0; index < reading.answers.size(); ++index) {
    const auto [answer, verdict, rows] = card_content(reading, index, /*candidates=*/false);
    passage.lanes.push_back({.mark = answer.mark,
                             .name = rows.front().text,
                             .range = range_of(answer.judged.place),
                             .ambiguous = answer.judged.ambiguous,
                             .verdict = verdict,
                             .answer = rows.size() > 1 ? rows[1].text : verdict_label(verdict)});
  }
  return passage;
}

}  // namespace outspan
