#include "tests/data/answers_of.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// What tests/reference/make_container_fixtures.py saves in the other containers.
const std::string table =
    "id\tcontext\tquestion\tanswer\tanswer_start\n"
    "12345678901\t\"A café cat,\r\nand a “cat” in 1986.\"\tWho?\tcat\t20\n"
    "2\t\"A café cat,\r\nand a “cat” in 1986.\"\tWhen?\t1986\t28\n";

std::string utf16(QStringConverter::Encoding order) {
  QStringEncoder encode(order, QStringConverter::Flag::WriteBom);
  return QByteArray(encode(QString::fromStdString(table))).toStdString();
}

bool is_left_out(const Path& file) {
  return error_of([&] { check_dataset(file); }).find("was built without") != std::string::npos;
}

}  // namespace

// FreeXL loses 24 bytes when it refuses a damaged workbook, even after freexl_close.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:common_open_xls";
}

class ContainersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyContainerGivesTheSameQuestions_data() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"zstd.parquet", "lz4.feather", "habits.xlsx", "old.xls"}) QTest::newRow(name) << name;
  }

  void everyContainerGivesTheSameQuestions() {
    QFETCH(const QString, name);
    const Path file = fixture("containers") / name.toStdString();
    if (is_left_out(file)) QSKIP("This build lacks the library.");
    const auto [dataset, report] = check_dataset(file);
    QCOMPARE(answers_of(dataset), "cat@20 ;1986@28 ;");
    QCOMPARE(join(summarize_problems(report)), "");
    QCOMPARE(dataset, parse_dataset(table, file.stem()).dataset);
    QVERIFY(!report.places.at(1).is_line);

    const TempDir folder;
    const Path cut = folder.write(file.filename(), read_file(file).substr(0, 600));
    VERIFY_CONTAINS(error_of([&] { check_dataset(cut); }), "damaged");
  }

  void aByteOrderMarkTellsUtf16() {
    for (const auto order : {QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
      QCOMPARE(parse_dataset(utf16(order), "f").dataset, parse_dataset(table, "f").dataset);
      VERIFY_CONTAINS(error_of([&] { parse_dataset(utf16(order).substr(2), "f"); }), "with the UTF-8 encoding");
      VERIFY_CONTAINS(error_of([&] { parse_dataset(utf16(order) + 'x', "f"); }), "not UTF-16 text at line 6");
    }
  }

  void theLimitsHoldAfterUnpacking() {
    const Path file = fixture("containers/swollen.parquet");
    if (is_left_out(file)) QSKIP("This build lacks the library.");
    VERIFY_CONTAINS(error_of([&] { check_dataset(file); }), "unpacks to more than the limit");
  }

  void foldersCountNoQuestionTwice() {
    const TempDir folder;
    const Path exported = folder.write("own/faq.tsv", table);
    folder.write("own/faq.xlsx", read_file(fixture("containers/habits.xlsx")));
    folder.write("own/notes.txt", "A question, or two\nof mine.");
    const Path unicode = folder.write("own/more.txt", utf16(QStringConverter::Utf16LE));
    QCOMPARE(list_data_files(folder / "own"), (std::vector{exported, unicode}));

    folder.write("saved/dataset_dict.json", R"({"splits": ["test", "train"]})");
    for (const char* split : {"test", "train"}) {
      fs::copy(fixture("cases/saved-arrow-folder/saved"), folder / "saved" / split);
      folder.write(Path("saved") / split / "cache-0123.arrow", "");
    }
    const Path shard = "data-00000-of-00001.arrow";
    QCOMPARE(list_data_files(folder / "saved"),
             (std::vector{folder / "saved/test" / shard, folder / "saved/train" / shard}));
  }
};

OUTSPAN_TEST(ContainersTest);
#include "containers_test.moc"
