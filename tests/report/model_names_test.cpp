#include "core/report/model_card.h"
#include "core/store/answers/imports.h"
#include "tests/report/planned_runs.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Json study_with(const std::string& place, const Json& value) {
  Json study = tiny_study(4);
  study[Json::json_pointer(place)] = value;
  return study;
}

Names lettered_names(const Report& report, RunId run) {
  Names names;
  for (const ModelScores& row : report.rows) {
    if (row.run == run) names.push_back(row.letter + " " + row.name);
  }
  return names;
}

}  // namespace

class ModelNamesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void laterModelIsNamedByWhatDiffers_data() {
    QTest::addColumn<std::string>("place");
    QTest::addColumn<Json>("value");
    QTest::addColumn<Names>("names");
    const auto row = [](const std::string& place, const Json& value, const Names& names) {
      QTest::newRow(place.c_str()) << place << value << names;
    };
    row("/models/0/from", tiny_bert(), {"C baseline (bert)", "D tuned (bert)"});
    row("/models/1/stages/0/lr", 1e-5, {"A baseline", "C tuned (lr 1e-05)"});
    row("/models/1/stages/0/method", "mlm-qa", {"A baseline", "C tuned (mlm-qa)"});
    row("/models/1/stages/0/data", {"val"}, {"A baseline", "B tuned"});  // the same file
    row("/models/1/stages/1", {{"data", {"train"}}}, {"A baseline", "C tuned (2 stages)"});
    row("/decoder", "cs224n", {"C baseline (decoder cs224n)", "D tuned (decoder cs224n)"});
    row("/name", "again", {"A baseline", "B tuned"});
  }

  void laterModelIsNamedByWhatDiffers() {
    QFETCH(std::string, place);
    QFETCH(Json, value);
    QFETCH(Names, names);
    const PlannedRuns runs;
    runs.add(tiny_study(4));
    const RunId second = runs.add(study_with(place, value));
    QCOMPARE(lettered_names(runs.report(), 1), (Names{"A baseline", "B tuned"}));
    QCOMPARE(lettered_names(runs.report(), second), names);
    const Catalogue catalogue = list_models(runs.workspace, *runs.snapshot());
    QCOMPARE(catalogue.find_result(second, "tuned")->name, names[1].substr(2));
  }

  void namesStayDistinctAndOutlastArchiving() {
    const PlannedRuns runs;
    runs.add(tiny_study(4));
    Json study = study_with("/models/0/from", tiny_bert());
    runs.add(study);
    study["models"][1]["stages"][0]["lr"] = 0.5;
    runs.add(study);
    const Path theirs = runs.folder.write("theirs.csv", "id,question,context,answer,tuned\n1,Who?,Ann.,Ann,Ann\n");
    store_import(runs.workspace, prepare_import({theirs}, {}));
    archive_run(runs.workspace, 1, true);
    QCOMPARE(lettered_names(runs.report(), 3), (Names{"C baseline (bert)", "E tuned (bert, lr 0.5)"}));
    QCOMPARE(lettered_names(runs.report(), 0), (Names{"F tuned (imported)"}));
  }

  void ensembleOfAnotherSeedIsNamedByIt() {
    const PlannedRuns runs;
    Json study = study_with("/models/2", {{"name", "both"}, {"ensemble", {{"of", {"baseline", "tuned"}}}}});
    runs.add(study);
    study["models"][1]["stages"][0]["seed"] = 7;
    const RunId second = runs.add(study);
    QCOMPARE(lettered_names(runs.report(), second), (Names{"A baseline", "D tuned (seed 7)", "E both (seed 7)"}));
  }

  void storedOrderKeepsItsLetters() {
    const PlannedRuns runs;
    store_model_order(runs.workspace, {"gone", "tuned"});
    runs.add(tiny_study(4));
    QCOMPARE(lettered_names(runs.report(), 1), (Names{"C baseline", "B tuned"}));
  }

  void cardsDifferOnlyWhereTheModelsDo() {
    const PlannedRuns runs;
    runs.add(tiny_study(4));
    runs.add(study_with("/models/1/stages/0/warmup", 0.1));
    const Report report = runs.report();
    const auto card = [&](int row) { return model_card(runs.workspace, *runs.snapshot(), report.rows.at(row)); };
    const std::vector<CardDifference> differences = card_differences(card(1), card(3));
    QCOMPARE(differences.size(), 1);
    QCOMPARE((Names{differences[0].title, differences[0].first, differences[0].second}), (Names{"warmup", "0", "0.1"}));
    QVERIFY(card_differences(card(0), card(2)).empty());
  }
};

OUTSPAN_TEST(ModelNamesTest);
#include "model_names_test.moc"
