#include <fstream>
#include <set>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/data/mrqa.h"
#include "core/data/read.h"
#include "tests/support/http_server.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// 60 lines in MRQA's form, of one to three questions; 120 in all. The last 20 repeat earlier passages.
std::string made_up_file() {
  std::string lines;
  for (int line = 0; line < 60; ++line) {
    Json questions = Json::array();
    for (int i = 0; i <= line % 3; ++i) {
      questions.push_back(Json::parse(strf(
          R"({{"qid": "{}-{}", "question": "Who?", "answers": ["Ada"], "detected_answers": [{{"text": "Ada", "char_spans": [[0, 2]]}}]}})",
          line, i)));
    }
    lines += Json{{"context", strf("Ada wrote note {}.", line % 40)}, {"qas", questions}}.dump() + '\n';
  }
  return lines;
}

struct Mirror {
  explicit Mirror(std::string bytes = made_up_file()) : contents(std::move(bytes)) {}

  std::string contents;
  HttpServer server{[this](const HttpRequest& request) { return file_reply(request, contents); }};
  std::vector<MrqaFile> files{{server.url() + "/RACE.jsonl.gz",
                               std::ssize(contents),
                               sha256(contents),
                               "race",
                               {{"oodomain_train", 20}, {"oodomain_val", 30}, {"oodomain_test"}}}};
};

}  // namespace

class MrqaSplitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void partsHaveTheirSizesAndShareNoPassage() {
    const Mirror mirror;
    const TempDir folder;
    QVERIFY(!is_mrqa_split(folder.path()));
    get_mrqa(folder.path(), 1, {}, mirror.files);
    QVERIFY(is_mrqa_split(folder.path()));

    std::map<std::string, std::string> role_of;
    std::set<std::string> ids;
    for (const MrqaPart& part : mirror.files[0].parts) {
      const Dataset dataset = read_dataset(folder / part.role / "race");
      if (part.questions > 0)
        QVERIFY(dataset.questions.size() <= part.questions && dataset.questions.size() + 2 >= part.questions);
      for (const Question& question : dataset.questions) {
        QCOMPARE(role_of.try_emplace(dataset.passage_of(question), part.role).first->second, part.role);
        QCOMPARE(question.answers.at(0).span->of(dataset.passage_of(question)), "Ada");
        ids.insert(question.id);
      }
    }
    QCOMPARE(ids.size(), 120);
  }

  void seedDecidesTheSplitAndNeedsNoSecondDownload() {
    const Mirror mirror;
    const TempDir folder;
    const auto split = [&](int seed) {
      get_mrqa(folder.path(), seed, {}, mirror.files);
      return read_file(folder / "oodomain_val/race");
    };
    QCOMPARE(split(1), split(1));
    QVERIFY(split(1) != split(2));
    QCOMPARE(mirror.server.requests().size(), 1);
  }

  void coursesOwnFilesAreNeverReplaced() {
    const Mirror mirror;
    const TempDir folder;
    const Path own = folder.write("oodomain_val/race", "mine");
    VERIFY_CONTAINS(error_of([&] { get_mrqa(folder.path(), 1, {}, mirror.files); }), "choose an empty folder");
    QCOMPARE(read_file(own), "mine");
  }

  void alteredFileWritesNoDatasets() {
    Mirror mirror;
    mirror.contents[20] = '#';
    const TempDir folder;
    VERIFY_CONTAINS(error_of([&] { get_mrqa(folder.path(), 1, {}, mirror.files); }), "does not match its checksum");
    QCOMPARE(folder_size(folder.path()), 0);
  }

  void realGzippedFileSplits() {
    SKIP_WITHOUT_REAL_DATA();
    const Path source = real_data() / "mrqa/SQuAD-16.jsonl.gz";
    Mirror mirror(read_file(source));
    mirror.files[0].parts = {{"indomain_val"}};
    const TempDir folder;
    get_mrqa(folder.path(), 1, {}, mirror.files);
    QVERIFY(read_dataset(folder / "indomain_val/race").questions == read_dataset(source).questions);
  }

  void addressesAndChecksumsAreThePublishedOnes() {
    SKIP_WITHOUT_REAL_DATA();
    std::ifstream table(real_data() / "mrqa/DOWNLOADS.tsv");
    std::string line;
    std::getline(table, line);
    for (const MrqaFile& file : mrqa_files()) {
      std::getline(table, line);
      VERIFY_CONTAINS(line, strf("{}\t{}\t", file.url, file.bytes));
      VERIFY_CONTAINS(line, strf("\t{}\t", file.sha256));
    }
    QVERIFY(!std::getline(table, line));
  }
};

OUTSPAN_TEST(MrqaSplitTest);
#include "mrqa_split_test.moc"
