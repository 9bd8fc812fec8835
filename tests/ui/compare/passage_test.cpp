#include <QScrollBar>
#include <QTextBoundaryFinder>
#include <random>

#include "tests/support/test.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/compare/passage/passage_view.h"
#include "ui/passage/passage_pane.h"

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

// A passage of odd shape, with a gold answer and eight models' answers of any length anywhere in it.
Reading scattered(std::mt19937& random) {
  const std::vector<Names> scripts{{"lamp ", "harbour ", "It ended. ", "Keeper ", "a\n\n"},
                                   {"no ", "full ", "stop ", "anywhere "},
                                   {"灯", "塔", "守", "🎉"},
                                   {"line\r\n", "x\n"}};
  const Names& words = scripts[random() % scripts.size()];
  Reading reading;
  std::vector<std::uint32_t> starts;
  for (int word = 0; word < 3000; ++word) {
    starts.push_back(static_cast<std::uint32_t>(reading.passage.size()));
    reading.passage += words[random() % words.size()];
  }
  const auto some_span = [&] {
    const std::size_t length = 1 + random() % (random() % 4 == 0 ? 900 : 6);
    const std::size_t first = random() % (starts.size() - length);
    return Span{starts[first], starts[first + length]};
  };
  reading.question.answers = {{"gold", some_span()}};
  for (int model = 0; model < 8; ++model)
    reading.answers.push_back({.mark = {model}, .judged = {.place = some_span()}});
  return reading;
}

bool in_sight(const PassageView& view, const PassagePane& pane, const std::vector<QRectF>& boxes) {
  const QRect place(pane.mapTo(&view, QPoint()), pane.size());
  const auto in_pane = [&](const QRectF& box) {
    return box.top() >= pane.visible_area().top() && box.bottom() <= pane.visible_area().bottom();
  };
  return pane.isVisible() && view.rect().contains(place) && !boxes.empty() && std::ranges::all_of(boxes, in_pane);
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
      show(view, marked(text.toStdString(), 2), {side_by_side ? 900 : 420, 400});
      for (const int model : {0, 1}) {
        const PassagePane& pane = view.pane_of(model);
        QCOMPARE(bracketed(pane.text_layout(), pane.gold_boxes()), text);
        QCOMPARE(bracketed(pane.text_layout(), pane.underlines(side_by_side ? 0 : model)), text);
      }
    }
  }

  void spanOfBothDirectionsSkipsTheWordBetweenItsParts() {
    PassageView view;
    show(view, marked("The sign [read שלום] עולם at the gate."));
    QCOMPARE(view.pane_of(0).underlines(0).size(), 2);
  }

  void eightEqualAnswersArePaintedInLanesOfTheirOwn() {
    for (const Theme theme : {Theme::dark, Theme::light}) {
      apply_theme(theme);
      PassageView view;
      show(view, marked("It was [the old keeper] who came.\nThe next line.", 8));
      const QImage picture = view.pane_of(0).viewport()->grab().toImage();
      int above = 0;
      for (int model = 0; model < 8; ++model) {
        const std::vector<int> rows = rows_with(picture, series_color(model));
        QVERIFY2(!rows.empty() && rows.front() > above, qPrintable(QString::number(model)));
        above = rows.back();
      }
      const int next_line = static_cast<int>(view.pane_of(0).text_layout().text().indexOf("The next"));
      QVERIFY(view.pane_of(0).text_layout().pieces({next_line, next_line + 3}).at(0).box.top() >
              view.pane_of(0).underlines(7).at(0).bottom());
    }
  }

  void goldIsBroughtIntoViewAndMarkedOnTheStrip() {
    PassageView view;
    view.set_whole(true);
    show(view, marked(long_passage()));
    QScrollBar& strip = *view.pane_of(0).verticalScrollBar();
    const auto gold_in_view = [&] {
      const QRectF box = view.pane_of(0).gold_boxes().at(0);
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

  void everySpanIsInSightWithoutScrollingInAnyPassage() {
    std::mt19937 random(7);
    for (int round = 0; round < 24; ++round) {
      const bool side_by_side = round % 2 == 1;
      PassageView view;
      view.set_side_by_side(side_by_side);
      // The room that a laptop's screen leaves.
      show(view, scattered(random), {side_by_side ? 860 : 540, 400});
      const PassagePane& first = *view.panes().front();
      QVERIFY2(in_sight(view, first, first.gold_boxes()), qPrintable(QString::number(round)));
      for (int model = 0; model < 8; ++model) {
        const PassagePane& pane = view.pane_of(model);
        QVERIFY2(in_sight(view, pane, pane.underlines(side_by_side ? 0 : model)), qPrintable(QString::number(round)));
        QVERIFY(pane.text_layout().text().isValidUtf16());
      }
    }
  }

  void foldedPassageMarksTheRightWordsAndEachColumnItsOwn() {
    Reading reading = marked("🎉 Ann came first. " + long_passage());
    reading.answers[0].judged.place = {5, 8};
    PassageView view;
    show(view, reading, {700, 400});
    const PassagePane& lanes = view.pane_of(0);
    QVERIFY(bracketed(lanes.text_layout(), lanes.gold_boxes()).contains("Then [the keeper] lit the lamp."));
    QVERIFY(bracketed(lanes.text_layout(), lanes.underlines(0)).contains("[Ann] came first."));
    QCOMPARE(lanes.folded().gaps().size(), 2);

    view.set_side_by_side(true);
    QVERIFY(view.panes().front()->text_layout().text().contains("keeper"));
    const QString own = view.pane_of(0).text_layout().text();
    QVERIFY(own.contains("Ann") && !own.contains("keeper"));
  }

  void clickOpensOneGapAndACandidateInAGapIsShown() {
    const Reading reading = marked(long_passage() + "Ann came last.");
    PassageView view;
    show(view, reading);
    const PassagePane& pane = view.pane_of(0);
    const auto end = static_cast<std::uint32_t>(reading.passage.size());
    view.select({end - 14, end - 11});
    QCOMPARE(pane.selected_text(), "Ann");
    QVERIFY(in_sight(view, pane, pane.boxes({static_cast<int>(end) - 14, static_cast<int>(end) - 11})));

    QCOMPARE(pane.folded().gaps().size(), 2);
    const QPointF gap = pane.gap_box(0).center() - pane.visible_area().topLeft();
    QTest::mouseClick(pane.viewport(), Qt::LeftButton, {}, gap.toPoint());
    QCOMPARE(pane.folded().gaps().size(), 1);
    QVERIFY(pane.text_layout().text().startsWith(qs(reading.passage).section("lit", 0, 0)));
    QVERIFY(in_sight(view, pane, pane.gold_boxes()));
    view.set_whole(true);
    QCOMPARE(pane.text_layout().text(), qs(reading.passage));
  }

  void selectionIsTheOriginalText() {
    PassageView view;
    const Reading reading = marked("🎉 one\r\n[<b>two</b>\r\nthree] four");
    show(view, reading);
    view.select(*reading.question.answers[0].span);
    QCOMPARE(view.pane_of(0).selected_text(), "<b>two</b>\r\nthree");
  }

  void emptyPassageAndStraySpanDrawNothing() {
    PassageView view;
    show(view, {.answers = {{.judged = {.place = {3, 900}}}}});
    QVERIFY(view.pane_of(0).underlines(0).empty());
    QVERIFY(rows_with(view.grab().toImage(), series_color(0)).empty());
  }
};

OUTSPAN_TEST(PassageTest);
#include "passage_test.moc"
