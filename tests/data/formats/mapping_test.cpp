#include "core/data/formats/csv.h"
#include "core/data/source_table.h"
#include "tests/data/answers_of.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// "cat" stands at 2 and at 14, and "dog" at 7.
const std::string pets = "A cat, dog, a cat in 1986.";

// In JSON, $P is that passage, and $R a passage and a question under their usual names.
std::string filled(const std::string& text) {
  QString all = QString::fromStdString(text);
  return all.replace("$R", R"("context": $P, "question": "?")")
      .replace("$P", '"' + QString(pets.c_str()) + '"')
      .toStdString();
}

CheckedDataset read(const std::string& text, const Columns& columns = {}) {
  return parse_dataset(filled(text), "f", {columns});
}

std::string answers(const std::string& text, const Columns& columns = {}) {
  return answers_of(read(text, columns).dataset);
}

}  // namespace

class MappingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyLayoutFindsTheSecondCat_data() {
    QTest::addColumn<QString>("text");
    const Names files = {
        R"({$R, "answers": [[14, "cat"]]})",
        R"({$R, "answers": [["cat", 14]]})",
        R"({$R, "answer": [14, "cat"]})",
        R"({$R, "answers": [["14", "cat"]]})",
        R"({$R, "answers": [{"text": "cat", "span": [14, 17]}]})",
        R"({$R, "answers": [{"text": "cat", "start_pos": 14}]})",
        R"({$R, "answer": [14, 17]})",
        R"({$R, "answers": [["cat", 14, 17]]})",
        R"({$R, "answers": [{"start_char": 14, "end_char": 17}]})",
        R"({$R, "answers": [{"answer_text": "cat", "offset": 14}]})",
        R"({$R, "answers": "{'text': ['cat'], 'answer_start': [np.int64(14)]}"})",
        R"({$R, "answer": "cat", "start": 14})",
        R"({$R, "answer": "cat", "answer_span": [14, 17]})",
        R"({$R, "answer_start": 14, "answer_end": 17})",
        R"({$R, "label": {"text": "cat", "start": 14}})",
        R"({"examples": [{$R, "gold_answer": "cat", "char_start": 14}]})",
        R"({"input": {$R}, "answers": [{"text": "cat", "answer_start": 14}]})",
        R"({"text": $P, "meta": {"question": "?"}, "annotations": [{"label": 2, "start_offset": 14, "end_offset": 17}]})",
        R"({"data": $P, "question": "?", "entities": [[13, 18, "A"]]})",
        R"({"text": $P, "question": "?", "answer": "accept", "spans": [{"start": 14, "end": 17}]})",
        R"({"fields": {$R}, "responses": {"answer": [{"value": [{"start": 14, "end": 17}]}]}, "suggestions": {}})",
        R"({$R, "answer.responses": [[{"start": 2, "end": 5}], [{"start": 14, "end": 17}]],
            "answer.responses.status": ["discarded", "submitted"], "answer.suggestion": "dog"})",
        R"({"data": {$R}, "predictions": [{"result": [{"value": {"start": 7, "end": 10, "text": "dog"}}]}],
            "annotations": [{"was_cancelled": true, "result": [{"value": {"start": 2, "end": 5, "text": "cat"}}]},
            {"result": [{"from_name": "note", "type": "textarea", "value": {"text": ["dog"]}},
                        {"from_name": "a", "type": "labels", "value": {"start": 14, "end": 17, "text": "cat"}},
                        {"from_id": "x", "to_id": "y", "type": "relation"}]}]})",
        R"({"data": [{"storyId": "s", "text": $P, "questions": [{"q": "?", "consensus": {"s": 14, "e": 18}}]}]})",
        "text,question,label\n$P,?,\"[[14, 17, 'A']]\"",
        "context,question,answer_1,answer_1_start\n$P,?,cat,14",
        "context,question,answers.0.text,answers.0.answer_start\n$P,?,cat,14",
        "context,question,answer,Start Index\n$P,?,cat,14",
        "context,question,answer,span\n$P,?,cat,\"(14, 17)\"",
        "story_text,question,answer_char_ranges\n$P,?,None|14:18"};
    for (const std::string& file : files) QTest::newRow(file.c_str()) << QString::fromStdString(file);
  }

  void everyLayoutFindsTheSecondCat() {
    QFETCH(const QString, text);
    const CheckedDataset checked = read(text.toStdString());
    QCOMPARE(answers_of(checked.dataset), "cat@14 ;");
    QCOMPARE(join(summarize_problems(checked.report)), "");
    QVERIFY(checked.report.revised);
  }

  void wholeTablesInOneObjectAreRows() {
    for (const char* text :
         {R"({"context": [$P], "question": ["?"], "answer": ["cat"], "answer_start": [14]})",
          R"({"schema": {"fields": []}, "data": [{"index": 0, $R, "answer": "cat", "answer_start": 14}]})",
          R"({"data": [[$P, "?", "cat", 14]], "columns": ["context", "question", "answer", "answer_start"]})"}) {
      QCOMPARE(answers(text), "cat@14 ;");
    }
  }

  void whatOnlyLooksLikeALabelIsNone() {
    QCOMPARE(answers(R"({$R, "answers": [1986, "in 1986"]})"), "1986@21 in 1986@18 ;");
    QCOMPARE(answers(R"({$R, "answers": [1986.0]})"), "1986@21 ;");
    for (const char* other : {R"("label": 1)", R"("labels": ["cat"])", R"("start": 2, "end": 5)", R"("start": "May")",
                              R"("answer0": "cat", "answer1": "dog", "label": 0)", R"("answer.suggestion": "cat")"}) {
      QCOMPARE(answers(strf("{{$R, {}}}", other)), ";");
    }
    const std::string task = R"({"text": $P, "question": "?", "_task_hash": 1, "spans": [{"start": 2, "end": 5}], )";
    QCOMPARE(answers(task + R"("answer": "reject"})" + task + R"("answer": "ignore"})"), ";;");
    QCOMPARE(answers(R"([{"data": {$R}, "annotations": []},
                         {"data": {"context": "c", "question": "?"}, "annotations": [{"result": [{"value": "c"}]}]}])"),
             ";c@0 ;");
  }

  void rowsOfOneQuestionBecomeOne() {
    const auto [dataset, report] =
        read("id,context,question,answer\na,$P,?,cat\nb,$P,?,cat\na,$P,?,dog\na,$P,?,cat\na,$P,!,dog");
    QCOMPARE(answers_of(dataset), "cat@2 dog@7 ;cat@2 ;dog@7 ;");
    QCOMPARE(report.row_questions, (std::vector<std::size_t>{0, 1, 0, 0, 2}));
    QCOMPARE(report.places[2].text(), "line 6");
    QCOMPARE(report.problems[0].message, "Question 'a' at line 2 is repeated at line 4.");
    QCOMPARE(answers("context,question,answer\n$P,?,cat\n$P,?,dog"), "cat@2 dog@7 ;");
    QCOMPARE(answers("context,question\n$P,?\n$P,?"), ";;");
  }

  // Otherwise --rows-file would write an answer beside another row's question.
  void aRecordOfSeveralRowsIsNoRow() {
    const std::string one = R"({"items": [{"id": "c", $R}]})";
    const auto [dataset, report] = read(R"({"items": [{"id": "a", $R}, {"id": "b", $R}]})" + one);
    QCOMPARE(dataset.questions.size(), 3U);
    QVERIFY(report.row_questions.empty());
    QCOMPARE(read(one).report.row_questions, (std::vector<std::size_t>{0}));
  }

  void chosenColumnsHoldOverTheUsualNames() {
    QCOMPARE(answers("Title\nBody,ask,answer,said,at\n$P,?,dog,cat,14", {{ColumnRole::passage, {"body"}},
                                                                         {ColumnRole::question, {"ask"}},
                                                                         {ColumnRole::answer, {"said"}},
                                                                         {ColumnRole::start, {"at"}}}),
             "cat@14 ;");
    QCOMPARE(answers("context,question,x,y\n$P,?,14,17", {{ColumnRole::start, {"x"}}, {ColumnRole::end, {"y"}}}),
             "cat@14 ;");
    QCOMPARE(answers("context,question,x,y\n$P,?,cat,dog", {{ColumnRole::answer, {"x", "y"}}}), "cat@2 dog@7 ;");
    QCOMPARE(answers("context,question,x\n$P,?,\"{'w': 'cat', 'p': 14}\"",
                     {{ColumnRole::answer, {"x.w"}}, {ColumnRole::start, {"x.p"}}}),
             "cat@14 ;");
    QCOMPARE(answers(R"({$R, "answer": "yes"} {"context": $P, "question": "!", "answer": "no", "x": "dog"})",
                     {{ColumnRole::answer, {"x"}}}),
             ";dog@7 ;");
    const std::string nested = R"({"docs": [{"name": "T", "body": {"words": $P},
        "asks": [{"n": 7, "ask": "?", "marks": [{"w": "cat", "p": 14}, {"w": "dog"}]}, {"n": 8, "ask": "!"}]}]})";
    const Dataset dataset = read(nested, {{ColumnRole::passage, {"docs.body.words"}},
                                          {ColumnRole::question, {"docs.asks.ask"}},
                                          {ColumnRole::id, {"n"}},
                                          {ColumnRole::answer, {"marks.w"}},
                                          {ColumnRole::start, {"marks.p"}},
                                          {ColumnRole::title, {"docs.name"}}})
                                .dataset;
    QCOMPARE(answers_of(dataset), "cat@14 dog@7 ;;");
    QCOMPARE(dataset.questions[1].id + dataset.passages.at(0).title, "8T");
    QCOMPARE(answers(R"({"data": [{"paragraphs": [{"context": $P, "qas": [{"question": "?", "likely": ["dog"]}]}]}]})",
                     {{ColumnRole::answer, {"data.paragraphs.qas.likely"}}}),
             "dog@7 ;");
  }

  void aChosenColumnMustBeInSomeFile() {
    VERIFY_CONTAINS(error_of([] { read("body,question\nc,?", {{ColumnRole::passage, {"bod"}}}); }),
                    "f has no column 'bod' for the passage; did you mean 'body'?");
    const TempDir folder;
    folder.write("a.csv", "body,question\nfirst,?");
    folder.write("b.json", R"({"context": "second", "question": "?"})");
    const std::vector<Dataset> both = read_datasets({folder.path()}, {}, {{{ColumnRole::passage, {"body"}}}});
    QCOMPARE(both.at(0).passages.at(0).text + both.at(1).passages.at(0).text, "firstsecond");
    VERIFY_CONTAINS(error_of([&] {
                      read_datasets({folder.path()}, {},
                                    {{{ColumnRole::passage, {"body"}}, {ColumnRole::answer, {"x"}}}});
                    }),
                    "no column 'x' for the answer");
  }

  void labelsThatWereLeftAreNamed() {
    const auto warning = [](const std::string& text) { return join(read(text).report.warnings); };
    VERIFY_CONTAINS(warning("context,question,topic,reply\n$P,?,animals,dog"), "'reply' has no role");
    VERIFY_CONTAINS(warning(R"({$R, "out": {"target": ["dog"]}})"), "--column answer=out.target");
    VERIFY_CONTAINS(warning("context,question,answer,marked\n$P,?,yes,dog"), "--column answer=marked");
    QCOMPARE(warning("context,question,topic,answer_id\n$P,?,animals,4"), "");
  }

  void problemsNameTheRowWhereThereIsNoId() {
    QCOMPARE(read("context,question,answer\n$P,One?,cat\n$P,Two?,cow").report.problems.at(0).message,
             "The question at line 3 ('Two?') has the answer 'cow', which is not in its passage.");
    VERIFY_CONTAINS(error_of([] { read(R"({$R, "answers": [[90, 95]]})"); }),
                    "from 90 to 95, which is outside its passage");
  }

  void answerThatASpreadsheetMadeANumberGetsItsCause() {
    for (const std::string number : {"43956", "0.25", "-1200"}) {
      VERIFY_CONTAINS(read("context,question,answer\n$P,One?,cat\n$P,Two?," + number).report.problems.at(0).message,
                      "format the column as text");
    }
  }

  void strayQuotesDoNotJoinRows() {
    const std::string header = "context\tquestion\tanswer\n";
    QCOMPARE(answers(header + "\"Go on, Al.\tWho?\tAl\nNo one.\tWho?\tNo\nBo said no.\"\tWho?\tBo\n"),
             "Al@8 ;No@0 ;Bo@0 ;");
    QCOMPARE(answers(header + "\"Go on, Al.\tWho said no?\"\tAl\n"), "Al@8 ;");
    QCOMPARE(answers(header + "\"a\tb\nAl\"\tWho?\tAl\n"), "Al@4 ;");
  }

  void filesThatNeedNoNewRuleAreNotRevised() {
    for (const char* text : {R"({$R, "id": 1, "answers": {"text": ["cat"], "answer_start": [14]}, "label": 3})",
                             R"({"rows": [{"row": {$R, "title": "T", "answer": "cat", "is_impossible": false}}]})",
                             "question_id,paragraph,query,gold,offset\n1,$P,?,cat,14",
                             "context,question,answers\n$P,?,\"{'text': ['cat'], 'answer_start': [14]}\"",
                             "context,question,answers,start\n$P,?,['cat'],[14]\n$P,!,[],[]"}) {
      QVERIFY2(!read(text).report.revised, text);
    }
    for (const auto& entry : fs::directory_iterator(fixture("inputs"))) {
      if (entry.path().stem() == "expected" || entry.path().stem().has_extension()) continue;
      QVERIFY2(!check_dataset(entry.path()).report.revised, entry.path().c_str());
    }
  }

  void aTableGivesItsOwnRowsBack() {
    const TempDir folder;
    const Path table = folder.write("t.csv", "Notes\n,context,question,x,x\n0, c ,?,007,\n\n1,c,!,\"a,b\",2\n");
    const SourceTable own = read_source_table(table);
    QCOMPARE(own.header, (Names{"", "context", "question", "x", "x"}));
    QCOMPARE(own.rows, (std::vector<Names>{{"0", " c ", "?", "007", ""}, {"1", "c", "!", "a,b", "2"}}));
    const Path rows = folder.write("r.jsonl", R"({"a": 1} {"b": {"c": ["x"]}, "a": null})");
    QCOMPARE(read_source_table(rows).rows, (std::vector<Names>{{"1", ""}, {"", R"({"c": ["x"]})"}}));
    QCOMPARE(preview_source_table(rows, 5).header, (Names{"a", "b", "b.c"}));
  }

  void nothingIsDroppedOrTakenForAnAnswerInSilence() {
    VERIFY_CONTAINS(error_of([] { read(R"({"train": [{$R}], "test": [{$R}]})"); }), "both 'train' and 'test'");
    VERIFY_CONTAINS(error_of([] { read(R"({$R, "answer": "cat", "start_char": "second"})"); }), "second");
    const Dataset range = read(R"({"context": "Paris hosted it in 2015.", "question": "?", "answer": [0, 5]})").dataset;
    QCOMPARE(range.questions.at(0).answers.at(0).text, "Paris");
    VERIFY_CONTAINS(read("context,question,answer,ans_start\nA cat; a cat,?,cat,9\n").report.warnings.at(0),
                    "start=ans_start");
    VERIFY_CONTAINS(
        read("context,question,reply,is_impossible\nA cat,?,cat,false\nA dog,?,,true\n").report.warnings.at(0),
        "answer=reply");
  }
};

OUTSPAN_TEST(MappingTest);
#include "mapping_test.moc"
