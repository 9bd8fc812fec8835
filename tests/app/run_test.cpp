#include "core/store/runs/curves.h"
#include "core/store/runs/disk.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "core/store/runs/worker.h"
#include "tests/support/hardships.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr int patience = 120'000;

Names run_words(const TempDir& folder, const Json& experiment, const Path& workspace = "workspace") {
  return {"run", folder.write("study.json", experiment.dump()), "--workspace", folder / workspace};
}

Json results_in(const Path& workspace) {
  return run_outspan({"results", "--workspace", workspace, "--json"}).json();
}

std::shared_ptr<const Snapshot> snapshot_of(const Path& workspace) {
  return Monitor(Workspace::create(workspace)).refresh();
}

Path trained_folder(const Path& workspace) {
  return workspace / "steps" / snapshot_of(workspace)->runs.at(0).plan->trials.at(0).log;
}

bool has_begun_training(const Path& folder) {
  const Workspace workspace = Workspace::create(folder);
  const auto snapshot = Monitor(workspace).refresh();
  return !snapshot->runs.empty() && !updates_of(workspace, snapshot->runs[0].plan->trials.at(0).log).empty();
}

// Finishes no step: it holds its first until `go_on` is true, and is then interrupted.
class IdleEngine : public Engine {
 public:
  explicit IdleEngine(std::function<bool()> go_on) : go_on_(std::move(go_on)) {}
  std::string device() override { return "idle"; }
  TrainOutcome train(const TrainJob&, const Reporter&) override { idle(); }
  Predictions predict(const std::string&, const Dataset&, const PredictSettings&, const Reporter&) override { idle(); }
  Explanation explain(const std::string&, const Query&, const ExplainTarget&, const Reporter&) override { return {}; }
  void average(const Names&, const Path&, const Reporter&) override { idle(); }
  Dataset augment(const Dataset&, const AugmentSettings&, const Reporter&) override { idle(); }

 private:
  [[noreturn]] void idle() const {
    if (QTest::qWaitFor(go_on_, patience)) throw Interrupted();
    throw Error("Nothing else was done meanwhile.");
  }
  std::function<bool()> go_on_;
};

}  // namespace

class RunTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void runPrintsResultsAndASecondRunRepeatsNothing() {
    const TempDir folder;
    const Outcome first = run_outspan(run_words(folder, tiny_study(4)));
    QVERIFY2(first.status == 0, first.err.c_str());
    VERIFY_CONTAINS(first.out, "Results on val.");
    const std::string log = read_file(event_log(trained_folder(folder / "workspace")));
    QCOMPARE(run_outspan(run_words(folder, tiny_study(4))).out, first.out);
    QCOMPARE(read_file(event_log(trained_folder(folder / "workspace"))), log);

    const Json results = results_in(folder / "workspace");
    QCOMPARE(results.size(), 2);
    QCOMPARE(results[1]["model"], "tuned");
    QCOMPARE(results[1]["dataset"], "questions");
    QCOMPARE(results[1]["questions"], 6);
    QCOMPARE(results[1]["run"], 1);
  }

  void differencesStayWithinADecoder() {
    const TempDir folder;
    Json experiment = tiny_study(60);
    experiment["models"].push_back({{"name", "other decoder"}, {"from", "tuned"}, {"decoder", "cs224n"}});
    QCOMPARE(run_outspan(run_words(folder, experiment)).status, 0);
    const Json results = results_in(folder / "workspace");
    const auto against = [&](const std::string& model, const std::string& dataset) {
      return run_outspan({"results", "--workspace", folder / "workspace", "--against", model, "--dataset", dataset});
    };
    const std::string table = against(results[0]["model"], "questions").out;
    VERIFY_CONTAINS(table, strf("{:+.2f} [", results[1]["f1"].get<double>() - results[0]["f1"].get<double>()));
    QVERIFY2(table.find('[', table.find("\nother decoder")) == std::string::npos, table.c_str());
    VERIFY_CONTAINS(against("tunde", "questions").err, "did you mean 'tuned'?");
    VERIFY_CONTAINS(against("tuned", "question").err, "did you mean 'questions'?");
  }

  void exportedModelGivesTheReportedScore() {
    const TempDir folder;
    QCOMPARE(run_outspan(run_words(folder, tiny_study(60))).status, 0);
    const Workspace workspace = Workspace::open(folder / "workspace");
    const Result tuned = Monitor(workspace).refresh()->results.at(1);
    export_model(workspace, tuned, folder / "model");
    VERIFY_CONTAINS(error_of([&] { export_model(workspace, tuned, folder / "model"); }), "is not empty");
    QCOMPARE(run_outspan({"predict", "--model", folder / "model", tiny_questions(), "-o", folder / "a.json"}).status,
             0);
    const Json score = run_outspan({"score", tiny_questions(), "--predictions", folder / "a.json", "--json"}).json();
    QVERIFY(*tuned.score.f1 > 0);
    QVERIFY(std::abs(score["f1"].get<double>() - *tuned.score.f1) < 0.01);
  }

  void optionsReplaceTheFilesDataAndScale() {
    const TempDir folder;
    Json experiment = tiny_study(4);
    experiment["Scale"] = 1;
    Names words = run_words(folder, experiment);
    const Path other = folder.write("x=y/other.json", read_file(tiny_questions()));
    folder.write("x=y/sources.csv", "file,origin\nother.json,tests\n");
    words.insert(words.end(), {"--scale", "0.5", "--data", "val=" + other.parent_path().string()});
    const Outcome outcome = run_outspan(words);
    QCOMPARE(outcome.status, 0);
    VERIFY_CONTAINS(outcome.err, "sources.csv holds no passages or questions, and is passed over");
    const Json result = results_in(folder / "workspace").at(1);
    QCOMPARE(result["dataset"], "other");
    QCOMPARE(result["scale"], 0.5);
  }

  void badInputIsRefusedBeforeAWorkspaceIsMade() {
    const TempDir folder;
    const auto refusal = [&](const Json& experiment, const Names& more) {
      Names words = run_words(folder, experiment);
      words.insert(words.end(), more.begin(), more.end());
      const Outcome outcome = run_outspan(words);
      return outcome.status == 2 && !fs::exists(folder / "workspace") ? outcome.err : "not refused cleanly";
    };
    Json misspelt = tiny_study(4);
    misspelt["modles"] = 1;
    VERIFY_CONTAINS(refusal(misspelt, {}), "study.json: at /modles");
    VERIFY_CONTAINS(refusal(tiny_study(4), {"--data", "vall=x"}), "did you mean 'val'?");
    VERIFY_CONTAINS(refusal(tiny_study(4), {"--device", "abacus"}), "abacus");
    VERIFY_CONTAINS(refusal(tiny_study(4, folder / "absent.json"), {}), "absent.json does not exist");
    QCOMPARE(run_outspan({"results", "--workspace", folder / "workspace"}).status, 2);
  }

  void editedOrRemovedDataLosesNothingAndMeetsNoStaleResult() {
    const TempDir folder;
    const Path data = folder.write("questions.json", read_file(tiny_questions()));
    const Workspace workspace = Workspace::create(folder / "workspace");
    queue_run(workspace, add_run(workspace, {tiny_study(4, data), folder.path()}, {}));
    Json fewer = read_json(data);
    fewer["data"][0]["paragraphs"].erase(0);
    write_json(data, fewer);
    QCOMPARE(run_outspan(run_words(folder, tiny_study(4, data))).status, 0);
    fs::remove(data);
    QCOMPARE(run_outspan({"work", "--workspace", workspace.folder()}).status, 0);
    const Json results = results_in(workspace.folder());
    QCOMPARE(results.size(), 4);
    QCOMPARE(results[1]["questions"], 6);
    QCOMPARE(results[3]["questions"], 5);
  }

  void damagedFilesAreNamedAndRemade() {
    const TempDir folder;
    const Names words = run_words(folder, tiny_study(4));
    QCOMPARE(run_outspan(words).status, 0);
    const Workspace workspace = Workspace::open(folder / "workspace");
    const Result tuned = Monitor(workspace).refresh()->results.at(1);
    const Path answers = tuned.predictions_file(workspace);
    const Path weights = trained_folder(workspace.folder()) / "model.safetensors";
    for (const Path& file : {event_log(answers.parent_path()), answers, tuned.questions_file(workspace), weights}) {
      const std::string whole = read_file(file);
      fs::resize_file(file, 30);
      VERIFY_CONTAINS(run_outspan({"results", "--workspace", workspace.folder()}).err, file.string() + " has 30 of");
      if (file == weights) VERIFY_CONTAINS(error_of([&] { export_model(workspace, tuned, folder / "m"); }), "remake");
      const Outcome again = run_outspan(words);
      QVERIFY2(again.status == 0, again.err.c_str());
      QVERIFY(file.extension() == ".jsonl" || read_file(file) == whole);
      QCOMPARE(results_in(workspace.folder()).at(1)["f1"].get<double>(), *tuned.score.f1);
    }
  }

  void interruptedRunGoesOnInAMovedWorkspace() {
    const TempDir folder;
    const Json experiment = tiny_study(400);
    const auto process = start_outspan(run_words(folder, experiment, "here"));
    QTRY_VERIFY_WITH_TIMEOUT(has_begun_training(folder / "here"), patience);
    ::kill(static_cast<pid_t>(process->processId()), SIGINT);
    QVERIFY(process->waitForFinished(patience));
    QCOMPARE(process->exitCode(), 3);
    QCOMPARE(snapshot_of(folder / "here")->runs.at(0).state, RunState::stopped);

    const Path moved = folder / "Übungen d'été 100%";
    fs::rename(folder / "here", moved);
    QCOMPARE(run_outspan(run_words(folder, experiment, moved)).status, 0);
    QCOMPARE(run_outspan(run_words(folder, experiment, "unbroken")).status, 0);
    QCOMPARE(snapshot_of(moved)->runs.size(), 1);
    QVERIFY(read_file(trained_folder(moved) / "model.safetensors") ==
            read_file(trained_folder(folder / "unbroken") / "model.safetensors"));
    for (const auto& entry : fs::recursive_directory_iterator(moved)) {
      if (entry.is_regular_file())
        QVERIFY2(read_file(entry).find(folder.path().string()) == std::string::npos, entry.path().c_str());
    }
  }

  void dataInsideTheWorkspaceMovesWithIt() {
    const TempDir folder;
    const Path data = folder.write("old/data/questions.json", read_file(tiny_questions()));
    add_run(Workspace::create(folder / "old"), {tiny_study(4, data), folder.path()}, {});
    fs::rename(folder / "old", folder / "new");
    const Json clone = experiment_of(Workspace::open(folder / "new"), 1).document;
    QCOMPARE(clone["data"]["val"].get<std::string>(), (folder / "new/data/questions.json").string());
  }

  void fullDiskFailsClearlyAndTheRunGoesOnAfterwards() {
    const TempDir folder;
    const Names words = run_words(folder, tiny_study(4));
    std::unique_ptr<QProcess> process;
    {
      const FullDisk full(fs::file_size(Path(tiny_model()) / "model.safetensors") / 2);
      process = start_outspan(words);
    }
    QVERIFY(process->waitForFinished(patience));
    QCOMPARE(process->exitCode(), 1);
    VERIFY_CONTAINS(process->readAllStandardError().toStdString(), "free some disk space");
    VERIFY_CONTAINS(snapshot_of(folder / "workspace")->runs.at(0).failure, "free some disk space");
    QCOMPARE(run_outspan(words).status, 0);
    QCOMPARE(results_in(folder / "workspace").size(), 2);
  }

  void severalWorkersDoEachStepOnce() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder / "workspace");
    for (const int steps : {20, 21, 22})
      queue_run(workspace, add_run(workspace, {tiny_study(steps), folder.path()}, {}));
    const std::array workers{start_outspan({"work", "--workspace", workspace.folder()}),
                             start_outspan({"work", "--workspace", workspace.folder()}),
                             start_outspan({"work", "--workspace", workspace.folder(), "--device", "cpu"}),
                             start_outspan(run_words(folder, tiny_study(20)))};
    for (const auto& worker : workers) {
      QVERIFY(worker->waitForFinished(patience));
      QVERIFY2(worker->exitCode() == 0, worker->readAllStandardError());
    }
    QCOMPARE(results_in(workspace.folder()).size(), 6);
    for (const auto& step : fs::directory_iterator(workspace.steps())) {
      const auto ends = [](const Event& event) { return std::holds_alternative<Stopped>(event); };
      QVERIFY(std::ranges::count_if(read_events(step).events, ends) <= 1);
    }
  }

  void failedRunDoesNotHoldUpTheQueue() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder / "workspace");
    queue_run(workspace, add_run(workspace, {tiny_study(4), folder.path()}, {.device = "cuda:99"}));
    queue_run(workspace, add_run(workspace, {tiny_study(5), folder.path()}, {}));
    QCOMPARE(run_outspan({"work", "--workspace", workspace.folder()}).status, 0);
    const auto snapshot = Monitor(workspace).refresh();
    QCOMPARE(snapshot->find(1)->state, RunState::failed);
    VERIFY_CONTAINS(log_tail(workspace, 1, 1000), snapshot->find(1)->failure);
    QCOMPARE(snapshot->find(2)->state, RunState::done);
  }

  void secondDeviceGetsAProcessThatTakesOtherSteps() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder / "workspace");
    const RunId run = add_run(workspace, {tiny_study(4), folder.path()}, {});
    const auto has_result = [&] { return !Monitor(workspace).refresh()->results.empty(); };
    const Engines engines{[](const std::string&) { return Names{"idle", "cpu"}; },
                          [&](const std::string&) { return std::make_unique<IdleEngine>(has_result); }};
    VERIFY_CONTAINS(error_of([&] { carry_out(workspace, run, {}, engines, {}); }), "Interrupted");
    QVERIFY(has_result());
  }
};

OUTSPAN_TEST(RunTest);
#include "run_test.moc"
