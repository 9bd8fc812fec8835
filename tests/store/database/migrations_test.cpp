#include <array>

#include "core/store/database/database.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr std::array scripts = {"CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')",
                                "ALTER TABLE notes ADD COLUMN stars DEFAULT 2", "UPDATE notes SET stars = stars + 1",
                                "DELETE FROM notes; not SQL"};

std::string ask(const Path& file, const char* query) {
  return SQLite::Database(file.string()).execAndGet(query).getString();
}

void open_at_format(const Path& file, std::size_t format) {
  const Database database(file, std::span(scripts).first(format));
}

}  // namespace

class MigrationsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void eachRunsOnceAfterOneBackup() {
    const TempDir folder;
    const Path file = folder / "outspan.db";
    open_at_format(file, 1);
    QCOMPARE(folder_size(folder.path()), fs::file_size(file));
    open_at_format(file, 3);
    open_at_format(file, 3);
    QCOMPARE(ask(file, "SELECT text || stars FROM notes"), "mine3");
    QCOMPARE(ask(folder / "outspan.db.format-1", "PRAGMA user_version"), "1");
    QCOMPARE(ask(folder / "outspan.db.format-1", "SELECT text FROM notes"), "mine");
    QVERIFY(!fs::exists(folder / "outspan.db.format-2"));
  }

  void oneThatFailsLeavesTheFormatBeforeIt() {
    const TempDir folder;
    const Path file = folder / "outspan.db";
    open_at_format(file, 1);
    VERIFY_CONTAINS(error_of([&] { open_at_format(file, 4); }), "cannot be used");
    QCOMPARE(ask(file, "PRAGMA user_version"), "3");
    QCOMPARE(ask(file, "SELECT text || stars FROM notes"), "mine3");
  }

  void nothingMigratesWithoutItsBackup() {
    const TempDir folder;
    const Path file = folder / "outspan.db";
    open_at_format(file, 1);
    make_folder(folder / "outspan.db.format-1");
    VERIFY_CONTAINS(error_of([&] { open_at_format(file, 2); }), "cannot be used");
    QCOMPARE(ask(file, "PRAGMA user_version"), "1");
  }
};

OUTSPAN_TEST(MigrationsTest);
#include "migrations_test.moc"
