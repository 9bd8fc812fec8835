#include "ui/compare/passage/marked_reading.h"

#include "core/text/offsets.h"
#include "ui/compare/reader/card_rows.h"

namespace outspan {

MarkedPassage marked_passage(const Reading& reading) {
  const Offsets offsets(reading.passage);
  MarkedPassage passage = marked_passage(reading.passage, reading.question.answers);
  for (std::size_t index = 0; index < reading.answers.size(); ++index) {
    const auto [answer, verdict, rows] = card_content(reading, index, /*candidates=*/false);
    passage.lanes.push_back({.mark = answer.mark,
                             .name = rows.front().text,
                             .range = utf16_range(offsets, answer.judged.place),
                             .ambiguous = answer.judged.ambiguous,
                             .verdict = verdict,
                             .answer = rows.size() > 1 ? rows[1].text : verdict_label(verdict)});
  }
  return passage;
}

}  // namespace outspan
