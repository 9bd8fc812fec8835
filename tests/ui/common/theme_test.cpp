#include <QSemaphore>
#include <QSignalSpy>

#include "tests/support/test.h"
#include "ui/common/background.h"
#include "ui/common/theme/marks.h"
#include "ui/common/theme/theme.h"

using namespace outspan;

namespace {

// As WCAG 2 defines it.
double contrast(const QColor& first, const QColor& second) {
  const auto luminance = [](const QColor& color) {
    const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
    return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF()) + 0.05;
  };
  return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

}  // namespace

class ThemeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void textAndBadgesAreLegibleInBothThemes() {
    for (const Theme theme : {Theme::dark, Theme::light}) {
      apply_theme(theme);
      const Colors& now = colors();
      QCOMPARE(now.dark, theme == Theme::dark);
      for (const QColor& ink : {now.text, now.muted, now.accent, now.right, now.partial, now.wrong}) {
        QVERIFY2(std::min(contrast(ink, now.surface), contrast(ink, now.window)) >= 4.5, qPrintable(ink.name()));
      }
      for (int index = 0; index < series_colors; ++index) {
        QVERIFY(contrast(ink_on(series_color(index)), series_color(index)) >= 3);
      }
    }
  }

  void noTwoModelsShareAColour() {
    for (const bool dark : {false, true}) {
      QSet<QRgb> seen;
      for (int index = 0; index < 300; ++index) {
        const QColor color = series_color(index, dark);
        seen << color.rgb();
        QVERIFY2(contrast(color, colors(dark).surface) >= 1.9, qPrintable(color.name()));
      }
      QCOMPARE(seen.size(), 300);
    }
  }

  void modelKeepsItsMarkThroughRenamesAndSittings() {
    Names stored;
    ModelMarks marks({}, [&](const Names& order) { stored = order; });
    QCOMPARE(marks.of("baseline").letter(), "A");
    QCOMPARE(marks.of("gone").letter(), "B");
    QCOMPARE(marks.of("tuned").letter(), "C");
    marks.rename("tuned", "gone");
    QCOMPARE(ModelMarks(stored).of("gone").letter(), "C");
    QCOMPARE(ModelMark{26}.letter(), "AA");
  }

  void backgroundDeliversOnlyTheLatestResult() {
    QSemaphore started;
    QSemaphore may_end;
    std::vector<int> delivered;
    const auto keep = [&](int result) { delivered.push_back(result); };
    Background background;
    background.run(
        [&] {
          started.release();
          may_end.acquire();
          return 1;
        },
        keep);
    started.acquire();
    background.run([] { return 2; }, keep);
    may_end.release();
    QTRY_VERIFY(!Background::any_busy());
    QCOMPARE(delivered, std::vector{2});

    const QSignalSpy failures(&background, &Background::failed);
    background.run([]() -> int { throw Error("No disk."); }, keep);
    QTRY_COMPARE(failures.size(), 1);
    QCOMPARE(failures[0][0].toString(), "No disk.");
  }
};

OUTSPAN_TEST(ThemeTest);
#include "theme_test.moc"
