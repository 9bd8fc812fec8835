#include "core/data/documents.h"

#include "core/base/names.h"
#include "core/base/random.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Names passages_of(const std::string& text, std::size_t usual) {
  Names passages;
  for (const Span span : cut_passages(text, usual)) passages.emplace_back(span.of(text));
  return passages;
}

std::string with_crlf(const std::string& text) {
  return QString::fromStdString(text).replace("\n", "\r\n").toStdString();
}

}  // namespace

class DocumentsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void foldersGiveTheirTextFilesOnce() {
    const TempDir folder;
    const Path first = folder.write("a.TXT", "a");
    const Path deep = folder.write("b/c.md", "c");
    const Path named = folder.write("notes.log", "d");
    folder.write(".git/e.txt", "e");
    fs::create_directory_symlink(folder.path(), folder / "loop");
    std::string noted;
    const Reporter reporter{.note = [&](const std::string& note) { noted = note; }};
    QCOMPARE(list_documents({folder.path(), deep, named}, reporter), std::vector({first, deep, named}));
    VERIFY_CONTAINS(noted, "loop and 1 more");
    VERIFY_CONTAINS(error_of([&] { list_documents({folder / "none"}); }), "does not exist");
    VERIFY_CONTAINS(error_of([&] { list_documents({folder.write("pdf/x.pdf", "").parent_path()}); }), "holds no .txt");
  }

  void textIsDecodedAndOtherwiseUnchanged() {
    const TempDir folder;
    QCOMPARE(read_user_document(folder.write("a", "\xEF\xBB\xBF é\r\n")), " é\r\n");
    QCOMPARE(read_user_document(folder.write("b", std::string_view("\xFF\xFE\xE9\0\r\0\n\0", 8))), "é\r\n");
    VERIFY_CONTAINS(error_of([&] { read_user_document(folder.write("c", "one\ncaf\xE9")); }),
                    "not UTF-8 text at line 2");
    VERIFY_CONTAINS(error_of([&] { read_user_document(folder.write("d", "%PDF-1.7")); }), "save it as plain text");
  }

  void passagesEndWithParagraphs() {
    QCOMPARE(passages_of("\n One.\n\nTwo.\n \nThis one is longer than usual.\n\nEnd.\n", 12),
             Names({"One.\n\nTwo.", "This one is longer than usual.", "End."}));
    QCOMPARE(passages_of("Some text.\n\n# Head\n\nMore text, under it.", 20),
             Names({"Some text.", "# Head\n\nMore text, under it."}));
    QCOMPARE(passages_of("One is\nwrapped.\nTwo is not. Nor\nthree.", 8),
             Names({"One is\nwrapped.", "Two is not. Nor\nthree."}));
    QCOMPARE(passages_of(" \r\n", 10), Names());
  }

  void anyTextIsCoveredInBoundedPassagesWhateverItsLineEnds() {
    const Names pieces = {"word", "Tom", " ", " ", ". ", "\n", "\n\n", "é", "😀", "中文中文中文中文中文中文", "# "};
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      Random random(seed, "document");
      std::string text;
      for (std::uint64_t count = random.below(120); count > 0; --count) text += pieces[random.below(pieces.size())];
      const std::size_t usual = 3 + random.below(30);
      const std::vector<Span> passages = cut_passages(text, usual);
      std::size_t reached = 0;
      for (const Span passage : passages) {
        QVERIFY(reached <= passage.begin && passage.size() > 0 && !find_invalid_utf8(passage.of(text)));
        QVERIFY(trimmed(text.substr(reached, passage.begin - reached)).empty());
        QCOMPARE(trimmed(passage, text), passage);
        QVERIFY(count_code_points(QString::fromUtf8(passage.of(text)).simplified().toStdString()) <= 4 * usual + 1);
        reached = passage.end;
      }
      QVERIFY(trimmed(text.substr(reached)).empty());

      const std::string windows_text = with_crlf(text);
      const LfText plain(windows_text);
      QCOMPARE(plain.text(), text);
      const std::vector<Span> twins = cut_passages(windows_text, usual);
      QCOMPARE(twins.size(), passages.size());
      for (std::size_t i = 0; i < twins.size(); ++i) {
        QCOMPARE(plain.in_original(passages[i]), twins[i]);
        QCOMPARE(plain.from_original(twins[i]), passages[i]);
      }
    }
  }
};

OUTSPAN_TEST(DocumentsTest);
#include "documents_test.moc"
