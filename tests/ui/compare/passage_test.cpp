#include <QScrollBar>
#include <QTextBoundaryFinder>

#include "tests/support/test.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/compare/passage/passage_view.h"

using namespace outspan;

namespace {

// "a [b] c" is the passage "a b c" with a gold answer, and each model's answer, on "b".
Reading marked(const std::string& text, int models = 1) {
  Reading reading{.passage = text};
  const Span span{static_cast<std::uint32_t>(text.find('[')), static_cast<std::uint32_t>(text.find(']') - 1)};
  std::erase_if(reading.passage, [](char letter) { return letter == '[' || letter == ']'; });
  reading.question.answers = {{std::string(span.of(reading.passage)), span}};
  for (int model = 0; model < models; ++model) reading.answers.push_back({.mark = {model}, .judged = {.place = span}});
  return reading;
}

void show(PassageView& view, const Reading& reading, QSize size = {420, 300}) {
  view.resize(size);
  view.show();
  view.show_reading(reading);
}

// The passage with brackets around the characters that lie in the boxes. It asks which character is at each pixel,
// which is not how the boxes were made.
QString bracketed(const PassageLayout& layout, const std::vector<QRectF>& boxes) {
  std::set<int> hit;
  for (const QRectF& box : boxes) {
    for (int x = qCeil(box.left()) + 1; x < box.right() - 1; ++x) {
      const auto at = [&](double place) {
        return layout.position_at({place, box.center().y()}, QTextLine::CursorOnCharacter);
      };
      // Exactly on the edge between two right-to-left letters, Qt names neither.
      if (at(x) == at(x + 0.1)) hit.insert(at(x));
    }
  }
  if (hit.empty()) return layout.text();
  QTextBoundaryFinder characters(QTextBoundaryFinder::Grapheme, layout.text());
  characters.setPosition(*hit.rbegin());
  return QString(layout.text()).insert(characters.toNextBoundary(), ']').insert(*hit.begin(), '[');
}

std::vector<int> rows_with(const QImage& picture, const QColor& color) {
  std::vector<int> rows;
  for (int y = 0; y < picture.height(); ++y) {
    int run = 0;
    for (int x = 0; x < picture.width(); ++x) run += picture.pixel(x, y) == color.rgb() ? 1 : 0;
    if (run > 15) rows.push_back(y);
  }
  return rows;
}

std::string long_passage() {
  std::string filler;
  for (int i = 0; i < 150; ++i) filler += "Nothing happens in this sentence. ";
  return filler + "Then [the keeper] lit the lamp. " + filler;
}

}  // namespace

class PassageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void highlightCoversExactlyTheAnswer_data() {
    QTest::addColumn<QString>("text");
    QTest::newRow("plain") << "The lamp was lit by [the keeper] at dusk.";
    QTest::newRow("after emoji") << "Party 🎉🎉 with 👩‍👩‍👧 in [Lisbon] today.";
    QTest::newRow("emoji inside") << "She sent [one 🎉 emoji] back.";
    QTest::newRow("accents") << "Señor Müller met [Zoë Ångström] in Łódź.";
    QTest::newRow("combining accents") << "Cafe\u0301 cre\u0300me by [Rene\u0301] tonight.";
    QTest::newRow("CRLF") << "First line.\r\nSecond line.\r\n\r\nThe [third] line.\r\n";
    QTest::newRow("across CRLF") << "It ends [here\r\nand there] at last.";
    QTest::newRow("leading space") << "\n  The [harbour] froze.";
    QTest::newRow("Hebrew") << "הספר נכתב על ידי [רות לוי] בעיר חיפה.";
    QTest::newRow("Arabic") << "كتبت القصة في [مدينة تونس] قبل سنوات.";
    QTest::newRow("right to left in English") << "The sign read שלום [עולם גדול] מאוד at the gate.";
    QTest::newRow("both directions") << "The sign [read שלום] עולם at the gate.";
    QTest::newRow("repeated") << "Paris is not Paris, and [Paris] is not Paris.";
    QTest::newRow("HTML") << "<P> The <b>song</b> &amp; <Td> [<i>Blue</i>] </Td> <!-- x --> </P>";
    QTest::newRow("wrapped") << "A long first part, which fills a line, [and an answer so long that it has to go on "
                                "over the end of that line and the whole of the next one too], before it ends.";
  }
  void highlightCoversExactlyTheAnswer() {
    QFETCH(QString, text);
    for (const bool side_by_side : {false, true}) {
      PassageView view;
      view.set_side_by_side(side_by_side);
      show(view, marked(text.toStdString(), 2));
      QCOMPARE(bracketed(view.text_layout(), view.gold_boxes()), text);
      QCOMPARE(bracketed(view.text_layout(), view.underlines(0)), text);
      QCOMPARE(bracketed(view.text_layout(), view.underlines(1)), text);
    }
  }

  void spanOfBothDirectionsSkipsTheWordBetweenItsParts() {
    PassageView view;
    show(view, marked("The sign [read שלום] עולם at the gate."));
    QCOMPARE(view.underlines(0).size(), 2);
  }

  void eightEqualAnswersArePaintedInLanesOfTheirOwn() {
    for (const Theme theme : {Theme::dark, Theme::light}) {
      apply_theme(theme);
      PassageView view;
      show(view, marked("It was [the old keeper] who came.\nThe next line.", 8));
      const QImage picture = view.viewport()->grab().toImage();
      int above = 0;
      for (int model = 0; model < 8; ++model) {
        const std::vector<int> rows = rows_with(picture, series_color(model));
        QVERIFY2(!rows.empty() && rows.front() > above, qPrintable(QString::number(model)));
        above = rows.back();
      }
      const int next_line = static_cast<int>(view.text_layout().text().indexOf("The next"));
      QVERIFY(view.text_layout().pieces({next_line, next_line + 3}).at(0).box.top() >
              view.underlines(7).at(0).bottom());
    }
  }

  void goldIsBroughtIntoViewAndMarkedOnTheStrip() {
    PassageView view;
    show(view, marked(long_passage()));
    QScrollBar& strip = *view.verticalScrollBar();
    const auto gold_in_view = [&] {
      const QRectF box = view.gold_boxes().at(0);
      return box.top() >= strip.value() && box.bottom() <= strip.value() + strip.pageStep();
    };
    QVERIFY(strip.value() > 0 && gold_in_view());
    const std::vector<int> rows = rows_with(strip.grab().toImage(), series_color(0));
    QVERIFY(!rows.empty() && std::abs(rows.front() - strip.height() / 2) < 10);

    QTest::mouseClick(&strip, Qt::LeftButton, {}, {5, 2});
    QVERIFY(!gold_in_view());
    view.resize(500, 300);
    QVERIFY(!gold_in_view());
    view.scroll_to_gold();
    QVERIFY(gold_in_view());
  }

  void selectionIsTheOriginalText() {
    PassageView view;
    const Reading reading = marked("🎉 one\r\n[<b>two</b>\r\nthree] four");
    show(view, reading);
    view.select(*reading.question.answers[0].span);
    QCOMPARE(view.selected_text(), "<b>two</b>\r\nthree");
  }

  void emptyPassageAndStraySpanDrawNothing() {
    PassageView view;
    show(view, {.answers = {{.judged = {.place = {3, 900}}}}});
    QVERIFY(view.underlines(0).empty());
    QVERIFY(rows_with(view.grab().toImage(), series_color(0)).empty());
  }
};

OUTSPAN_TEST(PassageTest);
#include "passage_test.moc"
