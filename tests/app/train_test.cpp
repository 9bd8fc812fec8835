// The train, predict and bench commands, as real processes.

#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/experiment/settings.h"
#include "core/experiment/steps/events.h"
#include "tests/support/hardships.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr int updates = 12;

Names train_command(const Path& folder, const std::string& method = "qa", int steps = updates) {
  Names command{"train",
                "--model",
                tiny_model(),
                "--data",
                tiny_questions(),
                "--select",
                tiny_questions(),
                "-o",
                folder,
                "--method",
                method,
                "--steps",
                std::to_string(steps),
                "--lr",
                "1e-3",
                "--batch-size",
                "2",
                "--inner-steps",
                "2",
                "--checkpoint-every",
                "1",
                "--device",
                "cpu"};
  if (facts_of(named<Method>(method)).has_teachers())
    command.insert(command.end(), {"--teacher", fixture("models/roberta")});
  return command;
}

// The weights, the curves and the predictions.
std::string results_of(const Path& folder) {
  const History history = read_history(folder);
  std::string text = sha256_of_file(folder / "model.safetensors");
  for (const Updated& it : history.updates)
    text += strf(" {}/{}", it.metrics.value("qa_loss").value_or(0), it.metrics.value("mlm_loss").value_or(0));
  for (const Evaluated& it : history.evaluations) {
    text += it.metrics.value("mlm_loss") ? strf(" {}", *it.metrics.value("mlm_loss"))
                                         : sha256_of_file(folder / it.predictions);
  }
  return text;
}

bool is_writing_checkpoint(const Path& folder) {
  std::error_code none;
  return std::ranges::any_of(fs::directory_iterator(folder / "checkpoints", none),
                             [](const fs::directory_entry& entry) { return entry.path().extension() == ".partial"; });
}

// Polls without sleeping, since a tiny model's update takes a millisecond. False if the process ended first.
bool wait_for(QProcess& process, const std::function<bool()>& condition) {
  while (!condition()) {
    if (process.waitForFinished(0) || process.state() == QProcess::NotRunning) return false;
  }
  return true;
}

}  // namespace

class TrainTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void trainedModelAnswersInBothFormats() {
    const TempDir folder;
    const Path model = folder / "modèle un";
    const Outcome trained = run_outspan({"train", "--model", tiny_bert(), "--data", tiny_questions(), "--eval",
                                         tiny_questions(), "-o", model, "--epochs", "80", "--lr", "5e-3"});
    QCOMPARE(trained.status, 0);
    VERIFY_CONTAINS(trained.out, "EM 100.00  F1 100.00  questions");
    const Names predict = {"predict", "--model", model, tiny_questions(), "-o"};
    const auto answers = [&](const char* name, const Names& more) {
      Names arguments = predict;
      arguments.push_back(folder / name);
      arguments.insert(arguments.end(), more.begin(), more.end());
      run_outspan(arguments);
      return read_file(folder / name);
    };
    QCOMPARE(Json::parse(answers("a.json", {"--candidates-file", folder / "all.json"}))["q5"], "Dun Hill");
    VERIFY_CONTAINS(read_file(folder / "all.json"), "Dun Hill");
    VERIFY_CONTAINS(answers("a.csv", {"--decoder", "cs224n"}), "q4,the map");

    const auto fifth = [&](const Names& options) { return Json::parse(answers("b.json", options))["q5"].dump(); };
    QCOMPARE(
        fifth({"--no-answer", "allow", "--no-answer-threshold", "-1000", "--candidates-file", folder / "all.json"}),
        R"("")");
    QCOMPARE(read_json(folder / "all.json")["no_answer"], "allow");
    QCOMPARE(fifth({"--no-answer", "allow", "--no-answer-threshold", "1000"}), R"("Dun Hill")");
    QCOMPARE(fifth({"--no-answer", "never", "--no-answer-threshold", "-1000"}), R"("Dun Hill")");
    QVERIFY(fifth({"--max-answer-tokens", "1"}).find(' ') == std::string::npos);
    const Outcome limited = run_outspan(
        {"predict", "--model", model, tiny_questions(), "-o", folder / "c.json", "--max-answer-tokens", "1"});
    VERIFY_CONTAINS(limited.err, "gold answers of questions have more than 1 tokens");
    VERIFY_CONTAINS(limited.err, "--no-answer auto chose never");
  }

  void badInputIsOneSentenceWithStatusTwo() {
    const TempDir folder;
    const std::string data = folder.write("data.json", read_file(tiny_questions()));
    const std::string out = folder / "out.json";
    const std::vector<std::pair<Names, std::string>> cases = {
        {{"train", "--model", tiny_model(), "--data", folder / "none.json", "-o", folder / "m"}, "does not exist"},
        {{"train", "--model", tiny_model(), "--data", data, "-o", data}, "is a file"},
        {{"predict", "--model", folder.path(), data, "-o", out}, "has no config.json"},
        {{"predict", "--model", tiny_model(), data, "-o", data}, "would replace"},
        {{"predict", "--model", tiny_model(), Path(data).parent_path(), "-o", data}, "would replace"},
        {{"predict", "--model", tiny_model(), data, "-o", out, "--device", "tpu"}, "is not a device"}};
    for (const auto& [arguments, message] : cases) {
      const Outcome outcome = run_outspan(arguments);
      QCOMPARE(outcome.status, 2);
      VERIFY_CONTAINS(outcome.err, message);
    }
  }

  void benchReportsBothSpeeds() {
    const Json speed = run_outspan({"bench", "--model", tiny_model(), tiny_questions(), "--json"}).json();
    QVERIFY(speed["train_tokens_per_s"] > 0 && speed["predict_tokens_per_s"] > 0);
  }

  void terminatedRunSavesACheckpointAndExitsWithThree() {
    const TempDir folder;
    const auto process = start_outspan(train_command(folder.path(), "qa", 1'000'000));
    QVERIFY(wait_for(*process, [&] { return !read_history(folder.path()).updates.empty(); }));
    process->terminate();
    QVERIFY(process->waitForFinished());
    QCOMPARE(process->exitCode(), 3);
    QVERIFY(fs::exists(folder / strf("checkpoints/{}.sha256", read_history(folder.path()).updates.size())));
  }

  void fullDiskIsExplainedAndLosesNothing() {
    const TempDir folder;
    QCOMPARE(run_outspan(train_command(folder / "roomy")).status, 0);
    Outcome failed;
    {
      const FullDisk full(300'000);  // less than a checkpoint
      failed = run_outspan(train_command(folder / "full"));
    }
    QCOMPARE(failed.status, 1);
    VERIFY_CONTAINS(failed.err, "free some disk space");
    QCOMPARE(run_outspan(train_command(folder / "full")).status, 0);
    QCOMPARE(results_of(folder / "full"), results_of(folder / "roomy"));
  }

  void studentLearnsUnlabelledQuestionsFromTeachersWithOtherTokenizers() {
    const TempDir folder;
    Dataset unlabelled = read_dataset(tiny_questions());
    for (Question& question : unlabelled.questions) {
      question.answers.clear();
      question.unanswerable = false;
    }
    write_squad(folder / "unlabelled.json", unlabelled);
    Names command{"train",
                  "--model",
                  tiny_model(),
                  "--data",
                  folder / "unlabelled.json",
                  "-o",
                  folder / "student",
                  "--method",
                  "distill",
                  "--steps",
                  "30",
                  "--lr",
                  "3e-3",
                  "--dropout",
                  "0"};
    const Outcome untaught = run_outspan(command);
    QCOMPARE(untaught.status, 2);
    VERIFY_CONTAINS(untaught.err, "--teacher");
    command.insert(command.end(), {"--teacher", fixture("models/roberta"), tiny_bert()});
    const Outcome taught = run_outspan(command);
    QVERIFY2(taught.status == 0, taught.err.c_str());
    const std::vector<Updated> curve = read_history(folder / "student").updates;
    QCOMPARE(curve.back().metrics.at("gold_loss"), 0);
    QVERIFY(curve.back().metrics.at("teacher_loss") < 0.95 * curve.front().metrics.at("teacher_loss"));
    QVERIFY(run_outspan(command).err.find("Answering") == std::string::npos);
  }

  // OUTSPAN_KILLS=50 makes this the long loop. The methods take turns; every other kill waits for a checkpoint write.
  void killedRunEndsAsAnUnbrokenOne() {
    const TempDir folder;
    const Names methods = names_of(Method{});
    const int wanted = std::max(4, qEnvironmentVariableIntValue("OUTSPAN_KILLS"));
    int kills = 0;
    int in_writes = 0;
    for (int trial = 0; kills < wanted; ++trial) {
      QVERIFY2(trial < 10 * wanted, "The runs keep ending before they can be killed.");
      const std::string& method = methods[3 * trial % methods.size()];
      if (!fs::exists(folder / method)) QCOMPARE(run_outspan(train_command(folder / method, method)).status, 0);
      const Path killed = folder / std::to_string(trial);
      const std::size_t events = 1 + Random(1, "kill", trial).below(updates + 4);
      const auto process = start_outspan(train_command(killed, method));
      wait_for(*process, [&] {
        return read_events(killed).events.size() >= events && (trial % 2 == 0 || is_writing_checkpoint(killed));
      });
      process->kill();
      process->waitForFinished();
      kills += process->exitStatus() == QProcess::CrashExit;
      in_writes += is_writing_checkpoint(killed);
      QCOMPARE(run_outspan(train_command(killed, method)).status, 0);
      QCOMPARE(results_of(killed), results_of(folder / method));
    }
    qInfo("%d kills, %d of them while a checkpoint was being written", kills, in_writes);
  }
};

OUTSPAN_TEST(TrainTest);
#include "train_test.moc"
