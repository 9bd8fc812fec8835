#include "core/base/install.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "core/data/write.h"
#include "core/experiment/file/experiment.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// Swaps every Hub model for a tiny one, and leaves the rest of the recipe as it is.
void use_tiny_models(Json& value) {
  if (!value.is_structured()) return;
  for (Json& child : value) use_tiny_models(child);
  if (!value.is_object()) return;
  for (const char* key : {"from", "mlm_head", "teacher"}) {
    if (value.value(key, "").find('/') != std::string::npos) value[key] = tiny_model();
  }
  if (value.value("method", "") == "back-translation")
    value["forward"] = value["backward"] = fixture("translation/marian");
}

}  // namespace

class RecipesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // A folder shaped like the course's, from a few of the sample's shortest passages.
  void initTestCase() {
    qputenv("OUTSPAN_CACHE", (folder_ / "cache").c_str());
    for (const std::string split : {"train", "val"}) {
      const Dataset facts = read_dataset(resource("sample/oodomain_" + split) / "facts.json");
      std::uint64_t seed = 0;
      for (const char* name :
           {"indomain_/squad", "indomain_/newsqa", "oodomain_/race", "oodomain_/relation_extraction"}) {
        const Path file = folder_ / "datasets" / std::string(name).insert(9, split);
        write_squad(file, take_share(facts, seed < 2 ? 0.5 : 0.2, seed));
        ++seed;
      }
    }
  }

  void misspeltCommandOrRecipeGetsASuggestion() {
    VERIFY_CONTAINS(run_outspan({"rnu", "quick-study"}).err, "'rnu' is not a command");
    const Outcome run = run_outspan({"run", "quick-stdy", "--workspace", folder_ / "unused"});
    QCOMPARE(run.status, 2);
    VERIFY_CONTAINS(run.err, "did you mean 'quick-study'?");
  }

  void programCopiedAloneSaysWhatIsMissing_data() {
    QTest::addColumn<bool>("has_empty_folders");
    QTest::newRow("no share folder") << false;
    QTest::newRow("empty folders") << true;
  }

  void programCopiedAloneSaysWhatIsMissing() {
    QFETCH(bool, has_empty_folders);
    const Path root = folder_ / (has_empty_folders ? "emptied" : "alone");
    const Path alone = root / "bin/outspan";
    fs::create_directories(alone.parent_path());
    if (has_empty_folders) fs::create_directories(root / "share/outspan/recipes");
    fs::copy_file(outspan_program(), alone);
    const QString unused = (folder_ / "unused").c_str();
    const QString data = (folder_ / "datasets/oodomain_val/race").c_str();
    for (const QStringList& words : {QStringList{"run", "recommended", "--workspace", unused},
                                     QStringList{"augment", data, "--method", "synonyms", "-o", unused}}) {
      QProcess run;
      run.start(alone.c_str(), words);
      QVERIFY(run.waitForFinished(-1));
      QCOMPARE(run.exitCode(), 2);
      VERIFY_CONTAINS(run.readAllStandardError().toStdString(), "keep the share folder beside bin");
    }
  }

  void recipeRunsEndToEnd_data() {
    QTest::addColumn<std::string>("recipe");
    for (const std::string& name : recipe_names()) QTest::newRow(name.c_str()) << name;
  }

  void recipeRunsEndToEnd() {
    QFETCH(std::string, recipe);
    Json document = open_experiment(recipe).document;
    use_tiny_models(document);
    const Path file = folder_ / (recipe + ".json");
    write_json(file, document);
    const Outcome run = run_outspan({"run", file, "--workspace", folder_ / "workspace"});
    QVERIFY2(run.status == 0, run.err.c_str());

    const Json results = run_outspan({"results", "--workspace", folder_ / "workspace", "--json"}).json();
    for (const Json& model : document["models"]) {
      if (!model.value("report", true)) continue;
      const auto scored = [&](const Json& result) {
        return result["run_name"] == recipe &&
               result["model"].get<std::string>().starts_with(model["name"].get<std::string>()) &&
               result["f1"] >= result["em"] && result["questions"] > 0;
      };
      QVERIFY2(std::ranges::count_if(results, scored) >= 2, results.dump().c_str());
      if (recipe.starts_with("paper") && !recipe.ends_with("-ensemble")) QVERIFY(model.contains("published"));
    }
  }

  void testGroupGetsSubmissionsAndIsScoredWhenLabelled() {
    Json document = open_experiment("recommended").document;
    use_tiny_models(document);
    document["models"][1]["name"] = "../tuned/é";
    write_json(folder_ / "submit.json", document);
    const Dataset labelled = read_dataset(resource("sample/oodomain_val") / "facts.json");
    Dataset unlabelled = labelled;
    for (Question& question : unlabelled.questions) question.answers.clear();

    for (const bool has_labels : {false, true}) {
      const Path test = folder_ / "test.json";
      write_squad(test, has_labels ? labelled : unlabelled);
      const Outcome run = run_outspan(
          {"run", folder_ / "submit.json", "--workspace", folder_ / "tested", "--data", "ood_test=" + test.string()});
      QVERIFY2(run.status == 0, run.err.c_str());
      const std::string number = has_labels ? "2" : "1";
      const Path submission = folder_ / "tested/runs" / number / "submissions/ood_test/_._tuned_é.csv";
      QVERIFY(read_file(submission).starts_with("Id,Predicted"));
      const Json scored =
          run_outspan({"score", resource("sample/oodomain_val") / "facts.json", "--predictions", submission, "--json"})
              .json();
      QCOMPARE(scored["missing"], 0);

      const Json results =
          run_outspan({"results", "--workspace", folder_ / "tested", "--run", number, "--json"}).json();
      const auto on_test = std::ranges::find_if(results, [](const Json& result) {
        return result["split"] == "ood_test" && result["model_name"] == "../tuned/é";
      });
      QCOMPARE(on_test != results.end(), has_labels);
      if (has_labels) QVERIFY(std::abs((*on_test)["f1"].get<double>() - scored["f1"].get<double>()) < 0.01);
    }
  }

 private:
  TempDir folder_;
};

OUTSPAN_TEST(RecipesTest);
#include "recipes_test.moc"
