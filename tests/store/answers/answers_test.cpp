#include "core/store/answers/imports.h"
#include "core/store/runs/monitor.h"
#include "tests/support/hardships.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr std::string_view wide_file =
    "id,question,context,answer,base,better\n"
    "1,Who?,🙂 Ada met Ben.,Ben,Ada,Ben\n"
    "2,What?,They sold rye.,rye,sold rye,rye\n";

Catalogue catalogue_of(const Workspace& workspace) {
  return list_answers(workspace, *Monitor(workspace).refresh());
}

// Each model's name, EM and first answer.
std::string summary_of(const Workspace& workspace) {
  const Catalogue catalogue = catalogue_of(workspace);
  const Comparison comparison = load_comparison(workspace, catalogue.splits.at(0), catalogue.models);
  std::string text;
  for (const std::size_t model : comparison.all_models()) {
    text += strf("{} {} {}; ", comparison.model(model).name, comparison.scores(model, comparison.all_rows()).em(),
                 comparison.prediction(model, 0).candidates.at(0).span->of(comparison.passage(0)));
  }
  return text;
}

Names import_wide(const Workspace& workspace) {
  const TempDir elsewhere;
  return store_import(workspace, prepare_import({elsewhere.write("wide.csv", wide_file)}, {}));
}

const std::string both_models = "base 0 Ada; better 100 Ben; ";

}  // namespace

class AnswersTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void importOutlivesItsFileAndAMove() {
    const TempDir folder;
    const Names ids = import_wide(Workspace::create(folder / "here"));
    fs::rename(folder / "here", folder / "là bas");
    const Workspace workspace = Workspace::open(folder / "là bas");
    QCOMPARE(summary_of(workspace), both_models);
    QCOMPARE(import_wide(workspace), ids);
    QCOMPARE(summary_of(workspace), both_models);
    rename_import(workspace, ids[1], "base");
    QCOMPARE(summary_of(workspace), "base 0 Ada; base (2) 100 Ben; ");
    remove_import(workspace, ids[0]);
    QCOMPARE(summary_of(workspace), "base 100 Ben; ");
  }

  void languageIsKeptWithTheQuestionsAndInTheIndex() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder / "w");
    const Path file =
        folder.write("zh.csv", "id,question,context,answer,m\n1,在哪里？,在河的北岸。,河的北岸,河的北岸。\n");
    PendingImport import = prepare_import({file}, {});
    store_import(workspace, import);
    import.datasets.front().language = "zh";
    store_import(workspace, import);
    const Catalogue catalogue = catalogue_of(workspace);
    QVERIFY(catalogue.splits.at(0).sets.at(0).needs_language);
    QCOMPARE(catalogue.splits.at(1).sets.at(0).language, "zh");
    for (const std::size_t i : {0, 1}) {
      const Comparison comparison = load_comparison(workspace, catalogue.splits.at(i), {catalogue.models.at(i)});
      QCOMPARE(comparison.scores(0, comparison.all_rows()).em(), 100.0 * i);
    }
  }

  void indexIsRebuiltWhenLostDamagedOrStale() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    import_wide(workspace);
    const Path index = folder / "answers-index.db";
    QVERIFY(fs::remove(index));
    QCOMPARE(summary_of(workspace), both_models);
    const std::string sound = read_file(index);
    for (const std::string& damaged : {std::string(5000, 'x'), sound.substr(0, sound.size() / 2)}) {
      write_file(index, damaged);
      QCOMPARE(summary_of(workspace), both_models);
    }
    const Catalogue catalogue = catalogue_of(workspace);
    write_file(catalogue.models[0].answers.begin()->second.file,
               read_file(catalogue.models[1].answers.begin()->second.file));
    QCOMPARE(summary_of(workspace), "base 100 Ben; better 100 Ben; ");
  }

  void readOnlyWorkspaceIsReadWithoutAnIndex() {
    const TempDir folder;
    import_wide(Workspace::create(folder.path()));
    fs::remove(folder / "answers-index.db");
    const PendingImport more = prepare_import({folder.write("more.csv", wide_file)}, {});
    const ReadOnly guard(folder.path());
    const Workspace workspace = Workspace::open(folder.path());
    QCOMPARE(summary_of(workspace), both_models);
    VERIFY_CONTAINS(error_of([&] { store_import(workspace, more); }), "read-only");
  }

  void damagedImportIsReportedAndTheRestStay() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    const Names ids = import_wide(workspace);
    folder.write("imports" / Path(ids[0] + ".json").filename(), "{}");
    VERIFY_CONTAINS(catalogue_of(workspace).problems.at(0), "is damaged");
    QCOMPARE(summary_of(workspace), "better 100 Ben; ");
  }

  void importMeetsRunsOnTheSameQuestions() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder / "w");
    write_made_up_run(workspace.folder(), 1, {"one"}, {{"baseline", {2, 10}}});
    write_made_up_run(workspace.folder(), 2, {"two"}, {{"baseline", {0, 20}}});
    write_squad(folder / "copy/renamed.json", made_up_dataset(0));
    store_import(workspace, prepare_import({folder.write("theirs.json", R"({"a0": "gold"})")}, {folder / "copy"}));
    QCOMPARE(summary_of(workspace), "baseline 30 gold; baseline (2) 50 lead; theirs 2.5 gold; ");
    QCOMPARE(catalogue_of(workspace).find_result(2, "baseline")->id, "run/2/baseline");
    VERIFY_CONTAINS(error_of([&] { prepare_import({folder.write("x.json", R"({"z": "gold"})")}, {folder / "copy"}); }),
                    "None of the ids in x, such as 'z'");
  }

  void runsThatShareStepsShareAModel() {
    const TempDir folder;
    const Workspace workspace = Workspace::create(folder.path());
    Plan plan = write_made_up_run(folder.path(), 1, {"one"}, {{"baseline", {2, 10}}});
    plan.name = "two";
    save_plan(plan, workspace.run_folder(2) / "plan.json");
    const Catalogue catalogue = catalogue_of(workspace);
    QCOMPARE(catalogue.models.size(), 1);
    QCOMPARE(catalogue.splits.size(), 1);
    QCOMPARE(catalogue.find_result(2, "baseline"), &catalogue.models.front());
  }
};

OUTSPAN_TEST(AnswersTest);
#include "answers_test.moc"
