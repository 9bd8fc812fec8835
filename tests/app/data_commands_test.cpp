#include "core/data/read.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// Each question's answers in a SQuAD file, as [text, answer_start] pairs.
Json answers_by_id(const Path& file) {
  Json all = Json::object();
  const Json squad = read_json(file);
  for (const Json& article : squad["data"]) {
    for (const Json& paragraph : article["paragraphs"]) {
      for (const Json& question : paragraph["qas"]) {
        Json& pairs = all[question["id"].get<std::string>()] = Json::array();
        for (const Json& answer : question["answers"])
          pairs.push_back(Json::array({answer["text"], answer["answer_start"]}));
      }
    }
  }
  return all;
}

}  // namespace

class DataCommandsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void awkwardInputsGiveTheExpectedResults_data() {
    QTest::addColumn<QString>("name");
    const Json all = read_json(fixture("inputs/expected.json"));
    for (const auto& [name, expected] : all.items()) QTest::newRow(name.c_str()) << QString::fromStdString(name);
  }

  void awkwardInputsGiveTheExpectedResults() {
    QFETCH(QString, name);
    const Path file = fixture("inputs") / name.toStdString();
    const Json expected = read_json(fixture("inputs/expected.json")).at(name.toStdString());
    const Outcome check = run_outspan({"data", "check", file, "--json"});
    QCOMPARE(check.status, 0);
    for (const auto& [key, count] : expected["check"].items()) QCOMPARE(check.json().at(key).dump(), count.dump());
    if (expected.contains("warning_names")) VERIFY_CONTAINS(check.err, expected["warning_names"].get<std::string>());
    if (expected.contains("answers")) {
      const TempDir folder;
      QCOMPARE(run_outspan({"data", "convert", file, "-o", folder / "out.json"}).status, 0);
      QCOMPARE(answers_by_id(folder / "out.json").dump(), expected["answers"].dump());
    }
    if (expected.contains("score")) {
      const Path predictions = fixture("inputs") / expected["predictions"].get<std::string>();
      const Json scores = run_outspan({"score", file, "--predictions", predictions, "--json"}).json();
      for (const auto& [key, score] : expected["score"].items())
        QCOMPARE(scores.at(key).get<double>(), score.get<double>());
    }
  }

  void badDataExitsWithStatusTwoAndWritesNothing() {
    const TempDir folder;
    const Outcome outcome = run_outspan({"data", "convert", folder.write("bad.json", "{"), "-o", folder / "out.json"});
    QCOMPARE(outcome.status, 2);
    VERIFY_CONTAINS(outcome.err, "bad.json has JSON that is cut short");
    QVERIFY(!fs::exists(folder / "out.json"));
  }

  void tokenizeCountsCodePoints() {
    const std::vector<std::string> command = {"tokenize", "--model", fixture("wordpiece/uncased")};
    const Outcome outcome = run_outspan(command, "\"\\ud83d\\udeb2 [MASK]\"\r\n\"\"\n");
    QCOMPARE(outcome.out, "{\"ids\":[1,4],\"offsets\":[[0,1],[2,8]]}\n{\"ids\":[],\"offsets\":[]}\n");
    VERIFY_CONTAINS(run_outspan(command, "\"a\"\nbare words\n").err, "Line 2 of the input is not a JSON string");
  }

  void augmentWritesOnlyNewExamples() {
    const TempDir folder;
    const Path source = folder.write("set.csv", "id,context,question,answer\nq,They bought 7 cars.,How many?,7\n");
    QCOMPARE(
        run_outspan({"augment", source, "--method", "synonyms", "--copies", "3", "-o", folder / "new.json"}).status, 0);
    const auto [copies, report] = check_dataset(folder / "new.json");
    QCOMPARE(copies.questions.size(), 3);
    QCOMPARE(std::ranges::count(copies.questions, "q", &Question::source_id), 3);
    QVERIFY(report.problems.empty());
  }

  void outputNeverReplacesAnInput() {
    const TempDir folder;
    const std::string row = R"({"id": "q", "context": "Red cars.", "question": "Which?", "answer": "Red"})";
    const std::string first = folder.write("val/a.json", row);
    const std::string table = folder.write("val/b.csv", "id,context,question,m\nr,Blue.,Which?,Blue\n");
    const std::string answers = folder.write("answers.json", R"({"q": "Red"})");
    const std::string val = folder / "val";
    const std::uintmax_t size = folder_size(folder.path());
    const std::pair<Names, const char*> cases[] = {{{"augment", first, "-o", first}, "would replace"},
                                                   {{"augment", val, "-o", first}, "would replace"},
                                                   {{"data", "convert", val, "-o", first}, "would replace"},
                                                   {{"data", "convert", table, "-o", table}, "end its name in .json"},
                                                   {{"vote", answers, table + "#m", "-o", table}, "would replace"},
                                                   {{"vote", answers, "--data", val, "-o", first}, "would replace"}};
    for (const auto& [words, message] : cases) {
      const Outcome outcome = run_outspan(words);
      QCOMPARE(outcome.status, 2);
      VERIFY_CONTAINS(outcome.err, message);
      QCOMPARE(folder_size(folder.path()), size);
    }
    QCOMPARE(run_outspan({"data", "convert", first, "-o", first}).status, 0);
    QCOMPARE(answers_by_id(first).dump(), R"({"q":[["Red",0]]})");
  }

  void splitWritesTwoFilesAndSparesItsInput() {
    const TempDir folder;
    std::string rows = "context,question,answer\n";
    for (int i = 0; i < 40; ++i) rows += strf("Room {} is red.,What colour is it ({})?,red\n", i / 2, i);
    const Path data = folder.write("rooms.csv", rows);
    const Path a = folder / "a.json";
    const Path b = folder / "b.json";
    const Outcome split = run_outspan({"data", "split", "-o", a, b, data, "--share", "0.25", "--seed", "3"});
    QVERIFY2(split.status == 0, split.err.c_str());
    VERIFY_CONTAINS(split.err, "10 held-out questions are too few to tell");
    QCOMPARE(read_dataset(a).passages.size(), 15);
    QCOMPARE(read_dataset(b).questions.size(), 10);

    QCOMPARE(run_outspan({"data", "split", data, "-o", a, a}).status, 2);
    QCOMPARE(run_outspan({"data", "split", a, "-o", a, b}).status, 2);
    QCOMPARE(run_outspan({"data", "split", data, "-o", a}).status, 2);
    QCOMPARE(run_outspan({"data", "split", data, "--share", "25", "-o", a, b}).status, 2);
    QCOMPARE(read_dataset(a).questions.size(), 30);
  }
};

OUTSPAN_TEST(DataCommandsTest);
#include "data_commands_test.moc"
