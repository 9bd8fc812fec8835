#include "tests/support/test.h"
#include "tests/ui/shown.h"
#include "ui/charts/print/plot_dialog.h"
#include "ui/charts/print/printable_figure.h"
#include "ui/common/theme/theme.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Printable two_panels() {
  auto figure = std::make_shared<Figure>();
  for (const char* title : {"race", "duorc"}) {
    FigurePanel& panel = figure->panels.emplace_back(0, title, "Update", "F1");
    for (int line = 0; line < 3; ++line) {
      const QString name = QString("<b>model</b> %1").arg(line);
      panel.lines.push_back({name, {line}, {{0, 10.0 * line}, {50, 20.0 + 10 * line}}});
    }
  }
  return printable_figure("test", figure);
}

// What an SVG file draws, read from its XML.
struct Drawn {
  explicit Drawn(const std::string& svg) {
    QXmlStreamReader xml(QByteArray::fromStdString(svg));
    double scale = 1;
    while (!xml.atEnd()) {
      if (xml.readNext() != QXmlStreamReader::StartElement) continue;
      const QXmlStreamAttributes has = xml.attributes();
      if (has.hasAttribute("transform")) {
        const QStringList matrix = has.value("transform").toString().remove("matrix(").split(',');
        scale = std::hypot(matrix.at(0).toDouble(), matrix.at(1).toDouble());
      }
      if (has.hasAttribute("stroke-dasharray")) dashes << has.value("stroke-dasharray").toString();
      if (xml.name() == u"svg") width_mm = has.value("width").chopped(2).toDouble();
      if (xml.name() == u"text") type_sizes[xml.readElementText()] = has.value("font-size").toDouble() * scale;
    }
    if (xml.hasError()) throw Error("The SVG is not XML.");
  }

  double width_mm = 0;
  std::map<QString, double> type_sizes;  // in points, by text
  QSet<QString> dashes;
};

}  // namespace

class PrintTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fileHasTheWidthAndTypeSizeThatWereAskedFor() {
    for (const double width : {77, 160}) {
      for (const double type_size : {7.0, 9.5}) {
        const Printer printer(two_panels(), {width, type_size});
        const Drawn drawn(printer.svg());
        QVERIFY(std::abs(drawn.width_mm - width) < 0.4);
        for (const char* text : {"<b>model</b> 2", "Update", "F1", "duorc", "40"})
          QVERIFY2(drawn.type_sizes.contains(text), text);
        for (const auto& [text, size] : drawn.type_sizes) QVERIFY2(std::abs(size - type_size) < 0.01, qPrintable(text));
        VERIFY_CONTAINS(printer.pdf(), strf("/MediaBox [0 0 {}.", width == 77 ? 218 : 453));
        const QImage png = QImage::fromData(QByteArray::fromStdString(printer.png()));
        QVERIFY(std::abs(1000.0 * png.width() / png.dotsPerMeterX() - width) < 0.4);
      }
    }
  }

  void linesDifferInGreyAndPaperIsWhiteInEitherTheme() {
    apply_theme(Theme::dark);
    const Printer grey(two_panels(), {.grey = true});
    const QImage in_grey = grey.image(2);
    const QImage in_colour = Printer(two_panels(), {}).image(2);
    const bool still_dark = colors().dark;
    apply_theme(Theme::light);
    QVERIFY(still_dark && in_grey.allGray() && !in_colour.allGray());
    QCOMPARE(in_colour.pixelColor(in_colour.width() - 2, 1), QColor(Qt::white));
    // The first line is solid, and the other two are dashed in different ways.
    QVERIFY(Drawn(grey.svg()).dashes.size() >= 2);
  }

  void dialogPreviewsSavesAndRemembersItsChoices() {
    const TempDir folder;
    QWidget window;
    auto* first = new PlotDialog(two_panels(), &window);
    first->show();
    const int page_width = visible<QLabel>(*first, "picture").pixmap().width();
    QTest::keyClick(&visible<QComboBox>(*first, "place"), Qt::Key_Up);
    QVERIFY(visible<QLabel>(*first, "picture").pixmap().width() < page_width / 2);
    visible<QComboBox>(*first, "format").setCurrentText("SVG");
    visible<QDoubleSpinBox>(*first, "type size").setValue(9);
    visible<QListWidget>(*first, "parts").item(0)->setCheckState(Qt::Unchecked);
    first->save(folder / "first.svg");
    const Drawn drawn(read_file(folder / "first.svg"));
    QVERIFY(drawn.type_sizes.contains("duorc") && !drawn.type_sizes.contains("race"));

    (new PlotDialog(two_panels(), &window))->save(folder / "second.svg");
    QSettings().clear();
    const Drawn again(read_file(folder / "second.svg"));
    QVERIFY(again.width_mm == drawn.width_mm && again.type_sizes == drawn.type_sizes);
  }
};

OUTSPAN_TEST(PrintTest);
#include "print_test.moc"
