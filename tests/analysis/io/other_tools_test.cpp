#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class OtherToolsTest : public QObject {
  Q_OBJECT

  const TempDir folder;

  // Each set as "name: id=best(probability),second id=…", or the error.
  static std::string read(const std::string& file) try {
    std::string text;
    for (const AnswerSet& set : read_answer_sets(file)) {
      text += set.name + ":";
      for (const auto& [id, prediction] : set.by_id) {
        text += strf(" {}=", id);
        for (const Candidate& candidate : prediction.candidates) {
          text += candidate.text + (candidate.probability ? strf("({})", *candidate.probability) : "") + ",";
        }
      }
    }
    return text;
  } catch (const InputError& error) {
    return error.what();
  }

  std::string read(const std::string& name, std::string_view bytes) const { return read(folder.write(name, bytes)); }

 private Q_SLOTS:
  void confidenceIsTheAnswersProbabilityAndNeverAModel() {
    const std::string expected = "m: 1=rye(0.9), 2=1902(0.25),";
    for (const char* table : {
             "id,answer,confidence\n1,rye,0.9\n2,1902,0.25\n",
             "id,answer,confidence,checked by\n1,rye,0.9,Ada\n2,1902,0.25,Ben\n",
             "id,document,answer,confidence\n1,mill,rye,0.9\n2,town,1902,0.25\n",
             "id;answer;Confidence\n1;rye;0,9\n2;1902;0,25\n",
             "id,Predicted,probability\n1,rye,90%\n2,1902,25 %\n",
             ",id,question,context,score,start,end,answer\n0,1,What?,rye,0.9,0,3,rye\n1,2,When?,1902,2.5e-1,0,4,1902\n",
             "id,answer,prediction,f1,score\n1,spelt,rye,0.0,0.9\n2,1902,1902,1.0,0.25\n",
             "id,model,answer,score,seconds\n1,bert,rye,0.9,1.25\n2,bert,1902,0.25,0.75\n",
         }) {
      QCOMPARE(read("m.csv", table), expected);
    }
    QCOMPARE(read("w.csv", "id,answer,a,a_confidence,b,score_b\n1,rye,rye,0.5,oats,0.75\n"),
             "a: 1=rye(0.5),b: 1=oats(0.75),");
    QCOMPARE(read("w.csv", "id,a,a_confidence\n1,rye,0.5\n2,Ben,N/A\n"), "a: 1=rye(0.5), 2=Ben,");
    QCOMPARE(read("m.csv", "id,answer,tokens,ok\n1,rye,12,True\n2,1902,40,False\n3,Ben,7,True\n"),
             "m: 1=rye, 2=1902, 3=Ben,");
  }

  void neitherGoldAnswerNorConfidenceIsTakenForThePrediction() {
    QCOMPARE(read("m.json", R"({"1": [0.5, "rye"]})"), "m: 1=rye(0.5),");
    QCOMPARE(read("m.jsonl", R"({"id": "1", "question": "?", "answer": "spelt", "model_output": "rye"})"), "m: 1=rye,");
  }

  void numbersThatAreAnswersStayAnswers() {
    QCOMPARE(read("m.csv", "id,answer\n1,0.5\n2,0.25\n"), "m: 1=0.5, 2=0.25,");
    QCOMPARE(read("m.json", R"({"1": "0.5", "2": "0.25"})"), "m: 1=0.5, 2=0.25,");
    QCOMPARE(read("w.csv", "id,a,b\n1,1902,1902\n2,7,8\n3,40,41\n"), "a: 1=1902, 2=7, 3=40,b: 1=1902, 2=8, 3=41,");
  }

  void everyJsonLayoutKeepsCandidatesAndProbabilities() {
    const std::string expected = "m: 1=rye(0.75),oats(0.25), 2=Ben(0.5),";
    for (const char* json : {
             R"({"1": [{"text": "rye", "probability": 0.75}, {"text": "oats", "probability": 0.25}],
                 "2": {"answer": "Ben", "score": 0.5}})",
             R"({"1": [["rye", 0.75], ["oats", 0.25]], "2": ["Ben", 0.5]})",
             R"({"id": 1, "score": 0.75, "start": 0, "end": 3, "answer": "rye"}
                {"id": 1, "score": 0.25, "answer": "oats"}
                {"qid": "2", "score": 0.5, "answer": "Ben"})",
             R"([{"id": "1", "answer": ["rye", "oats"], "probability": [0.75, 0.25]},
                 {"id": "2", "answer": "Ada", "answers": ["Ada"], "prediction": "Ben", "confidence": 0.5}])",
             R"([[{"id": "1", "answer": ["rye", "oats"]}, {"id": "2", "answer": ["Ben"]}],
                 [{"id": "1", "probability": [0.75, 0.25]}, {"id": "2", "probability": [0.5]}]])",
             R"({"task": "qa", "predictions": [
                 {"question_id": "1", "question": "What?",
                  "answers": [{"answer": "rye", "score": 0.75, "context": "rye"}, {"answer": "oats", "score": 0.25}]},
                 {"id": "2", "candidates": [{"text": "Ben", "probability": 0.5}]}]})",
             R"({"id": [1, 1, 2], "best_span_str": ["rye", "oats", "Ben"], "score": [0.75, 0.25, 0.5]})",
             R"({"id": {"0": 1, "1": 2}, "answer": {"0": ["rye", "oats"], "1": "Ben"},
                 "score": {"0": [0.75, 0.25], "1": 0.5}})",
             R"({"columns": ["id", "answer", "score"], "index": [0, 1, 2],
                 "data": [[1, "rye", 0.75], [1, "oats", 0.25], [2, "Ben", 0.5]]})",
         }) {
      QCOMPARE(read("m.json", json), expected);
    }
    QCOMPARE(read("m.csv", "id,rank,answer,score\n1,1,rye,0.75\n1,2,oats,0.25\n2,1,Ben,0.5\n"), expected);
  }

  void logitsAreNotTakenForProbabilities() {
    const std::string logits = R"({"1": {"answer": "rye", "score": 7.5}, "2": {"answer": "Ben", "score": 0.5}})";
    QCOMPARE(read("m.json", logits), "m: 1=rye, 2=Ben,");
    const ImportReport report = place_answers(read_answer_set(folder / "m.json"), {}).report;
    VERIFY_CONTAINS(report.warnings().back(), "not kept as probabilities");
  }

  void filesWithoutAnswersAreRefused() {
    VERIFY_CONTAINS(read("odds.json", R"({"1": -9.41, "2": 3.2})"), "odds.json holds scores");
    VERIFY_CONTAINS(read("odds.json", R"({"1": 0, "2": 1, "3": 1e-05})"), "odds.json holds scores");
    VERIFY_CONTAINS(read("eval.json", R"({"exact_match": 80.5, "f1": 88.1})"), "without an id");
    VERIFY_CONTAINS(read("odds.csv", "id,odds\n1,-9.41\n2,3.2\n"), "no column of predictions");
    VERIFY_CONTAINS(read("m.json", R"([{"id": "1", "probability": [0.75]}])"), "without an answer");
    VERIFY_CONTAINS(read("m.json", R"([{"score": 0.9, "start": 0, "end": 3, "answer": "rye"}])"), "without an id");
    VERIFY_CONTAINS(read("m.json", R"(["rye", "Ben"])"), "without an id");
    VERIFY_CONTAINS(read("m.json", R"([{"id": "1", "answers": {"text": ["rye"], "answer_start": [0]}}])"), "gold");
    VERIFY_CONTAINS(read("m.csv", "id,question,context,answer\n1,What?,rye,rye\n"), "no column of predictions");
    VERIFY_CONTAINS(read("m.csv", "id,answer,score\n1,rye,0.9\n2,Ben,0.9\n1,oats,0.5\n"), "two different answers");
  }

  void placeholderMeansNoAnswerUnlessThePassageHoldsIt() {
    QCOMPARE(read("m.json", R"({"1": [{"text": "empty", "start_logit": 0.0, "probability": 0.25},
                                      {"text": "", "start_logit": 0.6, "probability": 0.75}],
                                "2": [{"text": "empty", "start_logit": 0, "probability": 1}],
                                "3": [{"text": "empty", "start_logit": 4.5, "probability": 1}]})"),
             "m: 1=(0.75), 2=(1), 3=empty(1),");
    Dataset dataset{"q", {{"", "The jar is full."}}};
    ask(dataset, "?", "full");
    dataset.passages.push_back({"", "The jar is empty."});
    ask(dataset, "?", "jar");
    const auto [predictions, report] =
        place_answers({"m", {{"q0", {{{"empty"}}}}, {"q1", {{{"empty"}}}}}}, {&dataset, 1});
    QCOMPARE(predictions[0][0].candidates[0].text, "");
    QCOMPARE(predictions[0][1].candidates[0].text, "empty");
    QCOMPARE(report.placeholders, Names{"q0"});
  }

  void statedOffsetSettlesARepeatedAnswer() {
    Dataset dataset{"q", {{"", "Zoë sows rye. Ben reaps rye."}}};
    for (int i = 0; i < 3; ++i) ask(dataset, "?", "rye");
    const Path file = folder.write("m.jsonl", R"({"id": "q0", "answer": "rye", "start": 24}
                                                 {"id": "q1", "answer": " rye", "start": 23}
                                                 {"id": "q2", "answer": "rye", "start": 6})");
    const auto [predictions, report] = place_answers(read_answer_set(file), {&dataset, 1});
    QCOMPARE(predictions[0][0].candidates[0].span, (Span{25, 28}));
    QCOMPARE(predictions[0][1].candidates[0].span, (Span{25, 28}));
    QCOMPARE(report.ambiguous, Names{"q2"});
  }

  void gzippedOrUtf16FileReadsAsThePlainOne() {
    const QByteArray packed =
        QByteArray::fromHex("1f8b0800000000000003f34cd109284a4dc94c2e494de132d429aa4ce502002de2387213000000");
    QCOMPARE(read("m.csv.gz", packed.toStdString()), "m: 1=rye,");
    const std::u16string wide = u"\uFEFFId\tPredicted\r\n1\tZoë\r\n";
    QCOMPARE(read("m.txt", {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}), "m: 1=Zoë,");
  }

  void binaryContainerReadsAsItsText_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("expected");
    const char* const wide = "a: 12345678901=café(0.5), 2=(0.25),b: 12345678901=NA, 2=007,";
    QTest::newRow("Parquet") << "wide.parquet" << wide;
    QTest::newRow("a cover and a title") << "wide.xls" << wide;
    QTest::newRow("a hidden sheet") << "habits.xlsx#answer" << "habits: 12345678901=cat, 2=1986,";
    QTest::newRow("nested") << "nbest.feather" << "nbest: 1=cat(0.75),a cat(0.25), 2=1986(1),";
    QTest::newRow("a column beside nested ones") << "nbest.feather#old" << "old: 1=dog, 2=1902,";
    QTest::newRow("ambiguous") << "two_sheets.xls" << "has ids in the sheets 'Monday' and 'Tuesday'";
    QTest::newRow("a faulty row") << "clash.xls" << "clash.xls, row 3: the id '1' has two different answers";
    QTest::newRow("a dataset") << "old.xls" << "has no column of predictions";
  }

  void binaryContainerReadsAsItsText() {
    QFETCH(const QString, name);
    QFETCH(const QString, expected);
    const std::string found = read(fixture("containers") / name.toStdString());
    if (found.find("was built without") != std::string::npos) QSKIP("This build lacks the library.");
    VERIFY_CONTAINS(found, expected.toStdString());
  }

  void hugeFileIsRefusedByItsSize() {
    const Path file = folder.write("huge.json", "{");
    fs::resize_file(file, 4'400'000'000);
    VERIFY_CONTAINS(error_of([&] { read_answer_set(file); }), "larger than the limit of 4");
  }
};

OUTSPAN_TEST(OtherToolsTest);
#include "other_tools_test.moc"
