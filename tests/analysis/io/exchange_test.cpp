#include "core/analysis/io/export.h"
#include "core/analysis/io/prediction_file.h"
#include "core/base/json.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class ExchangeTest : public QObject {
  Q_OBJECT

  const TempDir folder;

  // Each set as "name: id=answer|id=answer", or the error.
  std::string read(const std::string& name, std::string_view bytes, const std::string& column = "") const try {
    std::string text;
    for (const AnswerSet& set : read_answer_sets(folder.write(name, bytes).string() + column)) {
      text += set.name + ":";
      for (const auto& [id, prediction] : set.by_id) text += strf(" {}={}|", id, prediction.candidates.front().text);
    }
    return text;
  } catch (const InputError& error) {
    return error.what();
  }

 private Q_SLOTS:
  void predictionsFileKeepsEverythingAndCountsCodePoints() {
    const Dataset dataset = mills_and_films().front();
    const std::string& passage = dataset.passages[0].text;
    const std::string awkward = "\"},{\"text\":\n],\"votes\":";
    const Predictions predictions = {
        {.candidates = {{"1902", span_in(passage, "1902"), 0.7F}, {"", std::nullopt, 1e-20F}},
         .gold_out_of_reach = true},
        {},
        {.candidates = {{awkward}}, .votes = {{"a", awkward}, {"b", ""}}, .ambiguous = true},
        {{{"São Paulo", span_in(passage, "São Paulo"), 1.0F}}}};
    const Path file = folder / "p.json";
    save_predictions(file, dataset, predictions);
    QCOMPARE(read_json(file)["predictions"][0]["candidates"][0]["start"].get<int>(), 24);
    QCOMPARE(load_predictions(file, dataset), predictions);
    const Predictions best = load_best_predictions(file, dataset);
    for (std::size_t i = 0; i < predictions.size(); ++i) {
      Prediction expected = predictions[i];
      QCOMPARE(load_prediction(file, dataset, i), expected);
      expected.votes.clear();
      if (!expected.missing()) expected.candidates.resize(1);
      QCOMPARE(best[i], expected);
    }

    VERIFY_CONTAINS(error_of([&] { load_predictions(file, mills_and_films().back()); }), "answers other questions");
    const std::string whole = read_file(file);
    for (std::size_t size = 0; size + 2 < whole.size(); size += 7) {
      std::ofstream(file) << whole.substr(0, size);
      VERIFY_CONTAINS(error_of([&] { load_predictions(file, dataset); }), "is damaged");
    }
    const std::size_t offset = whole.find(R"("start":)") + 8;
    folder.write("p.json", std::string(whole).insert(offset, "109223372036854775807"));
    VERIFY_CONTAINS(error_of([&] { load_predictions(file, dataset); }), "is damaged");
    folder.write("p.json", R"({"format":"outspan-predictions","version":2,)");
    VERIFY_CONTAINS(error_of([&] { load_predictions(file, dataset); }), "newer Outspan");
  }

  void everyFormOfAFileGivesTheSameAnswers() {
    const std::string expected = "m: 1=NA| 2=007| 3=|";
    QCOMPARE(read("m.csv", "Id,Predicted\n1,NA\n2,007\n3,\n"), expected);
    QCOMPARE(read("m.csv", "\xEF\xBB\xBFMy run\r\n\r\n ID ; prediction \r\n 1 ;NA\r\n;\r\n2;007\r\n3;\r\n1;NA\r\n"),
             expected);
    QCOMPARE(read("m.csv", "Id, Predicted\n1, NA\n2, 007\n3, \n"), expected);
    QCOMPARE(read("m.tsv", "answer\tid\nNA\t1\n007\t2\n\t3\n"), expected);
    QCOMPARE(read("m.json", "\xEF\xBB\xBF{\"1\": \"NA\", \"2\": \"007\", \"3\": \"\", \"4\": null}"), expected);
    QCOMPARE(
        read(
            "m.json",
            R"([{"id": 1, "prediction_text": "NA"}, {"prediction_text": "007", "id": "2"}, {"id": 3, "prediction_text": ""}])"),
        expected);
    QCOMPARE(read("m.json", R"({"1": 1.50, "2": 1902})"), "m: 1=1.50| 2=1902|");
    const Path nbest = folder.write("n.json", R"({"q": [{"start_logit": 1.5, "text": "rye", "probability": 0.75},
                                                        {"text": "spelt", "offsets": [1, 2], "probability": 0.25}]})");
    QCOMPARE(read_answer_set(nbest).by_id.at("q"), (Prediction{{{"rye", {}, 0.75F}, {"spelt", {}, 0.25F}}}));
  }

  void wideFileGivesAModelForEachColumn() {
    const std::string wide = ",id,question,context,answer,base,run #2\n0,q,Who?,\"Ada,\nBen\",Ada,Ben,Ada\n";
    QCOMPARE(read("w#1.csv", wide), "base: q=Ben|run #2: q=Ada|");
    QCOMPARE(read("w#1.csv", wide, "#run #2"), "run #2: q=Ada|");
    VERIFY_CONTAINS(read("w#1.csv", wide, "#bse"), "did you mean 'base'?");
    VERIFY_CONTAINS(error_of([&] { read_answer_set(folder / "w#1.csv"); }), "several models (base and run #2)");
  }

  void badFilesNameTheCause() {
    VERIFY_CONTAINS(read("m.csv", "Id,Predicted\n1,a\n1,b\n"), "m.csv, line 3: the id '1' has two different answers");
    VERIFY_CONTAINS(read("m.json", R"({"1": "a", "1": "b"})"), "two different answers for the id '1'");
    VERIFY_CONTAINS(read("m.csv", "Id,Predicted\n,a\n"), "line 2: the id is empty");
    VERIFY_CONTAINS(read("m.csv", "Id,Predicted\n1,S\xE3o\n"), "UTF-8");
    VERIFY_CONTAINS(read("m.csv", "id,a,a\n1,x,y\n"), "two columns named 'a'");
    VERIFY_CONTAINS(read("m.json", "{\n\"1\": \"a\",\n"), "cut short at line 3");
    VERIFY_CONTAINS(read("m.json", R"({"data": [{"title": "t", "paragraphs": []}]})"), "an entry without an id");
    VERIFY_CONTAINS(read("m.json", std::string(100000, '[')), "nested more than 64");
    VERIFY_CONTAINS(read("m.json", "// run 3\n{}"), "invalid JSON");
    VERIFY_CONTAINS(read("m.json", " \n"), "is empty");
  }

  void importFindsAnswersAndReportsDoubts() {
    Dataset dataset{"q", {{"", "Art is part of art. In São\r\nPaulo (1902) art sold. Two parts."}}};
    for (const char* gold : {"art sold", "São", "Two", "1902", "Two"}) ask(dataset, "?", gold);
    const AnswerSet set{"m",
                        {{"q0", {{{"art"}}}},
                         {"q1", {{{"são paulo ( 1902 )"}}}},
                         {"q2", {{{"part"}}}},
                         {"q3", {{{"3-Mar"}}}},
                         {"x", {{{"y"}}}}}};
    const auto [predictions, report] = place_answers(set, {&dataset, 1});
    const std::string& passage = dataset.passages[0].text;
    QCOMPARE(predictions[0][0].candidates[0].span->begin, span_in(passage, "art sold").begin);
    QCOMPARE(predictions[0][1].candidates[0].span->of(passage), "São\r\nPaulo (1902)");
    QCOMPARE(report.ambiguous, Names{"q0"});
    QCOMPARE(report.not_in_passage, Names{"q3"});
    QCOMPARE(report.missing, Names{"q4"});
    QCOMPARE(report.unknown, Names{"x"});
    QCOMPARE(report.warnings().front(), "1 question has no prediction (q4).");
  }

  void submissionIsExactAndSortedWhileSpreadsheetsAreGuarded() {
    const Comparison comparison = three_models();
    write_submission(folder / "s.csv", comparison, 2);
    QCOMPARE(read_file(folder / "s.csv"),
             "Id,Predicted\nmills0,zoë\nmills1,1902\nmills2,=1+1\nmills3,São Paulo\nshort films0,Ben\n");
    const Excerpt excerpt{.rows = {2}, .models = {2}, .columns = {.scores = true}};
    QCOMPARE(to_csv(excerpt_table(comparison, excerpt)),
             "\xEF\xBB\xBFQuestion,Snippet,Answer,tuned (seed 2),tuned (seed 2) F1,tuned (seed 2) result\n"
             "What does it grind?,It grinds rye and spelt for São Paulo.,rye and spelt,'=1+1,0.0,Not in passage\n");
    VERIFY_CONTAINS(error_of([&] { write_submission(folder / "s.txt", comparison, 0); }), ".json or .csv");
  }

  void usersTextStaysTextInEveryTable() {
    const TextTable table{
        {{"@name"}, {"Gain", true}}, {{"[a]|<i>*b*\n50% & $x_1$ \\end{z} --", "-1.5"}, {" -2", "+3"}}, "A #1"};
    VERIFY_CONTAINS(to_csv(table), "'@name,Gain\n");
    VERIFY_CONTAINS(to_csv(table), ",-1.5\n' -2,+3\n");
    VERIFY_CONTAINS(to_markdown(table), R"(| \[a\]\|\<i\>\*b\*<br>50% \& \$x\_1\$ \\end{z} -- | -1.5 |)");
    VERIFY_CONTAINS(
        to_latex(table),
        R"({[}a{]}\textbar{}\textless{}i\textgreater{}{*}b{*} 50\% \& \$x\_1\$ \textbackslash{}end\{z\} -{}- & -1.5 \\)");
    VERIFY_CONTAINS(to_latex(table), R"(\caption{A \#1})");
  }

  void htmlMarksOverlappingSpansAndEscapesThePassage() {
    const std::string html = excerpt_html(three_models(), {.rows = {1, 4}, .models = {0, 1}, .title = "<script>"});
    VERIFY_CONTAINS(
        html,
        R"(mill <span class="lane m0">in </span><span class="lane m1"><span class="lane m0"><span class="gold first last">1902</span></span></span>. It)");
    VERIFY_CONTAINS(html, R"(meets &#60;b&#62;<span class="gold first last">Ben</span>&#60;/b&#62; at)");
    for (const char* outside : {"<script", "http", "src=", "<b>"}) QVERIFY(html.find(outside) == std::string::npos);
  }
};

OUTSPAN_TEST(ExchangeTest);
#include "exchange_test.moc"
