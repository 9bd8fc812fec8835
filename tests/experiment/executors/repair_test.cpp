#include "core/experiment/executors/repair.h"

#include "core/base/lock.h"
#include "core/experiment/executors/runner.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/step_files.h"
#include "tests/experiment/fake_engine.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string sweep = tuned(R"("lr": [1e-6, 1e-5])");

// What `run` does with a workspace's folders. Returns its warnings.
Names run_again(Study& study, const Plan& plan) {
  Names warnings;
  const Reporter reporter{.warn = [&](const std::string& text) { warnings.push_back(text); }};
  stage_plan(plan, study.steps(), reporter);
  reopen_damaged_steps(plan, study.steps(), reporter);
  run_plan(plan, study.steps(), study.engine, reporter);
  return warnings;
}

void cut_short(const Path& file) {
  fs::resize_file(file, fs::file_size(file) / 2);
}

void change_a_byte(const Path& file) {
  std::string bytes = read_file(file);
  bytes[bytes.size() / 2] ^= 1;
  write_file(file, bytes);
}

void remove_file(const Path& file) {
  fs::remove(file);
}

}  // namespace

class RepairTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anyDamageToAnyOutputIsNamedAndRemade() {
    Study study;
    const Plan plan = study.run(sweep);
    const Path steps = study.steps();
    const Path answers = steps / plan.results[0].answers;
    const Path winner = steps / plan.trials[1].log;
    const std::vector<Path> files{answers / "predictions.json",
                                  answers / "events.jsonl",
                                  winner / "model.safetensors",
                                  winner / "trial.json",
                                  data_file(steps, plan.data[0].id),
                                  data_file(steps, plan.data.back().id),
                                  steps / plan.trials[0].selector / "choice.json"};
    for (const Path& file : files) {
      for (const auto damage : {cut_short, change_a_byte, remove_file}) {
        const std::string before = read_file(file);
        damage(file);
        const Names warnings = run_again(study, plan);
        QCOMPARE(warnings.size(), 1);
        VERIFY_CONTAINS(warnings[0], file.string());
        if (file.filename() != "events.jsonl") QCOMPARE(read_file(file), before);
        QCOMPARE(study.f1(plan.results[0]), 90.0);
      }
    }
    QCOMPARE(run_again(study, plan), Names());
  }

  void weightsThatASweepDropsAreNotDamage() {
    for (const std::string& models : {sweep, tuned(R"("search": "halving", "lr": [1e-7, 1e-6, 1e-5, 1e-3])")}) {
      Study study;
      const Plan plan = study.run(models);
      QVERIFY(!fs::exists(study.steps() / plan.trials[0].log / "model.safetensors"));
      const auto trained = study.engine.updates;
      QCOMPARE(run_again(study, plan), Names());
      QCOMPARE(study.engine.updates, trained);
    }
  }

  void quickCheckSeesSizesButReadsNoLargeFile() {
    const TempDir folder;
    const Path weights = folder.write("model.safetensors", std::string(100000, 'w'));
    seal_folder(folder.path());
    change_a_byte(weights);
    QCOMPARE(damage_in(folder.path(), Check::quick), "");
    VERIFY_CONTAINS(damage_in(folder.path(), Check::thorough), "model.safetensors has changed");
    cut_short(weights);
    VERIFY_CONTAINS(damage_in(folder.path(), Check::quick), "model.safetensors has 50000 of its 100000 bytes");
  }

  void stepRefusesAnInputThatWasDamagedMeanwhile() {
    Study study;
    const Plan plan = study.plan(sweep);
    stage_plan(plan, study.steps(), {});
    cut_short(data_file(study.steps(), plan.data[0].id));
    VERIFY_CONTAINS(error_of([&] { run_plan(plan, study.steps(), study.engine, {}); }),
                    "bytes; run the experiment again to remake it");
    QCOMPARE(run_again(study, plan).size(), 1);
    QCOMPARE(study.f1(plan.results[0]), 90.0);
  }

  void damagedBookkeepingCostsNoWork() {
    Study study;
    const Plan plan = study.run(sweep);
    const Path answers = study.steps() / plan.results[0].answers;
    cut_short(answers / "step.json");
    cut_short(answers / "done");
    QCOMPARE(run_again(study, plan), Names());
    QCOMPARE(kind_of(load_spec(study.steps(), plan.results[0].answers)), StepKind::predict);
  }

  void firstReleasesStepsAreWholeUntilTheyAreCutShort() {
    const TempDir copy;
    fs::copy(fixture("version-1/workspace/steps"), copy.path(), fs::copy_options::recursive);
    const std::set<Path> folders(fs::directory_iterator(copy.path()), {});
    const Path trained =
        std::ranges::find_if(folders, [](const Path& step) { return fs::exists(step / "trial.json"); })->string();
    write_file(trained / "model.safetensors", read_file(fixture("models/distilbert/model.safetensors")));
    std::set<std::string> cut;
    for (const Path& folder : folders) {
      QCOMPARE(damage_in(folder, Check::quick) + damage_in(folder, Check::thorough), "");
      for (const char* name : {"data.json", "predictions.json", "events.jsonl", "model.safetensors"}) {
        const Path file = folder / name;
        if (!fs::exists(file) || (file.extension() == ".jsonl" && fs::exists(folder / "data.json"))) continue;
        const std::string whole = read_file(file);
        cut_short(file);
        QCOMPARE(damage_in(folder, Check::thorough), file.string() + " is cut short");
        write_file(file, whole);
        cut.insert(name);
      }
    }
    QCOMPARE(cut.size(), 4);
  }

  void partialFilesGoUnlessTheirWriterMayBeAlive() {
    const TempDir folder;
    const Path partial = folder.write("predictions/4/.a.json.12-0.partial", "half");
    const Path whole = folder.write("predictions/4/b.json", "{}");
    {
      const FileLock running = FileLock::take(folder / "step.lock");
      remove_partial_files(folder.path());
      QVERIFY(fs::exists(partial));
    }
    remove_partial_files(folder.path());
    QVERIFY(!fs::exists(partial) && fs::exists(whole));
  }
};

OUTSPAN_TEST(RepairTest);
#include "repair_test.moc"
