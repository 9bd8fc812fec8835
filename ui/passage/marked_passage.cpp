#include "ui/passage/marked_passage.h"

#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {

QColor Shade::color() const {
  return blend(strength > 0 ? colors().accent : colors().wrong, colors().surface, 0.55 * std::abs(strength));
}

TextRange utf16_range(const Offsets& offsets, Span span) {
  return {static_cast<int>(offsets.utf16_of_byte(span.begin)), static_cast<int>(offsets.utf16_of_byte(span.end))};
}

MarkedPassage marked_passage(const std::string& text, const std::vector<Answer>& gold) {
  const Offsets offsets(text);
  MarkedPassage passage{.text = qs(text)};
  for (const Span sentence : sentence_spans(text)) passage.sentences.push_back(utf16_range(offsets, sentence));
  for (const Answer& answer : gold) {
    const TextRange range = utf16_range(offsets, answer.span.value_or(Span{}));
    if (!range.empty() && std::ranges::count(passage.gold, range) == 0) passage.gold.push_back(range);
  }
  return passage;
}

}  // namespace outspan
