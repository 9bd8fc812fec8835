#include <c10/core/CPUAllocator.h>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/score.h"
#include "core/base/hash.h"
#include "core/base/interrupt.h"
#include "core/base/lock.h"
#include "core/engine/training/update.h"
#include "core/experiment/answering.h"
#include "core/experiment/steps/events.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

TrainOutcome train(const TrainJob& job, const Reporter& reporter = {}) {
  return make_engine("cpu")->train(job, reporter);
}

TrainJob evaluated_job(const Path& folder, Method method = {}) {
  TrainJob job = tiny_job(folder, method);
  job.evaluations = {{"own", job.data[0], true}};
  job.checkpoint_every = 2;
  return job;
}

// Everything of a run that must not depend on how it was broken up.
std::string results_of(const Path& folder) {
  std::string text = sha256_of_file(folder / "model.safetensors");
  const History history = read_history(folder);
  for (const Updated& it : history.updates) {
    text += strf("\n{} {} {} {}", it.update, it.metrics.value("qa_loss").value_or(-1),
                 it.metrics.value("mlm_loss").value_or(-1), it.lr);
  }
  for (const Evaluated& it : history.evaluations) {
    text += strf("\n{} {} {}", it.update, it.f1.value_or(-1), it.metrics.value("mlm_loss").value_or(-1));
    if (!it.predictions.empty()) text += sha256_of_file(folder / it.predictions);
  }
  return text;
}

// Trains until `update` is done, and then asks for a stop. An evaluation that is due there is cut short.
std::string stop_after(const TrainJob& job, std::int64_t update) {
  const Reporter stopper{.progress = [&](const Progress& progress) {
    if (progress.activity == "Training" && progress.done == update) set_interrupted(true);
  }};
  std::string error = error_of([&] { train(job, stopper); });
  set_interrupted(false);
  return error;
}

// While it lives, the CPU refuses any tensor above a size, as a small GPU would.
struct SmallMemory : c10::Allocator {
  explicit SmallMemory(std::size_t bytes) : limit(bytes) { c10::SetCPUAllocator(this); }
  ~SmallMemory() override { c10::SetCPUAllocator(usual); }
  c10::DataPtr allocate(std::size_t bytes) override {
    TORCH_CHECK_WITH(OutOfMemoryError, bytes <= limit, "out of memory");
    return usual->allocate(bytes);
  }
  c10::DeleterFnPtr raw_deleter() const override { return usual->raw_deleter(); }
  void copy_data(void* to, const void* from, std::size_t bytes) const override { default_copy_data(to, from, bytes); }

  c10::Allocator* usual = c10::GetCPUAllocator();
  std::size_t limit;
};

}  // namespace

class TrainerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void resumedRunMatchesUnbrokenRun_data() {
    QTest::addColumn<QString>("method");
    for (const std::string& name : names_of(Method{})) QTest::newRow(name.c_str()) << name.c_str();
  }

  void resumedRunMatchesUnbrokenRun() {
    QFETCH(QString, method);
    const TempDir folder;
    TrainJob job = evaluated_job(folder / "unbroken", named<Method>(method.toStdString()));
    job.settings.decay = Decay::cosine;
    job.settings.inner_steps = 2;
    train(job);
    job.folder = folder / "broken";
    for (const int update : {0, 1, 3, 4, 7, 8}) VERIFY_CONTAINS(stop_after(job, update), "Interrupted");
    QCOMPARE(train(job).updates, 8);
    QCOMPARE(results_of(folder / "broken"), results_of(folder / "unbroken"));
    QVERIFY(!fs::exists(job.folder / "checkpoints"));

    const History history = read_history(job.folder);
    QCOMPARE(history.updates.size(), 8);
    QCOMPARE(history.evaluations.size(), 4);  // at 0, 3, 6 and 8
    std::set<std::string> logged;
    for (const Updated& it : read_history(job.folder).updates) {
      for (const auto& [metric, value] : it.metrics) logged.insert(metric);
    }
    const Names& promised = facts_of(job.settings.method).metrics;
    QCOMPARE(logged, std::set(promised.begin(), promised.end()));
    if (job.settings.method != named<Method>("mlm-qalt")) return;
    for (const Updated& it : history.updates) {
      QCOMPARE(it.metrics.value("mlm_loss").has_value(), it.update % 2 == 1);
      QCOMPARE(it.metrics.value("qa_loss").has_value(), it.update % 2 == 0);
    }
  }

  void pausedRunGoesOnAsAnUnbrokenOne() {
    const TempDir folder;
    TrainJob job = tiny_job(folder / "unbroken");
    job.settings.decay = Decay::linear;
    train(job);
    job.folder = folder / "paused";
    for (const auto& [share, updates] : {std::pair(0.01, 1), {0.6, 4}, {0.3, 4}, {1.0, 8}}) {
      job.pause_at_share = share;
      QCOMPARE(train(job).updates, updates);
      QVERIFY(load_model(job.folder).has(Part::qa_head));
    }
    QCOMPARE(results_of(folder / "paused"), results_of(folder / "unbroken"));
  }

  void damagedCheckpointGivesWayToTheOneBefore() {
    const TempDir folder;
    train(evaluated_job(folder / "unbroken"));
    const TrainJob job = evaluated_job(folder / "damaged");
    stop_after(job, 5);
    const Path latest = job.folder / "checkpoints/5.safetensors";
    std::string bytes = read_file(latest);
    bytes[bytes.size() / 2] ^= 1;
    write_file(latest, bytes);
    Transcript said;
    train(job, said.reporter);
    VERIFY_CONTAINS(said.warnings, "5.safetensors is damaged, so training goes on from the one before");
    VERIFY_CONTAINS(said.notes, "Resuming after update 4");
    QCOMPARE(results_of(folder / "damaged"), results_of(folder / "unbroken"));
  }

  void folderOfAnotherRunIsRefusedAndKept() {
    const TempDir folder;
    const TrainJob job = evaluated_job(folder.path());
    stop_after(job, 2);
    const auto refusal = [&](const std::function<void(TrainJob&)>& change) {
      TrainJob other = job;
      change(other);
      return error_of([&] { train(other); });
    };
    VERIFY_CONTAINS(refusal([](TrainJob& it) { it.settings.lr = 1; }), "differs from this one in its lr;");
    VERIFY_CONTAINS(refusal([](TrainJob& it) { it.data[0].questions[0].text += "?"; }), "its training data;");
    VERIFY_CONTAINS(refusal([](TrainJob& it) { it.model = tiny_bert(); }), "its model;");
    VERIFY_CONTAINS(refusal([](TrainJob& it) { it.folder = it.model; }), "already holds a model");
    {
      const auto held = FileLock::try_take(folder / ".training.lock");
      VERIFY_CONTAINS(refusal([](TrainJob&) {}), "Another process is training");
    }
    Transcript said;
    train(job, said.reporter);
    VERIFY_CONTAINS(said.notes, "Resuming after update 2");
  }

  void finishedRunIsLeftAloneEvenAfterItsModelMoved() {
    const TempDir folder;
    TrainJob job = evaluated_job(folder / "run");
    const TrainOutcome first = train(job);
    const std::string log = read_file(event_log(job.folder));
    fs::copy(job.model, folder / "moved");
    job.model = folder / "moved";
    QCOMPARE(train(job).kept_update, first.kept_update);
    QCOMPARE(read_file(event_log(job.folder)), log);
  }

  void headFolderCountsByItsContents() {
    const TempDir folder;
    fs::copy(tiny_model(), folder / "head");
    TrainJob job = tiny_job(folder / "out", named<Method>("mlm"));
    job.settings.mlm_head = folder / "head";
    train(job);
    fs::rename(folder / "head", folder / "moved");
    job.settings.mlm_head = folder / "moved";
    QCOMPARE(train(job).updates, 8);
    append_file(folder / "moved/config.json", " ");
    VERIFY_CONTAINS(error_of([&] { train(job); }), "differs from this one in its mlm head");
  }

  void truncatedPretrainingNeverSeesAPassagesEnd() {
    const TempDir folder;
    const auto results_with = [&](const std::string& ending, LongPassages long_passages) {
      TrainJob job = tiny_job(folder / (ending + name_of(long_passages)), named<Method>("mlm"));
      std::string text;
      for (int word = 0; word < 40; ++word) text += "the city ";
      job.data = {{"long", {{"", text + ending}}}};
      job.evaluations = {{"own", job.data[0]}};
      job.settings.max_length = 32;
      job.settings.long_passages = long_passages;
      train(job);
      return results_of(job.folder);
    };
    QCOMPARE(results_with("city", LongPassages::truncate), results_with("the the", LongPassages::truncate));
    QVERIFY(results_with("city", LongPassages::slide) != results_with("the the", LongPassages::slide));
  }

  // Finn et al. sum over the tasks. AdamW cancels the constant factor between that and a mean.
  void metaUpdateAddsUpTheGradientsOfItsTasks() {
    const Model model = load_model(tiny_model());
    Network network{model.config, {}};
    Dataset other = read_dataset(tiny_questions());
    other.name = "other";
    const std::vector<Dataset> data{read_dataset(tiny_questions()), other};
    for (const char* method : {"fomaml", "maml"}) {
      const auto gradient = [&](int tasks, std::int64_t update) {
        const TrainSettings settings{.method = named<Method>(method), .batch_size = 2, .dropout = 0, .tasks = tasks};
        Examples examples(data, model.tokenizer, {}, settings, {});
        return update_gradient(network, model, examples, update, settings, {}).gradient;
      };
      Weights mean;
      for (const std::int64_t task : {0, 1, 2}) add_scaled(mean, gradient(1, task), 1.0 / 3);
      VERIFY_BELOW(largest_difference(gradient(3, 0), mean), 1e-5);
      QVERIFY(largest_difference(gradient(1, 0), mean) > 1e-3);
    }
  }

  void trainingLearnsAndKeepsTheEarliestBestWeights() {
    const TempDir folder;
    TrainJob job = evaluated_job(folder.path());
    job.settings = {.lr = 5e-3, .updates = 80, .eval_every = 10};
    job.checkpoint_every.reset();
    const TrainOutcome outcome = train(job);
    const std::vector<Evaluated> curve = read_history(job.folder).evaluations;
    const Evaluated& best = *std::ranges::max_element(curve, {}, &Evaluated::f1);
    QCOMPARE(*best.f1, 100);
    QVERIFY(best.update > 0 && best.update < 80);
    QCOMPARE(outcome.kept_update, best.update);
    const Path again = folder / "again.json";
    save_predictions(again, job.data[0], make_engine("cpu")->predict(job.folder, job.data[0], {}, {}),
                     answer_rules({}, job.data[0]));
    QCOMPARE(read_file(again), read_file(job.folder / best.predictions));
  }

  void unanswerableQuestionsAreLearnt() {
    const TempDir folder;
    TrainJob job = tiny_job(folder.path());
    Dataset& dataset = job.data[0];
    dataset.questions[1].answers.clear();
    dataset.questions[1].unanswerable = true;
    job.settings = {.lr = 5e-3, .updates = 80};
    train(job);
    const Predictions predictions = make_engine("cpu")->predict(job.folder, dataset, {}, {});
    QCOMPARE(predictions[1].candidates[0].text, "");
    QCOMPARE(score(dataset, predictions).em(), 100);
  }

  void pretrainingLowersTheHeldOutLossAndFeedsQa() {
    const TempDir folder;
    TrainJob job = evaluated_job(folder / "mlm", named<Method>("mlm"));
    job.settings.updates = 30;
    train(job);
    const std::vector<Evaluated> curve = read_history(job.folder).evaluations;
    QVERIFY(*curve.back().metrics.value("mlm_loss") < *curve.front().metrics.value("mlm_loss") - 0.2);
    QVERIFY(!curve.back().f1);
    TrainJob next = tiny_job(folder / "qa");
    next.model = job.folder;
    next.settings.lr = 0;
    train(next);
    QCOMPARE(
        largest_difference(load_model(next.folder).weights.at("words"), load_model(job.folder).weights.at("words")), 0);
  }

  void divergedRunSaysSoAndFreesItsFolder() {
    const TempDir folder;
    TrainJob job = tiny_job(folder.path());
    job.settings.lr = 1e30;
    QVERIFY_THROWS_EXCEPTION(Diverged, train(job));
    job.settings.lr = 1e-3;
    QCOMPARE(train(job).updates, 8);
  }

  void batchThatRunsOutOfMemoryIsSplitWithTheSameResult() {
    const TempDir folder;
    TrainJob job = tiny_job(folder / "whole");
    job.data.resize(4, Dataset(job.data[0]));
    job.settings = {.lr = 1e-3, .updates = 3, .batch_size = 24, .dropout = 0};
    train(job);
    job.folder = folder / "split";
    Transcript said;
    {
      const SmallMemory memory(100'000);
      train(job, said.reporter);
    }
    VERIFY_CONTAINS(said.warnings, "ran out of memory");
    const auto last_loss = [&](const char* name) {
      return *read_history(folder / name).updates.back().metrics.value("qa_loss");
    };
    VERIFY_BELOW(std::abs(last_loss("split") - last_loss("whole")), 1e-4);
  }
};

OUTSPAN_TEST(TrainerTest);
#include "trainer_test.moc"
