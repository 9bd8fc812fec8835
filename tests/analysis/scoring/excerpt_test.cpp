#include "core/analysis/scoring/excerpt.h"

#include "core/base/random.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr std::string_view story = "Zoë 🙂 came. She built it.\nIt rained. Ben left. Ada sold it. Night fell.";

Candidate found(std::string_view passage, const std::string& text, float probability) {
  return {text, span_in(passage, text), probability};
}

// Every sentence counts as one token.
PassageExcerpt excerpt_of(const Prediction& first, std::size_t sentences) {
  return {story, first, sentences, [](Span) { return 1; }};
}

}  // namespace

class ExcerptTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void likeliestSentencesComeFirstAndThenThoseBeforeThem() {
    const Prediction first{{found(story, "Ada", 0.6F), found(story, "She", 0.3F), {"", std::nullopt, 0.1F}}};
    QCOMPARE(excerpt_of(first, 0).text(), "Ada sold it.");
    QCOMPARE(excerpt_of(first, 2).text(), "She built it. Ada sold it.");
    QCOMPARE(excerpt_of(first, 4).text(), "Zoë 🙂 came. She built it. Ben left. Ada sold it.");
    QVERIFY(!excerpt_of(first, 5).whole());
    QVERIFY(excerpt_of(first, 6).whole());
    QCOMPARE(excerpt_of(first, 6).text(), story);
  }

  void answerAcrossACutIsDroppedAndNoAnswerStays() {
    const PassageExcerpt excerpt = excerpt_of({{found(story, "Ada", 0.6F), found(story, "She", 0.3F)}}, 2);
    const Candidate none{"", std::nullopt, 0.1F};
    const Prediction again{{found(excerpt.text(), "it. Ada", 0.5F), found(excerpt.text(), "sold", 0.4F), none}};
    QVERIFY(excerpt.in_passage(again).candidates == std::vector({found(story, "sold", 0.4F), none}));
  }

  void passageWithoutSentencesIsWhole() {
    QVERIFY(PassageExcerpt(" ", {{{"", std::nullopt, 1}}}, 10, [](Span) { return 1; }).whole());
  }

  void everyAnswerThatStaysHasItsTextInThePassage() {
    Random random(1, "excerpts");
    const auto any_part = [&](std::string_view text) {
      const auto begin = static_cast<std::uint32_t>(random.below(text.size()));
      const Span span{begin, std::min<std::uint32_t>(text.size(), begin + 1 + random.below(12))};
      return Candidate{std::string(span.of(text)), span, static_cast<float>(random.uniform())};
    };
    int stayed = 0;
    for (int round = 0; round < 300; ++round) {
      const PassageExcerpt excerpt = excerpt_of({{any_part(story), any_part(story)}}, 1 + random.below(5));
      for (const Candidate& placed : excerpt.in_passage({{any_part(excerpt.text())}}).candidates) {
        QCOMPARE(placed.span.value().of(story), placed.text);
        ++stayed;
      }
    }
    QVERIFY(stayed > 200);
  }
};

OUTSPAN_TEST(ExcerptTest);
#include "excerpt_test.moc"
