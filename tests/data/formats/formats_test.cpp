#include "core/base/json.h"
#include "core/data/formats/csv.h"
#include "core/data/formats/limits.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "tests/data/answers_of.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::string placed(const std::string& passage, const std::string& answer, const Json& start) {
  return answers_in(Json{{"context", passage}, {"question", "?"}, {"answer", answer}, {"answer_start", start}}.dump());
}

std::string refusal(std::string_view bytes, const Path& file) {
  return error_of([&] { parse_dataset(bytes, file); });
}

// Qt's zlib stream, between gzip's header and trailer.
std::string gzipped(const std::string& text) {
  const std::string zlib = qCompress(QByteArray::fromStdString(text), 9).toStdString();
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : text) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  const std::array<std::uint32_t, 2> trailer = {~crc, static_cast<std::uint32_t>(text.size())};
  return std::string("\x1F\x8B\x08\0\0\0\0\0\0\x03", 10) + zlib.substr(6, zlib.size() - 10) +
         std::string(reinterpret_cast<const char*>(trailer.data()), 8);
}

const std::string row = R"({"id": "a", "context": "Red or blue.", "question": "Which?", "answer": "blue"})";

}  // namespace

class FormatsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void shiftedAnswersMoveToTheirText() {
    QCOMPARE(placed("cat, dog, cat, dog", "cat", 8), "cat@10 ;");
    QCOMPARE(placed("cat, dog, cat, dog", "cat", 9999), "cat@10 ;");
    QCOMPARE(placed("concatenate a cat", "cat", nullptr), "cat@14 ;");
    QCOMPARE(placed("a cat", "cat", -1), "cat@2 ;");
    for (const char* start : {"10", "10.0", "10,0", "1.0E+01"})
      QCOMPARE(placed("cat, dog, cat", "cat", start), "cat@10 ;");
    QCOMPARE(placed("a NA", "NA", "NA"), "NA@2 ;");
  }

  void offsetsInOtherUnitsFindTheOccurrenceThatWasMeant() {
    QCOMPARE(placed("🚲🚲🚲🚲 ab ab", "ab", 9), "ab@5 ;");
    QCOMPARE(placed("éééé ab ab", "ab", 9), "ab@5 ;");
    QCOMPARE(placed("\r\n\r\n\r\n\r\nab ab", "ab", 7), "ab@11 ;");
  }

  void answersArePlacedDespiteCaseSpacesAndAccents() {
    QCOMPARE(placed("At the\r\nold cafe\u0301.", "The old café", 3), "The old café@3[the\r\nold cafe\u0301] ;");
    QCOMPARE(placed("The house.", "US", 6), "US@-1 ;");
  }

  void mrqaTrainsOnSpansAndScoresOnAnswers() {
    const auto [dataset, report] = parse_dataset(
        R"({"context": "A farm. The farm.", "context_tokens": [["A", 0]], "qas": [{"qid": "q", "id": "x",)"
        R"("question": "?", "answers": ["ranch", "The Farm"],)"
        R"("detected_answers": [{"text": "The Farm", "char_spans": [[2, 5], [12, 15]]}]}]})",
        "f");
    QCOMPARE(dataset.questions[0].id, "q");
    QCOMPARE(answers_of(dataset), "The Farm@2[farm] ranch@-1 ;");
    QCOMPARE(report.counts.repaired, 0);
    QCOMPARE(answers_in(R"({"context": "A farm, a farm", "question": "?", "answers": ["farm"], "detected_answers":)"
                        R"({"text": ["farm"], "char_spans": [{"start": [10, 2], "end": [13, 5]}]}})"),
             "farm@10 ;");
  }

  void emptyListsAreUnanswerableOnlyAmongLabelledRows() {
    const std::string empty = R"({"context": "c", "question": "?", "answers": {"text": [], "answer_start": []}})";
    QCOMPARE(answers_in(row + '\n' + empty), "blue@7 ;none;");
    QCOMPARE(answers_in(empty), ";");
    const auto [dataset, report] =
        parse_dataset("context,question,answer,is_impossible\nc,1,c,\nc,2,,TRUE\nc,3,,\nc,4,c,yes\n", "f.csv");
    QCOMPARE(answers_of(dataset), "c@0 ;none;;none;");
    QCOMPARE(report.problems.size(), 2);
    QCOMPARE(report.problems[0].kind, ProblemKind::no_answer);
    QCOMPARE(report.problems[1].kind, ProblemKind::contradiction);
  }

  void rowsReadAlikeInEveryWrapping() {
    const Dataset clean = parse_dataset(row, "f.jsonl").dataset;
    for (const std::string& bytes :
         {"\xEF\xBB\xBF\r\n" + row + "\r\n\r\n", '[' + row + ']', R"({"version": "1", "data": [)" + row + "]}",
          R"({"features": [], "rows": [{"row_idx": 0, "row": )" + row + "}]}", gzipped(row),
          gzipped(row.substr(0, 9)) + gzipped(row.substr(9)),
          std::string(
              R"({"ID": "a", "Passage": "Red or blue.", "title": NaN, "Question ": "Which?", "Answers": ["blue"]})")}) {
      QCOMPARE(parse_dataset(bytes, "f.json.gz").dataset, clean);
    }
  }

  void tablesReadAlikeHoweverTheyWereSaved() {
    const Dataset clean = parse_dataset(row, "f").dataset;
    for (const char* bytes :
         {"id,context,question,answer\na,Red or blue.,Which?,blue",
          "id\tpassage\tquestion\tanswer\ra\tRed or blue.\tWhich?\tblue\r",
          "sep=;\n\"My; questions\n;;\n ID ;Context;QUESTION;Answer Text;\n\na;Red or blue.;Which?;blue;\n",
          ",id,context,question,answer,Answer_Start\n0,a,\"Red or blue.\", \"Which?\",blue,7.0\n"}) {
      QCOMPARE(parse_dataset(bytes, "f.csv").dataset, clean);
    }
    QCOMPARE(answers_in("context\tquestion\tanswer\n\"Go\", she said.\tWho?\tshe\n"), "she@6 ;");
  }

  void answersPrintedByPythonAreUnpacked() {
    const auto read = [](const std::string& cell, const std::string& start = "") {
      return answers_in("context,question,answers,start\n" + csv_row({"Al's, ['x'] Al's", "?", cell, start}));
    };
    QCOMPARE(read("{'text': array([\"Al's\", 'Al\\'s'], dtype=object), 'answer_start': array([12,  0], dtype=int32)}"),
             "Al's@12 Al's@0 ;");
    QCOMPARE(read("{\"answer_start\": [12], \"text\": [\"Al\\u0027s\"]}"), "Al's@12 ;");
    QCOMPARE(read("['Al' 'x']", "[12  8]"), "Al@12 x@8 ;");
    QCOMPARE(read("['x']"), "['x']@6 ;");
  }

  void cellsSurviveWritingAndReading() {
    const Names cells = {"a,b", "say \"hi\"", "two\r\nlines", " padded ", "", "007"};
    const Table table = parse_table("a,b,c,d,e,f\n" + csv_row(cells) + csv_row(cells), "f", {{"a"}});
    QCOMPARE(table.rows.at(1).cells, cells);
    QCOMPARE(table.rows.at(1).line, 4);
  }

  void noQuestionIsLostToItsId() {
    const auto read = [](const std::string& rows) {
      return parse_dataset("id,context,question\n" + rows, "f").dataset;
    };
    const Dataset repeated = read("a,c,1\na,c,2\na#2,c,3\n");
    QCOMPARE(repeated.passages.size(), 1);
    QCOMPARE(repeated.questions[0].id + repeated.questions[1].id + repeated.questions[2].id, "aa#3a#2");
    QCOMPARE(read(",c,1\n,c,2\n").questions[0].id, read(",c,2\n,c,1\n").questions[1].id);
    const Dataset merged = merge_datasets({read("a,c,1"), read("a,d,1")});
    QCOMPARE(merged.questions[1].id, "a#2");
    QCOMPARE(merged.passage_of(merged.questions[1]), "d");
  }

  void halfAnEmojiKeepsLaterOffsets() {
    const auto checked = parse_dataset(
        "{\"context\": \"\\ud83d\\ud83d\\udeb2 x\", \"question\": \"?\", \"answer\": \"x\", \"answer_start\": 3}", "f");
    QCOMPARE(checked.dataset.passages[0].text, "\uFFFD🚲 x");
    QCOMPARE(checked.report.counts.repaired, 0);
  }

  void errorsNameTheFileTheLineAndTheRemedy() {
    VERIFY_CONTAINS(refusal(row + "\n{\"id\" 2}", "f.jsonl"),
                    "f.jsonl has invalid JSON before '2}' at line 2; correct");
    VERIFY_CONTAINS(refusal(row.substr(0, 30), "f"), "cut short at line 1; download");
    VERIFY_CONTAINS(refusal(row + "\n{\"id\": 7, \"context\": \"c\"}", "f"), "'7' but without \"question\" at line 2");
    VERIFY_CONTAINS(refusal(R"({"q1": "an answer"})", "f"), "no value named context at line 1, only 'q1'; add it");
    VERIFY_CONTAINS(refusal("{\"context\": null, \"question\": \"q\"}\n" + row, "f"),
                    "no value named context at line 1, only 'question'; add it there, or say which holds the passage");
    VERIFY_CONTAINS(refusal("\n{\"context\": \"c\", \"question\": null}\n" + row, "f"),
                    "no value named question at line 2, only 'context'; add it there");
    VERIFY_CONTAINS(refusal(R"({"context": ["c"]})", "f"), "a passage that is not text");
    VERIFY_CONTAINS(refusal("\n", "f"), "f is empty");
    VERIFY_CONTAINS(
        refusal("Title\ncontext,qestion\nc,q\n", "f"),
        "no column named question, only 'context' and 'qestion'; say which holds the question with --column");
    VERIFY_CONTAINS(refusal("context,question,Question\n", "f"), "two columns named 'question'");
    VERIFY_CONTAINS(refusal("context,question\na, b,c\n", "f"), "more cells at line 2");
    VERIFY_CONTAINS(refusal("context,question\na,b\n\"c,d\n", "f"), "quote that does not close its cell at line 3");
    VERIFY_CONTAINS(refusal("context,question,start\na,b,x\n", "f"), "'x' where a whole number belongs at line 2");
    VERIFY_CONTAINS(refusal("context,question\ncaf\xE9,b\n", "f"), "not UTF-8 text at line 2");
    VERIFY_CONTAINS(refusal(gzipped(row).substr(0, 40), "f.gz"), "f.gz is cut short or damaged");
    VERIFY_CONTAINS(error_of([] { read_dataset("book.ods"); }), "save it as .xlsx or CSV");
  }

  void inputPastTheLimitsIsRefused() {
    VERIFY_CONTAINS(refusal(std::string(100'000, '['), "f"), "nested more than 64 levels");
    VERIFY_CONTAINS(refusal("context,question\n" + std::string(max_passage_characters + 1, 'x') + ",?", "f"),
                    "longer than the limit of 2000000 characters");
    const std::string megabyte = gzipped(std::string(1'000'000, ' '));
    std::string bomb;
    for (int i = 0; i < 9000; ++i) bomb += megabyte;
    VERIFY_CONTAINS(refusal(bomb, "f.gz"), "unpacks to more than the limit");
    const TempDir folder;
    const Path huge = folder.write("huge.json", "");
    fs::resize_file(huge, max_data_bytes + 1);
    VERIFY_CONTAINS(error_of([&] { read_dataset(huge); }), "larger than the limit of 4");
  }

  void foldersGiveTheirDataFilesByName() {
    const TempDir folder;
    for (const char* name : {"a/race", "a/xquad.en.JSON", "a/README", "a/.hidden", "a/cache.pt", "b/race.jsonl"}) {
      folder.write(name, row);
    }
    Names notes;
    Names names;
    const Reporter reporter{.note = [&](const std::string& note) { notes.push_back(note); }};
    for (const Dataset& dataset : read_datasets({folder / "a", folder / "b"}, reporter)) names.push_back(dataset.name);
    QCOMPARE(names, (Names{"a/race", "xquad.en", "b/race"}));
    VERIFY_CONTAINS(join(notes), "passed over README and cache.pt");
    VERIFY_CONTAINS(error_of([&] { list_data_files(folder.path()); }), "in it, such as a.");
    VERIFY_CONTAINS(error_of([&] { list_data_files(folder / "c"); }), "does not exist");
  }

  void listsBesideTheDataArePassedOverWithAWarning() {
    const TempDir folder;
    folder.write("DOWNLOADS.tsv", "url\tbytes\tquestions\nhttps://example.org/a?b=c\t9\t1\n");
    folder.write("dataset_info.json", "\xEF\xBB\xBF{\"description\": \"One question.\"}");
    folder.write("submission.csv", "Id,Predicted\r\na,blue\r\n");
    VERIFY_CONTAINS(error_of([&] { read_datasets({folder.path()}); }), "DOWNLOADS.tsv has no column named context");
    const Path data = folder.write("race", row);
    folder.write("SHA256SUMS", "00  race\n");
    Names warnings;
    QCOMPARE(list_data_files(folder.path(), {.warn = [&](const std::string& text) { warnings.push_back(text); }}),
             std::vector{data});
    QCOMPARE(warnings.size(), 3);
    VERIFY_CONTAINS(warnings[0], "DOWNLOADS.tsv holds no passages or questions, and is passed over");
  }

  void damagedOrMisheadedDataIsNeverPassedOver() {
    const std::pair<const char*, std::string> cases[] = {{"b.csv", "\xEF\xBB\xBFQuestion,body\nWhich,Red\n"},
                                                         {"b.csv", "Kontext;Frage\nRot oder blau.;Welche? \n"},
                                                         {"b.csv", "<!DOCTYPE html>\n<p>Sign in</p>\n"},
                                                         {"b.tsv", std::string("c\0\t\0q\0", 6)},
                                                         {"b.json", R"([{"text": "Red or blue.", "asked": "Which?"}])"},
                                                         {"b.json", R"({"version": "1.1",)"},
                                                         {"b.json", ""},
                                                         {"b.json.gz", gzipped("{}")},
                                                         {"b", "{}"}};
    for (const auto& [name, bytes] : cases) {
      const TempDir folder;
      folder.write("a.json", row);
      const Path file = folder.write(name, bytes);
      VERIFY_CONTAINS(error_of([&] { read_datasets({folder.path()}); }), file.string());
    }
  }

  void writtenDatasetsReadBackExactlyAndQuietly() {
    const Dataset dataset{"set",
                          {{"T", "🚲 \"a\\b\"\r\n\x01 farm"}, {"", "unused"}, {"T", ""}, {"T", "farm"}},
                          {{"late", "?", 3, {{"The Farm", Span{0, 4}}, {"farm", std::nullopt}}, false, "source"},
                           {"early", "\n?", 0, {{"farm", Span{14, 18}}}},
                           {"none", "?", 3, {}, true}}};
    const TempDir folder;
    for (const Dataset& written : {dataset, Dataset{"set"}}) {
      write_squad(folder / "set.json", written);
      std::string warnings;
      QCOMPARE(read_dataset(folder / "set.json", {.warn = [&](const std::string& text) { warnings += text; }}),
               written);
      QCOMPARE(warnings, "");
      QVERIFY(read_json(folder / "set.json").contains("data"));
    }
  }

  void realFilesLoadAndSurviveWriting() {
    SKIP_WITHOUT_REAL_DATA();
    const TempDir folder;
    std::size_t questions = 0;
    for (const char* part : {"robustqa", "indomain", "other", "mrqa"}) {
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(real_data() / part)) {
        const Path& file = entry.path();
        if (fs::is_directory(file) || file.extension() == ".tsv") continue;
        const Dataset dataset = read_dataset(file);
        write_squad(folder / (dataset.name + ".json"), dataset);
        QVERIFY2(read_dataset(folder / (dataset.name + ".json")) == dataset, file.c_str());
        questions += dataset.questions.size();
      }
    }
    QCOMPARE(questions, 43321);
  }

  void mrqaAndTheCourseHoldTheSameDuorcQuestions() {
    SKIP_WITHOUT_REAL_DATA();
    const auto questions = [](const Path& file) {
      std::set<Names> all;
      const auto [dataset, report] = check_dataset(real_data() / file);
      for (const Question& question : dataset.questions) {
        // The course's file has plain spaces for the no-break ones.
        const QString passage = QString::fromStdString(dataset.passage_of(question)).replace(QChar::Nbsp, ' ');
        if (question.answers.at(0).span) all.insert({question.id, question.text, passage.toStdString()});
      }
      return std::pair(all, report.counts.repaired);
    };
    QCOMPARE(questions("mrqa/DuoRC-val.jsonl").first.size(), 126);
    QVERIFY(questions("mrqa/DuoRC-val.jsonl") == questions("robustqa/oodomain_val/duorc"));
  }
};

OUTSPAN_TEST(FormatsTest);
#include "formats_test.moc"
