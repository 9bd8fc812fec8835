#include "core/base/names.h"
#include "core/base/random.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::string parts(std::string_view text, std::vector<Span> (*split)(std::string_view)) {
  std::string joined;
  for (const Span span : split(text)) joined += std::string(span.of(text)) + '|';
  return joined;
}

}  // namespace

class TextTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void offsetsAgreeWithQtInEveryUnit() {
    const Names alphabet = {"a", " ", "é", "中", "🚲", "\r\n"};
    Random random(1, "offsets");
    std::string text;
    for (int i = 0; i < 300; ++i) text += alphabet[random.below(alphabet.size())];
    const Offsets offsets(text);
    for (std::size_t byte = 0; byte <= text.size(); ++byte) {
      if (byte < text.size() && is_continuation(text[byte])) continue;
      const QString before = QString::fromUtf8(text.data(), static_cast<qsizetype>(byte));
      QCOMPARE(offsets.utf16_of_byte(byte), before.size());
      QCOMPARE(offsets.byte_of_utf16(before.size()), byte);
      QCOMPARE(offsets.code_point_of_byte(byte), before.toUcs4().size());
      QCOMPARE(offsets.byte_of_code_point(before.toUcs4().size()), byte);
    }
  }

  void strayPositionsLandOnACharacter() {
    QCOMPARE(Offsets("a🚲b").byte_of_utf16(2), 1);
    QCOMPARE(Offsets("a🚲b").code_point_of_byte(3), 1);
    QCOMPARE(Offsets("a🚲b").byte_of_code_point(99), 6);
    QCOMPARE(Offsets("ab").byte_of_code_point(99), 2);
  }

  void otherEncodingsAreRefusedWithTheLine() {
    QCOMPARE(utf8_text("\xEF\xBB\xBFZoë", "f"), "Zoë");
    VERIFY_CONTAINS(error_of([] { utf8_text("one\ncaf\xE9\n", "f.csv"); }), "f.csv is not UTF-8 text at line 2");
    VERIFY_CONTAINS(error_of([] { utf8_text(std::string_view("i\0d\0", 4), "f"); }), "not UTF-8");
    QCOMPARE(find_invalid_utf8("0123456789\xED\xA0\x80"), 10);
  }

  void caseAndSpacesArePythons() {
    QCOMPARE(lowercase("ÉCOLE İ ΣΑΣ Σ"), "école i̇ σας σ");
    QCOMPARE(trimmed("\u00A0\t é \u3000\n"), "é");
    QCOMPARE(trimmed(" \n"), "");
  }

  void sentencesEndAtStopsButNotAtAbbreviations() {
    QCOMPARE(parts(" Dr. J. Roe paid $3.50 in the U.S. Army. \"Why?\" she said. \"Go!\" He went", sentence_spans),
             "Dr. J. Roe paid $3.50 in the U.S. Army.|\"Why?\" she said.|\"Go!\"|He went|");
    QCOMPARE(parts("Log\r\n\r\nA line\nwraps . Then... Yes.\n-", sentence_spans),
             "Log|A line\nwraps .|Then...|Yes.|-|");
    QCOMPARE(parts("他来了。她走了。", sentence_spans), "他来了。|她走了。|");
    QCOMPARE(parts(" \n\n ", sentence_spans), "");
  }

  void wordsKeepTheirHyphensAndNumbers() {
    QCOMPARE(parts("Zoë’s well-known 1,200.5 -- cafe\u0301,ok 🚲 中国", word_spans),
             "Zoë’s|well-known|1,200.5|cafe\u0301|ok|中|国|");
  }
};

OUTSPAN_TEST(TextTest);
#include "text_test.moc"
