#include "core/text/spacing.h"

#include "core/base/random.h"
#include "core/text/unicode.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Names texts_of(const Tokens& tokens, std::string_view text) {
  Names texts;
  for (const Span span : tokens.spans) texts.emplace_back(trimmed(span.of(text)));
  return texts;
}

}  // namespace

class SpacingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void singleSpacingGivesTheCleanTextsTokensInTheirOwnPlaces() {
    // The last byte of "à" is that of a no-break space.
    const Names words{"The", "mill,", "built", "1902.", "voilà", "cafe\u0301", "模型", "🙂", "(a)"};
    const Names gaps{" ", " ", "  ", "\n", "\r\n", "\n\n    ", "\t", "\u00A0", " \u3000\u2028", "\f"};
    Random random(7, "spacing");
    for (const auto& folder : fs::directory_iterator(fixture("tokenizers"))) {
      const Tokenizer tokenizer = Tokenizer::load(folder.path());
      Tokens actual;
      Tokens expected;
      for (int round = 0; round < 50; ++round) {
        std::string text = round % 2 == 0 ? "" : gaps[random.below(gaps.size())];
        for (std::size_t left = random.below(8); left > 0; --left)
          text += words[random.below(words.size())] + gaps[random.below(gaps.size())];
        if (round % 3 == 0) text += "end";
        const std::string clean = QString::fromStdString(text).simplified().toStdString();

        encode_spaced(tokenizer, text, Spacing::single, actual);
        encode_spaced(tokenizer, clean, Spacing::kept, expected);
        QCOMPARE(actual.ids, tokenizer.encode(clean).ids);
        QCOMPARE(texts_of(actual, text), texts_of(expected, clean));
        QVERIFY(std::ranges::is_sorted(actual.spans, {}, &Span::begin));

        encode_spaced(tokenizer, text, Spacing::kept, actual);
        QCOMPARE(actual.ids, tokenizer.encode(text).ids);
      }
    }
  }
};

OUTSPAN_TEST(SpacingTest);
#include "spacing_test.moc"
