#include <QProcess>
#include <QStandardPaths>

#include "core/base/install.h"
#include "core/data/read.h"
#include "core/text/offsets.h"
#include "tests/support/http_server.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string story = "Zoë 🙂 built the mill in 1902.\nIt grinds rye. Her son sold it.";

Json asked(Names arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(),
                   {"ask", "--model", tiny_model(), "--question", "Who built the \"mill\" NEAR*?", "--json"});
  const Outcome outcome = run_outspan(arguments, input);
  if (outcome.status != 0) throw Error(outcome.err);
  return outcome.json();
}

std::string text_at(const std::string& whole, const Json& answer) {
  const Offsets offsets(whole);
  return std::string(
      Span{offsets.byte_of_code_point(answer["start"]), offsets.byte_of_code_point(answer["end"])}.of(whole));
}

std::vector<Json> served(const std::string& input, Names options = {}) {
  options.insert(options.begin(), {"serve", "--model", tiny_model()});
  std::vector<Json> lines;
  for (const QString& line : QString::fromStdString(run_outspan(options, input).out).split('\n', Qt::SkipEmptyParts))
    lines.push_back(Json::parse(line.toStdString()));
  return lines;
}

}  // namespace

class AskTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void askAndServeAnswerAlikeFromAFileOrAPipe() {
    const TempDir folder;
    const Json from_file = asked({folder.write("story.txt", story)})["answers"];
    const Json line{{"id", 7}, {"question", "Who built the \"mill\" NEAR*?"}, {"passage", story}};
    const Json from_server = served(line.dump() + "\n").at(0)["answers"];
    const Json from_pipe = asked({}, story)["answers"];
    QCOMPARE(from_file.size(), 5);
    for (std::size_t i = 0; i < 5; ++i) {
      QCOMPARE(text_at(story, from_file[i]), from_server[i]["text"].get<std::string>());
      QVERIFY(std::abs(from_file[i]["probability"].get<double>() - from_server[i]["probability"].get<double>()) < 1e-6);
      VERIFY_CONTAINS(from_file[i]["sentence"].get<std::string>(), from_file[i]["text"].get<std::string>());
      QVERIFY(from_pipe[i]["start"] == from_file[i]["start"] && from_pipe[i]["file"] == "-");
    }
  }

  void cachedModelAnswersWithoutARequestToTheHub() {
    const TempDir cache;
    const std::string commit(40, 'c');
    fs::create_directories(cache / "models--lab--tiny/refs");
    fs::create_directories(cache / "models--lab--tiny/snapshots");
    write_file(cache / "models--lab--tiny/refs/main", commit);
    fs::copy(tiny_model(), cache / "models--lab--tiny/snapshots" / commit);
    const HttpServer hub([](const HttpRequest&) { return HttpReply{404}; });
    qunsetenv("HF_HUB_OFFLINE");
    qputenv("HF_HUB_CACHE", cache.path().string());
    qputenv("HF_ENDPOINT", hub.url());
    const Outcome run = run_outspan({"ask", "--model", "lab/tiny", "-q", "Who?", "--max-length", "600"}, story);
    QCOMPARE(run.status, 0);
    VERIFY_CONTAINS(run.err, "lab/tiny reads at most 512 tokens");
    QVERIFY(hub.requests().empty());
  }

  void offsetsAreInTheFileWhateverItsLineEnds() {
    const TempDir folder;
    const std::string text = QString::fromStdString("# Title\n\n" + std::string(1500, '-') + "\n\n" + story)
                                 .replace("\n", "\r\n")
                                 .toStdString();
    const Json found = asked({folder.write("notes.md", "\xEF\xBB\xBF" + text), "--answers", "40"});
    QCOMPARE(found["passages"], 2);
    double sum = 0;
    for (const Json& answer : found["answers"]) {
      QCOMPARE(text_at(text, answer), answer["text"].get<std::string>());
      QCOMPARE(answer["line"], 1 + std::ranges::count(text_at(text, {{"start", 0}, {"end", answer["start"]}}), '\n'));
      sum += answer["probability"].get<double>();
    }
    QVERIFY(sum > 0 && sum <= 1);
  }

  void largeCollectionIsRankedFirstAndSaysSo() {
    const TempDir folder;
    for (int i = 0; i < 40; ++i) folder.write(strf("docs/{}.txt", i), strf("Ferry number {} leaves at noon.", i));
    const Path wanted = folder.write("docs/deeper/story.md", "Zoë has mills.");
    folder.write("docs/broken.txt", std::string("\0\xFF\xFE\0", 4));
    const Outcome ranked = run_outspan({"ask", "--model", tiny_model(), "-q", "Whose mill?", folder / "docs"});
    VERIFY_CONTAINS(ranked.err, "Reading the 1 of 41 passages");
    VERIFY_CONTAINS(ranked.err, "broken.txt");
    VERIFY_CONTAINS(ranked.out, wanted.string() + ":1");
    QCOMPARE(asked({folder / "docs", "--all"})["passages_read"], 41);
    QCOMPARE(run_outspan({"ask", "--model", tiny_model(), "-q", "Who?", folder.write("empty.txt", " \n")}).status, 2);
  }

  void badLineGetsAnErrorAndTheNextAnAnswer() {
    const Json good{{"id", "last"}, {"question", "Who?"}, {"passage", story}};
    const std::vector<Json> lines =
        served("{oops\n[1]\n" + Json{{"id", 3}, {"question", "Who?"}}.dump() + "\n\"\xFF\"\n" + good.dump() + "\r\n");
    QCOMPARE(lines.size(), 5);
    for (std::size_t i = 0; i < 4; ++i)
      QVERIFY(lines[i].contains("error") && lines[i]["id"] == (i == 2 ? Json(3) : Json()));
    QVERIFY(lines[4]["id"] == "last" && !lines[4]["answers"].empty());
  }

  void documentedPythonClientWorks() {
    if (QStandardPaths::findExecutable("python3").isEmpty()) QSKIP("There is no Python here.");
    QString client =
        QString::fromStdString(read_file(fixture("../../docs/ask.md"))).section("```python\n", 1).section("```", 0, 0);
    QVERIFY(client.count('\n') <= 10);
    client.replace("\"outspan\"", QString::fromStdString(Json(outspan_program()).dump()))
        .replace("\"models/tuned\"", QString::fromStdString(Json(tiny_model()).dump()));
    QProcess python;
    python.start("python3", {"-c", client});
    QVERIFY(python.waitForFinished(120000));
    QVERIFY2(python.exitCode() == 0, python.readAllStandardError());
    QVERIFY(!python.readAllStandardOutput().trimmed().isEmpty());
  }

  void calibrationMakesEveryCommandAbstain() {
    const TempDir folder;
    const Names predict{"predict", "--model", tiny_model(), tiny_questions()};
    const auto with = [](Names command, const Names& more) {
      command.insert(command.end(), more.begin(), more.end());
      return run_outspan(command);
    };
    QCOMPARE(with(predict, {"--candidates-file", folder / "best.json", "-o", folder / "plain.json"}).status, 0);
    const Names calibrate{"calibrate", tiny_questions(), "--json", "--predictions"};
    VERIFY_CONTAINS(with(calibrate, {folder / "plain.json"}).err, "has no probabilities");
    const Outcome fitted = with(calibrate, {folder / "best.json", "--accuracy", "100", "-o", folder / "fit.json"});
    VERIFY_CONTAINS(fitted.err, "fitted on the questions reported");
    QVERIFY(fitted.json()["threshold"].is_null() && fitted.json()["coverage"] == 0);
    QCOMPARE(with(calibrate, {folder / "best.json", "--accuracy", "0"}).json()["coverage"], 100);
    Json fewer = read_json(folder / "best.json");
    fewer["predictions"].erase(5);
    const Outcome partial = with(calibrate, {folder.write("fewer.json", fewer.dump())});
    QVERIFY(partial.json()["questions"] == 5 && partial.json()["left_out"] == 1);
    VERIFY_CONTAINS(partial.err, "1 of the 6 questions");

    QCOMPARE(with(predict, {"--calibration", folder / "fit.json", "-o", folder / "wary.json"}).status, 0);
    for (const Json& answer : read_json(folder / "wary.json")) QCOMPARE(answer, "");
    QVERIFY(asked({"--min-confidence", "0.99"}, story)["answers"].empty());
    const Json reply =
        served(Json{{"question", "Who?"}, {"passage", story}}.dump(), {"--calibration", folder / "fit.json"}).at(0);
    QVERIFY(reply["abstained"] == true && reply["answers"].empty());
  }

  void explanationHasOneWeightForEachWord() {
    const TempDir folder;
    const std::string text = QString::fromStdString(story).replace("\n", "\r\n").toStdString();
    const Json found = run_outspan({"explain", "--model", tiny_model(), "-q", "Who built the \"mill\" NEAR*?",
                                    folder.write("story.txt", text), "--json"})
                           .json();
    QCOMPARE(found["answer"]["start"], asked({folder / "story.txt"})["answers"][0]["start"]);
    QCOMPARE(found["question"].size(), 5);
    QCOMPARE(found["passage"].size(), 13);
    QCOMPARE(text_at(text, found["passage"][7]), "grinds");
    QVERIFY(found["passage"][7]["weight"] != 0);
  }

  void probeScoresTheFilesThatItWritesAndCachesItsSteps() {
    const TempDir folder;
    const Path data = resource("sample/oodomain_val/plots.json");
    const Names probe{"probe",           "--model",     tiny_model(),         data,    "--seed", "3", "-o",
                      folder / "edited", "--workspace", folder / "workspace", "--json"};
    const Json tests = run_outspan(probe).json()["tests"];
    QCOMPARE(tests.size(), 7);
    QCOMPARE(tests["lower-case"]["changed"], 0);  // the model is uncased
    QVERIFY(tests["remove-sentence"]["changed"] > 0);
    const Path typos = folder / "edited/typos.json";
    run_outspan({"predict", "--model", tiny_model(), typos, "-o", folder / "answers.json"});
    const Json scored = run_outspan({"score", typos, "--predictions", folder / "answers.json", "--json"}).json();
    QCOMPARE(scored["questions"], tests["typos"]["questions"]);
    QVERIFY(std::abs(scored["f1"].get<double>() - tests["typos"]["f1_after"].get<double>()) < 1e-3);
    const Outcome again = run_outspan(probe);
    QVERIFY(again.json()["tests"] == tests && again.err.find("Answering") == std::string::npos);
    const Json own =
        run_outspan({"probe", "--model", tiny_model(), data, "--rule", "the", "a", "--rule", "qqq", "x", "--json"})
            .json()["tests"];
    QVERIFY(own.size() == 2 && own["rule-1"]["questions"] > 0 && own["rule-2"]["questions"] == 0);
  }

  void slicesAndSuspectsReadAnyPredictions() {
    const TempDir folder;
    Json answers;
    for (const Question& question : read_dataset(tiny_questions()).questions) answers[question.id] = "zebra";
    const std::string file = folder.write("a.json", answers.dump());
    const Json suspects =
        run_outspan({"suspects", tiny_questions(), "--predictions", file, file, "--json", "--table", folder / "t.csv"})
            .json();
    QCOMPARE(suspects["suspects"].size(), suspects["questions"].get<std::size_t>());
    VERIFY_CONTAINS(read_file(folder / "t.csv"), "2 of 2");
    QVERIFY(run_outspan({"slices", tiny_questions(), "--predictions", file, file, "--json"}).json()["slices"].empty());
  }
};

OUTSPAN_TEST(AskTest);
#include "ask_test.moc"
