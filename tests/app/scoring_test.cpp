#include "core/data/write.h"
#include "core/store/answers/answers.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/monitor.h"
#include "tests/analysis/examples.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

class ScoringTest : public QObject {
  Q_OBJECT

  const TempDir folder;
  const std::string data = folder / "val";
  const std::string wide = folder.write("wide.csv",
                                        "id,a,b,c\n"
                                        "mills0,Zoë,Zoë,Her son\n"
                                        "mills1,in 1902,1902,1902.\n"
                                        "mills2,rye,rye and spelt,spelt\n"
                                        "mills3,São Paulo,3-Mar,são paulo\n"
                                        "short films0,Ada,Ben,Ben\n");

 private Q_SLOTS:
  void initTestCase() {
    for (const Dataset& dataset : mills_and_films()) write_squad(Path(data) / (dataset.name + ".json"), dataset);
  }

  void scorePoolsQuestionsAndCountsAMissingOneAsZero() {
    const Outcome outcome = run_outspan({"score", data, "--predictions", wide + "#b", "--json"});
    const Json result = outcome.json();
    QCOMPARE(result["em"].get<double>(), 400.0 / 6);
    QCOMPARE(result["questions"].get<int>(), 6);
    QCOMPARE(result["missing"].get<int>(), 1);
    QCOMPARE(result["datasets"]["short films"].dump(), R"({"em":50.0,"f1":50.0,"questions":2})");
    VERIFY_CONTAINS(outcome.err, "1 answer is not in its passage");
    VERIFY_CONTAINS(run_outspan({"score", data, "--predictions", wide + "#b"}).out, "All           66.67   66.67");
  }

  void unanswerableQuestionsAreScoredApart() {
    const Path squad2 =
        folder.write("squad2.json", R"({"data": [{"paragraphs": [{"context": "Zoë built the old mill.", "qas": [
      {"id": "a", "question": "What?", "answers": [{"text": "old mill", "answer_start": 14}]},
      {"id": "b", "question": "When?", "answers": [], "is_impossible": true},
      {"id": "c", "question": "Why?", "answers": [], "is_impossible": true}]}]}]})");
    const Path answers = folder.write("answers2.json", R"({"a": "old mill", "b": "", "c": "Zoë"})");
    const Json result = run_outspan({"score", squad2, "--predictions", answers, "--json"}).json();
    QCOMPARE(result["answerable"].dump(), R"({"em":100.0,"f1":100.0,"questions":1})");
    QCOMPARE(result["datasets"]["squad2"]["unanswerable"].dump(), R"({"em":50.0,"f1":50.0,"questions":2})");
    VERIFY_CONTAINS(run_outspan({"score", squad2, "--predictions", answers}).out, "  unanswerable   50.00");
  }

  void unlabelledDataIsRefusedNotScoredZero() {
    const Path test = folder.write("test.csv", "id,context,question\nmills0,Zoë built it.,Who?\n");
    const Outcome outcome = run_outspan({"score", test, "--predictions", wide + "#a"});
    QCOMPARE(outcome.status, 2);
    VERIFY_CONTAINS(outcome.err, "has no gold answers");
  }

  void voteWritesTheMajorityAndReportsTheMembers() {
    const Json result = run_outspan({"vote", wide, "-o", folder / "vote.csv", "--data", data, "--json"}).json();
    QCOMPARE(read_file(folder / "vote.csv"),
             "Id,Predicted\nmills0,Zoë\nmills1,1902\nmills2,rye\nmills3,São Paulo\nshort films0,Ben\n");
    QCOMPARE(result["ensemble"]["em"].get<double>(), 400.0 / 6);
    QCOMPARE(result["oracle"]["em"].get<double>(), 500.0 / 6);
    const Json bare =
        run_outspan({"vote", wide + "#c", wide + "#a", wide + "#b", "-o", folder / "vote.json", "--json"}).json();
    QCOMPARE(bare["clear_majority"].get<double>(), 80);
    QCOMPARE(read_json(folder / "vote.json")["mills2"].get<std::string>(), "spelt");
  }

  void compareGivesBMinusA() {
    const Json result = run_outspan({"compare", data, "--predictions", wide + "#a", wide + "#b", "--json"}).json();
    QCOMPARE(result["em"]["difference"].get<double>(), 200.0 / 6);
    QCOMPARE(result["em"]["low"].get<double>(), 25);
    QCOMPARE(result["em"]["high"].get<double>(), 50);
    QCOMPARE(result["wins"].get<int>(), 3);
    QCOMPARE(result["losses"].get<int>(), 1);
    const Outcome slice =
        run_outspan({"compare", "--predictions", wide + "#a", wide + "#b", data, "--filter", "dataset = mills"});
    VERIFY_CONTAINS(slice.out, "inconclusive");
    VERIFY_CONTAINS(slice.out, "Questions: 4.");
  }

  void languageChangesTheRulesAndIsRecorded() {
    const Path chinese = folder.write("zh.csv", "id,context,question,answer\nq,书在河的北岸。,在哪里？,河的北岸\n");
    const std::string answers = folder.write("zh-answers.csv", "id,a,b,c\nq,北岸,河的北岸。,《河的北岸》\n");
    const Outcome plain = run_outspan({"score", chinese, "--predictions", answers + "#a", "--json"});
    QVERIFY(plain.json()["language"].is_null());
    VERIFY_CONTAINS(plain.err, "use --language zh");
    const Outcome scored =
        run_outspan({"score", chinese, "--predictions", answers + "#a", "--language", "zh", "--json"});
    QCOMPARE(scored.json()["f1"].get<double>(), 200.0 / 3);
    QCOMPARE(scored.json()["language"].get<std::string>(), "zh");
    QCOMPARE(scored.err, "");
    const Outcome compared = run_outspan(
        {"compare", chinese, "--predictions", answers + "#a", answers + "#b", "--language", "zh", "--json"});
    QCOMPARE(compared.json()["wins"].get<int>(), 1);
    QCOMPARE(run_outspan({"vote", answers, "-o", folder / "zh-vote.json", "--language", "zh"}).status, 0);
    QCOMPARE(read_json(folder / "zh-vote.json")["q"].get<std::string>(), "河的北岸。");
    QCOMPARE(run_outspan({"score", chinese, "--predictions", answers + "#a", "--language", "xx"}).status, 2);
  }

  void importFillsAnEmptyWorkspace() {
    const Json result = run_outspan({"import", wide, "--data", data, "--workspace", folder / "w", "--json"}).json();
    QCOMPARE(result[1]["not_in_passage"].dump(), R"(["mills3"])");
    const Catalogue catalogue = list_answers(Workspace::open(folder / "w"), {});
    QCOMPARE(catalogue.models.size(), 3);
    QCOMPARE(catalogue.splits.at(0).name, "val");
    const Outcome without_data = run_outspan({"import", wide, "--workspace", folder / "other"});
    QCOMPARE(without_data.status, 2);
    VERIFY_CONTAINS(without_data.err, "name the data that it answers");
    QVERIFY(!fs::exists(folder / "other"));
  }

  void sweepHasOneHistoryAndEachTrialCanBeCompared() {
    Json study = tiny_study(4);
    study["models"][1]["stages"][0].update({{"lr", {1e-3, 1e-2}}, {"eval_every", 2}, {"select", "reported"}});
    write_json(folder / "sweep.json", study);
    QCOMPARE(run_outspan({"run", folder / "sweep.json", "--workspace", folder / "sweep"}).status, 0);
    const Workspace workspace = Workspace::open(folder / "sweep");
    const auto snapshot = Monitor(workspace).refresh();
    const Catalogue catalogue = list_answers(workspace, *snapshot);
    const StoredAnswers& tuned = catalogue.models.at(1).answers.begin()->second;
    QVERIFY(training_history(workspace, *snapshot, catalogue.models.at(0).answers.begin()->second).empty());
    std::vector<std::int64_t> updates;
    for (const Moment& moment : training_history(workspace, *snapshot, tuned)) updates.push_back(moment.update);
    QCOMPARE(updates, (std::vector<std::int64_t>{0, 2, 4}));

    const std::string& log = tuned.trials.at(1);
    const Comparison comparison = load_comparison(
        workspace, catalogue.splits.at(0),
        {catalogue.models[0], trial_model(workspace, *snapshot, log, 0), trial_model(workspace, *snapshot, log, 4)});
    QCOMPARE(comparison.model(1).judged.texts, comparison.model(0).judged.texts);
    QVERIFY(std::abs(comparison.scores(2, comparison.all_rows()).f1() - *evaluations_of(workspace, log).back().f1) <
            1e-4);
    VERIFY_CONTAINS(error_of([&] { trial_model(workspace, *snapshot, log, 3); }), "No answers were kept at step 3");
  }
};

OUTSPAN_TEST(ScoringTest);
#include "scoring_test.moc"
