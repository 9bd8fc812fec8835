#include <fcntl.h>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/lock.h"
#include "core/base/names.h"
#include "core/base/random.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class BaseTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void failedWriteKeepsTheOldFile() {
    const TempDir folder;
    const Path file = folder.write("a/notes.txt", "old");
    const auto fail_halfway = [](const ByteSink& sink) {
      sink("new");
      throw Error("broken");
    };
    QCOMPARE(error_of([&] { write_pieces(file, fail_halfway); }), "broken");
    QCOMPARE(read_file(file), "old");
    QCOMPARE(folder_size(folder.path()), 3);
  }

  void redirectedOutputIsWrittenToAndNotReplaced() {
    const TempDir folder;
    const Path file = folder.write("out", "before ");
    const Descriptor redirected(::open(file.c_str(), O_WRONLY | O_APPEND));
    write_file(strf("/dev/fd/{}", redirected.get()), "after");
    QCOMPARE(read_file(file), "before after");
  }

  void fileErrorsNameThePathAndTheRemedy() {
    VERIFY_CONTAINS(error_of([] { read_file("/no/such file"); }), "/no/such file does not exist; check the path");
    VERIFY_CONTAINS(error_of([] { append_file("/dev/full", "x"); }), "free some disk space");
  }

  void lockIsHeldOnlyWhileItsOwnerLives() {
    const TempDir folder;
    auto lock = FileLock::try_take(folder / "lock");
    QVERIFY(lock && FileLock::is_held(folder / "lock"));
    QVERIFY(!FileLock::try_take(folder / "lock"));
    lock.reset();
    QVERIFY(!FileLock::is_held(folder / "lock"));
  }

  void hashMatchesThePublishedVector() {
    QCOMPARE(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  void randomDependsOnSeedPurposeAndIndexOnly() {
    const auto first = Random(1, "mask", 2).next();
    QCOMPARE(Random(1, "mask", 2).next(), first);
    QVERIFY(Random(2, "mask", 2).next() != first);
    QVERIFY(Random(1, "order", 2).next() != first);
    QVERIFY(Random(1, "mask", 3).next() != first);
  }

  void brokenJsonNamesItsLine() {
    VERIFY_CONTAINS(error_of([] { parse_json("{\n\"a\": 1,\n}", "x.json"); }), "x.json is not valid JSON at line 3");
    VERIFY_CONTAINS(error_of([] { parse_json("[\"caf\xe9\"]", "x.json"); }), "ill-formed UTF-8");
    const std::string deep = std::string(100000, '[') + std::string(100000, ']');
    VERIFY_CONTAINS(error_of([&] { parse_json(deep, "x.json"); }), "nested");
  }

  void misspeltNameGetsASuggestion() {
    QCOMPARE(suggest("epoch", {"lr", "epochs"}), "did you mean 'epochs'?");
    QCOMPARE(suggest("colour", {"lr", "epochs", "seed"}), "use lr, epochs or seed.");
  }
};

OUTSPAN_TEST(BaseTest);
#include "base_test.moc"
