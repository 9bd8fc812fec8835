#include "core/data/formats/csv.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

using namespace outspan;
using namespace outspan::test;

class RowsFileTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void ownRowsComeBackInOrderWithTheirAnswers() {
    const TempDir folder;
    const std::string text =
        "note;context;question;predicted\r\n"
        "-5;\"Zoë lives in Oslo,\nby the sea.\";Where does Zoë live?;old\r\n"
        "007;The bridge opened in 1887.;When did it open?;\r\n"
        "again;\"Zoë lives in Oslo,\nby the sea.\";Where does Zoë live?;\r\n";
    const Path rows = folder / "rows.csv";
    const Outcome run =
        run_outspan({"predict", "--model", tiny_model(), folder.write("mine.csv", text), "--rows-file", rows});
    QVERIFY2(run.status == 0, run.err.c_str());
    const Table before = parse_table(text, "mine", {{"question"}});
    const Table after = parse_table(read_file(rows), "rows", {{"question"}});
    QCOMPARE(after.header, Names({"note", "context", "question", "predicted", "predicted_2", "confidence"}));
    QCOMPARE(after.rows.size(), 3);
    for (std::size_t row = 0; row < 3; ++row) {
      const Names& cells = after.rows[row].cells;
      QCOMPARE(Names(cells.begin(), cells.begin() + 4), before.rows[row].cells);
      QVERIFY(!cells[4].empty());
      VERIFY_CONTAINS(cells[1], cells[4]);
      QVERIFY(std::stod(cells[5]) > 0 && std::stod(cells[5]) <= 1);
    }
    QCOMPARE(after.rows[0].cells[4], after.rows[2].cells[4]);
  }

  void whatIsNoTableOrWouldBeOverwrittenIsRefused() {
    const TempDir folder;
    const auto refusal = [](const Path& data, const Path& rows) {
      const Outcome run = run_outspan({"predict", "--model", tiny_model(), data, "--rows-file", rows});
      return run.status == 2 ? run.err : "";
    };
    VERIFY_CONTAINS(refusal(tiny_questions(), folder / "rows.csv"), "one question in each row");
    const Path table = folder.write("mine.csv", "context,question\nA b.,What?\n");
    VERIFY_CONTAINS(refusal(table, folder / "rows.xlsx"), ".csv");
    VERIFY_CONTAINS(refusal(table, table), "mine.csv");
    QCOMPARE(read_file(table), "context,question\nA b.,What?\n");
  }
};

OUTSPAN_TEST(RowsFileTest);
#include "rows_file_test.moc"
