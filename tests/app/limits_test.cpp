#include "core/data/augment/augment_words.h"
#include "core/data/read.h"
#include "tests/analysis/examples.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class LimitsTest : public QObject {
  Q_OBJECT

  const TempDir folder;
  const std::string data = folder / "mills.json";

 private Q_SLOTS:
  void initTestCase() { write_squad(data, mills_and_films().front()); }

  void streamedCopiesEqualThoseMadeInMemory() {
    const Path twin = folder.write("twin.json", read_file(data));
    QCOMPARE(run_outspan({"augment", data, twin, "--method", "synonyms", "-o", folder / "copies.json"}).status, 0);
    const Dataset copies = augment_words(read_dataset(data), {.method = Augmentation::synonyms});
    write_squad(folder / "expected.json", merge_datasets({copies, copies}));
    QCOMPARE(read_file(folder / "copies.json"), read_file(folder / "expected.json"));
  }

  void twoOutputsMayNotBeOneFile() {
    fs::create_directory_symlink(folder.path(), folder / "link");
    const Outcome outcome = run_outspan(
        {"predict", "--model", "none", data, "-o", folder / "p.json", "--candidates-file", folder / "link/./p.json"});
    QCOMPARE(outcome.status, 2);
    VERIFY_CONTAINS(outcome.err, "-o and --candidates-file both name");
  }

  void controlCharactersNeverReachTheTerminal() {
    const std::string name = "a\x1B[2J\r\u009Bb";
    const Path named = folder.write(name + ".json", read_file(data));
    const Path answers = folder.write("answers.json", Json{{"mills0", "Zoë"}, {"\x1B]0;x\a", "y"}}.dump());
    const Outcome table = run_outspan({"score", named, "--predictions", answers});
    VERIFY_CONTAINS(table.out, "a\\u001b[2J\\u000d\\u009bb");
    VERIFY_CONTAINS(table.err, "\\u001b]0;x\\u0007");
    VERIFY_CONTAINS(run_outspan({"data", "check", named.string() + "x"}).err, "a\\u001b[2J");
    QVERIFY(run_outspan({"score", named, "--predictions", answers, "--json"}).json()["datasets"].contains(name));
  }

  void emptyAndHugeExperimentsAreNamedAsSuch() {
    const Path file = folder.write("study.json", "");
    VERIFY_CONTAINS(run_outspan({"run", file, "--workspace", folder / "w"}).err, "study.json is empty");
    fs::resize_file(file, 4400000000);
    VERIFY_CONTAINS(run_outspan({"run", file, "--workspace", folder / "w"}).err, "larger than the limit of 10");
  }
};

OUTSPAN_TEST(LimitsTest);
#include "limits_test.moc"
