#include "core/data/read.h"
#include "core/data/write.h"
#include "core/experiment/plan/plan.h"
#include "core/report/model_card.h"
#include "core/store/runs/monitor.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Outcome run_study(const TempDir& folder, const Json& study) {
  return run_outspan({"run", folder.write("study.json", study.dump()), "--workspace", folder / "w"});
}

Outcome results(const TempDir& folder, const Names& options) {
  Names words{"results", "--workspace", folder / "w"};
  words.insert(words.end(), options.begin(), options.end());
  return run_outspan(words);
}

// The tiny model as it would be before any training for a task.
Path model_without_heads(const TempDir& folder) {
  fs::copy(tiny_model(), folder / "bare");
  std::string weights = read_file(folder / "bare/model.safetensors");
  for (const std::string name : {"\"qa_outputs.", "\"vocab_"}) {
    for (std::size_t at = 0; (at = weights.find(name, at)) != std::string::npos;) weights[++at] = 'x';
  }
  write_file(folder / "bare/model.safetensors", weights);
  return folder / "bare";
}

}  // namespace

class ResultsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void modelFromAnEarlierRunKeepsWhatItWasTrainedOn() {
    const TempDir folder;
    run_study(folder, tiny_study(2));
    Json later = tiny_study(2);
    later["models"].erase(1);
    later["models"][0]["from"] = folder / "w/steps" / load_plan(folder / "w/runs/1/plan.json").trials.at(0).log;
    VERIFY_CONTAINS(run_study(folder, later).out, "Scored on its own training data");
  }

  void scoreOnTrainingDataIsAnnouncedAndStaysMarked() {
    const TempDir folder;
    const Outcome run = run_study(folder, tiny_study(4));
    VERIFY_CONTAINS(run.err, "Time: about");
    VERIFY_CONTAINS(run.err, "val is both trained and evaluated on");
    VERIFY_CONTAINS(run.out, "§ tuned: Scored on its own training data: it was trained on 6 of the 6 questions");
    const Json entries = results(folder, {"--json"}).json();
    QCOMPARE(entries[0]["warnings"], Json::array());
    VERIFY_CONTAINS(entries[1]["warnings"].at(0).get<std::string>(), "training data");
    VERIFY_CONTAINS(results(folder, {"--against", "baseline"}).out, "¶ baseline and tuned were trained on different");
  }

  void newRandomHeadsStayWithTheResult() {
    const TempDir folder;
    Json study = tiny_study(2);
    study["models"][0]["from"] = model_without_heads(folder);
    study["models"][1]["stages"][0]["method"] = "mlm-qa";
    const Outcome run = run_study(folder, study);
    QVERIFY2(run.status == 0, run.err.c_str());
    const Json entries = results(folder, {"--json"}).json();
    VERIFY_CONTAINS(entries[0]["warnings"].dump(), "its answers are random");
    VERIFY_CONTAINS(entries[1]["warnings"].dump(), "no question-answering head");
    VERIFY_CONTAINS(entries[1]["warnings"].dump(), "no masked-LM head");
    QVERIFY(entries[1]["warnings"].dump().find("its answers are random") == std::string::npos);
  }

  void importsAreListedByDatasetWhenAskedFor() {
    const TempDir folder;
    write_made_up_study(folder / "w", 1);
    for (const int which : {0, 1}) write_squad(folder / strf("data/{}.json", which), made_up_dataset(which));
    const Path answers = folder.write("theirs.json", R"({"a0": "gold", "a1": "lead"})");
    QCOMPARE(run_outspan({"import", answers, "--data", folder / "data", "--workspace", folder / "w"}).status, 0);
    QCOMPARE(results(folder, {"--json"}).json().size(), 10);
    const Json entries = results(folder, {"--json", "--imported"}).json();
    QCOMPARE(entries.size(), 12);
    const Json& entry = entries[10];
    QVERIFY2(entry["model"] == "theirs" && entry["dataset"] == "a" && entry["split"] == "val" && entry["em"] == 10,
             entry.dump().c_str());
    VERIFY_CONTAINS(entry["warnings"].dump(),
                    "only 2 of the 10 questions of a. The rest score 0; on those it answered, it has 50.00 EM");
    VERIFY_CONTAINS(results(folder, {"--imported", "--against", "baseline"}).out, "-27.50 [");
  }

  void splitWithoutLabelsShowsItsAnswersButNoScore() {
    const TempDir folder;
    Dataset test = made_up_dataset(0);
    for (Question& question : test.questions) question.answers.clear();
    write_squad(folder / "test.json", test);
    Json study = tiny_study(2);
    study["data"]["test"] = folder / "test.json";
    study["evaluate"].push_back("test");
    const std::string tables = run_study(folder, study).out;
    VERIFY_CONTAINS(tables, "Results on test.\nModel     Answers without labels");
    VERIFY_CONTAINS(tables, "\nbaseline  10");
    QCOMPARE(results(folder, {"--json"}).json().size(), 2);
    QVERIFY(results(folder, {"--json", "--unlabelled"}).json().at(3)["em"].is_null());
  }

  void exportedFolderHasTheCardOfItsWeights() {
    const TempDir folder;
    Json study = tiny_study(20);
    study.update({{"readings", 2}, {"decoder", "cs224n"}, {"max_answer_tokens", 9}});
    study["models"][1]["name"] = "my *tuned*";
    study["models"][1]["stages"][0].update(Json{{"lr", {1e-9, 1e-2}}, {"seed", {1, 2}}, {"select", "reported"}});
    QCOMPARE(run_study(folder, study).status, 0);
    const Workspace workspace = Workspace::open(folder / "w");
    const auto snapshot = Monitor(workspace).refresh();
    const Result& second = snapshot->results.at(2);
    export_with_card(workspace, ReportWriter(workspace).write(*snapshot), second, folder / "model");
    const std::string card = read_file(folder / "model/README.md");
    const std::int64_t update = read_choice(workspace.steps(), second.plan->trials.back().selector)->update;
    for (const std::string& part :
         Names{R"(# my \*tuned\* (seed 2))", "| Data | val/questions |", "| Share trained on | 100% |", "| seed | 2 |",
               "| lr | 1e-09 or 0.01 |", strf("| Chosen | lr 0.01, update {} |", update), "Warning: Scored on its own",
               "predict --model . --decoder cs224n --max-answer-tokens 9 --readings 2 DATA -o",
               strf("| val | questions | 6 | {:.2f} | {:.2f} |\n\n", *second.score.em, *second.score.f1)}) {
      VERIFY_CONTAINS(card, part);
    }
  }
};

OUTSPAN_TEST(ResultsTest);
#include "results_test.moc"
