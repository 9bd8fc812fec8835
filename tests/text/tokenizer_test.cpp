#include "core/text/tokenizer.h"

#include "core/base/json.h"
#include "core/base/random.h"
#include "core/text/offsets.h"
#include "core/text/tokenizer_files.h"
#include "core/text/unicode.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// In the form of the fixtures' cases.
std::string encoded(const Tokenizer& tokenizer, const std::string& text) {
  const Tokens tokens = tokenizer.encode(text);
  const Offsets offsets(text);
  Json pairs = Json::array();
  for (const Span span : tokens.spans) {
    pairs.push_back({offsets.code_point_of_byte(span.begin), offsets.code_point_of_byte(span.end)});
  }
  return Json::array({text, tokens.ids, pairs}).dump();
}

// A copy of a fixture, to be changed.
struct Copy : TempDir {
  explicit Copy(const std::string& name) { fs::copy(fixture(name), path()); }
  void set(const std::string& file, const std::string& pointer, const Json& value) const {
    Json document = fs::exists(path() / file) ? read_json(path() / file) : Json::object();
    document[Json::json_pointer(pointer)] = value;
    write(file, document.dump());
  }
  std::string error() const {
    return error_of([&] { Tokenizer::load(path()); });
  }
};

std::string error_after(const std::string& name, const std::string& file, const std::string& pointer,
                        const Json& value) {
  const Copy folder("tokenizers/" + name);
  folder.set(file, pointer, value);
  return folder.error();
}

void add_folders() {
  QTest::addColumn<QString>("folder");
  for (const auto& entry : fs::directory_iterator(fixture("tokenizers"))) {
    QTest::newRow(entry.path().filename().c_str()) << entry.path().c_str();
  }
}

}  // namespace

class TokenizerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void wordPiecesEqualThoseOfTheTokenizersPackage() {
    for (const char* name : {"uncased", "cased", "accents"}) {
      const Path folder = fixture("wordpiece") / name;
      const Tokenizer tokenizer = Tokenizer::load(folder);
      const Json cases = read_json(folder / "expected.json");
      QVERIFY(!cases.empty());
      for (const Json& expected : cases) QCOMPARE(encoded(tokenizer, expected[0]), expected.dump());
    }
  }

  void everyKindOfFolderEqualsTransformers_data() { add_folders(); }
  void everyKindOfFolderEqualsTransformers() {
    QFETCH(QString, folder);
    const Tokenizer tokenizer = Tokenizer::load(folder.toStdString());
    const Json expected = read_json(Path(folder.toStdString()) / "expected.json");
    QCOMPARE(tokenizer.size(), expected["size"].get<std::size_t>());
    const auto [pad, unknown, cls, separator, mask] = tokenizer.special();
    QCOMPARE(Json({pad, unknown, cls, separator, mask}).dump(), expected["special"].dump());
    QVERIFY(!expected["texts"].empty());
    for (const Json& text : expected["texts"]) QCOMPARE(encoded(tokenizer, text[0]), text.dump());
  }

  void spansAreWholeCharactersInOrderWhateverTheText_data() { add_folders(); }
  void spansAreWholeCharactersInOrderWhateverTheText() {
    QFETCH(QString, folder);
    const Tokenizer tokenizer = Tokenizer::load(folder.toStdString());
    const Names parts = {" ",  "  ", "\r\n", "\x01", "the",    "é",      "\u0301",
                         "中", "🚲", "ﬁ",    "▁",    "<mask>", "[MASK]", "<e>"};
    Random random(1, "texts");
    for (int trial = 0; trial < 200; ++trial) {
      std::string text;
      for (int i = 0; i < 8; ++i) text += parts[random.below(parts.size())];
      Span before;
      for (const Span span : tokenizer.encode(text).spans) {
        QVERIFY2(span.begin <= span.end && span.end <= text.size() && !find_invalid_utf8(span.of(text)), text.c_str());
        QVERIFY2(before.begin <= span.end && !is_continuation(text[span.begin]), text.c_str());
        before = span;
      }
      QVERIFY(!tokenizer.encode(text + "\xF0\x9F the \xFF").ids.empty());
    }
  }

  // The package shifts every offset of such a text by one.
  void deletedFirstCharacterShiftsNoOffset() {
    const Tokenizer tokenizer = Tokenizer::load(fixture("tokenizers/xlm-roberta"));
    QCOMPARE(tokenizer.encode("\x01the").spans.back().end, 4);
  }

  void vocabTxtTakesItsCaseFromTheConfig() {
    const TempDir folder;
    folder.write("vocab.txt", "[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\n[MASK]\r\ncafe\r\n");
    QCOMPARE(Tokenizer::load(folder.path()).encode("Café [MASK]").ids, (std::vector<TokenId>{5, 4}));
    append_file(folder.path() / "vocab.txt", "Café\r\n");
    VERIFY_CONTAINS(error_of([&] { Tokenizer::load(folder.path()); }), R"({"do_lower_case": false})");
    folder.write("tokenizer_config.json",
                 R"({"do_lower_case": false, "added_tokens_decoder": {"7": {"content": "<e>"}}})");
    QCOMPARE(Tokenizer::load(folder.path()).encode("Café<e>").ids, (std::vector<TokenId>{6, 7}));
  }

  void missingComponentIsNamed() {
    const std::string whole = "tokenizer.json";
    const std::string settings = "tokenizer_config.json";
    VERIFY_CONTAINS(error_after("electra-added-tokens", settings, "/word_tokenizer_type", "mecab"), "MeCab");
    VERIFY_CONTAINS(error_after("bert-disagreeing", "config.json", "/tokenizer_class", "BertJapaneseTokenizer"),
                    "BertJapaneseTokenizer");
    VERIFY_CONTAINS(error_after("roberta", settings, "/auto_map/AutoTokenizer", {"own.Code"}), "auto_map");
    VERIFY_CONTAINS(error_after("roberta", settings, "/tokenizer_class", "BertTokenizer"), "needs WordPiece");
    VERIFY_CONTAINS(error_after("bert-disagreeing", whole, "/pre_tokenizer/type", "Whitespace"), "Whitespace");
    VERIFY_CONTAINS(error_after("modernbert", whole, "/normalizer/type", "Nmt"), "normalizer Nmt");
    VERIFY_CONTAINS(error_after("modernbert", whole, "/pre_tokenizer/type", "Digits"), "pre_tokenizer Digits");
    VERIFY_CONTAINS(error_after("modernbert", whole, "/model/type", "WordLevel"), "model WordLevel");
    VERIFY_CONTAINS(error_after("modernbert", whole, "/post_processor/pair/0", {{"Sequence", {{"type_id", 0}}}}),
                    "pair template");
    VERIFY_CONTAINS(error_after("xlm-roberta", whole, "/model/byte_fallback", true), "byte_fallback");
  }

  void brokenTokenizersSayWhatToDo() {
    const TempDir empty;
    VERIFY_CONTAINS(error_of([&] { Tokenizer::load(empty.path()); }), "has no tokenizer.json, vocab.txt");
    empty.write("vocab.txt", "[PAD]\n[UNK]\n");
    VERIFY_CONTAINS(error_of([&] { Tokenizer::load(empty.path()); }), "vocab.txt has no [CLS] token");
    VERIFY_CONTAINS(error_after("roberta", "tokenizer.json", "/model/vocab/the", 2'000'000'000),
                    "tokenizer.json is cut short or damaged");
    for (const auto& [name, file] : {std::pair{"roberta", "tokenizer.json"},
                                     {"roberta-files", "vocab.json"},
                                     {"deberta-files", "spm.model"},
                                     {"electra-added-tokens", "added_tokens.json"}}) {
      const Copy folder("tokenizers/" + std::string(name));
      const std::string bytes = read_file(folder.path() / file);
      folder.write(file, bytes.substr(0, bytes.size() / 2));
      VERIFY_CONTAINS(folder.error(), std::string(file) + " is cut short or damaged");
    }
    const Copy folder("tokenizers/roberta-files");
    append_file(folder.path() / "merges.txt", "no suchpiece\n");
    VERIFY_CONTAINS(folder.error(), "merges.txt is cut short or damaged");
    folder.write("merges.txt", "");
    VERIFY_CONTAINS(folder.error(), "merges.txt is cut short or damaged");
    folder.write("merges.txt", "#version: 0.2\r\nh e \r\n \r\n");
    QCOMPARE(Tokenizer::load(folder.path()).encode("he").ids.size(), 1);
  }

  void listedFilesAreAllThatATokenizerNeeds_data() { add_folders(); }
  void listedFilesAreAllThatATokenizerNeeds() {
    QFETCH(QString, folder);
    const Path source = folder.toStdString();
    const TempDir fetched;
    fs::copy(source / "config.json", fetched.path());
    QVERIFY(!has_tokenizer(fetched.path()));
    fetch_tokenizer(fetched.path(), [&](const std::string& file) {
      QCOMPARE(std::ranges::count(tokenizer_files(), file), 1);
      if (fs::exists(source / file)) fs::copy(source / file, fetched.path());
    });
    QVERIFY(has_tokenizer(fetched.path()));
    QCOMPARE(folder_size(fetched.path()), folder_size(source) - fs::file_size(source / "expected.json"));
  }

  void identityChangesOnlyWithWhatTheFirstReleaseOverlooked() {
    QCOMPARE(tokenizer_contents(fixture("translation/marian")), "");
    QCOMPARE(tokenizer_contents(fixture("translation/t5")), "");
    const Copy folder("wordpiece/uncased");
    folder.set("special_tokens_map.json", "/mask_token", "[MASK]");
    folder.set("tokenizer_config.json", "/do_lower_case", true);
    const auto size = Tokenizer::load(folder.path()).size();
    folder.set("added_tokens.json", "/<e>", size - 1);
    QCOMPARE(tokenizer_contents(folder.path()), "");
    folder.set("added_tokens.json", "/new", size);
    QVERIFY(!tokenizer_contents(folder.path()).empty());
    QVERIFY(!tokenizer_contents(fixture("tokenizers/bert-disagreeing")).empty());
    VERIFY_CONTAINS(tokenizer_contents(fixture("tokenizers/roberta-files")), "merges.txt");
  }
};

OUTSPAN_TEST(TokenizerTest);
#include "tokenizer_test.moc"
