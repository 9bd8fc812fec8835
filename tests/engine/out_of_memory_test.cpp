// Each test gives the CPU every amount of room from none to enough, so that every allocation in turn is the one to
// fail.

#include "core/engine/out_of_memory.h"

#include "core/engine/doctor/specimen.h"
#include "core/engine/inference/predictor.h"
#include "core/engine/memory.h"
#include "core/engine/translation/translator.h"
#include "core/experiment/steps/events.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// `work` gives a text that stands for its result.
struct Squeezed {
  explicit Squeezed(const std::function<std::string(const Reporter&)>& work) {
    std::string wanted;
    const std::int64_t enough = peak_memory_of(at::kCPU, [&] { wanted = work({}); });
    for (std::int64_t room = 2'000; room < enough; room += room / 8) {
      const MemoryLimit limit(at::kCPU, room);
      try {
        if (work(said.reporter) != wanted) faults += strf("Another result in {} bytes.\n", room);
      } catch (const Error& error) {
        const bool explained = absence(error.what(), "does not fit in this machine's memory; ").empty();
        (explained ? refusals : faults) += strf("{}\n", error.what());
      } catch (const std::exception& error) {
        faults += first_line_of(error) + '\n';
      }
    }
  }

  Transcript said;
  std::string refusals;
  std::string faults;
};

Dataset repeated_questions(int times) {
  Dataset dataset = read_dataset(tiny_questions());
  const std::vector<Question> once = dataset.questions;
  for (int time = 1; time < times; ++time) {
    for (Question question : once) {
      question.id += strf("-{}", time);
      dataset.questions.push_back(question);
    }
  }
  return dataset;
}

std::string answers_text(const Predictions& predictions) {
  std::string text;
  for (const Prediction& prediction : predictions) text += prediction.candidates.at(0).text + '\n';
  return text;
}

}  // namespace

class OutOfMemoryTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void trainingGoesOnInPiecesOrSaysWhatDidNotFit() {
    const Squeezed squeezed([](const Reporter& reporter) {
      const TempDir folder;
      TrainJob job = tiny_job(folder.path());
      job.data = {repeated_questions(4)};
      job.evaluations = {{"tiny", job.data[0], /*selects=*/true}};
      job.settings = {.updates = 2, .batch_size = 24, .dropout = 0};
      job.checkpoint_every = 1;
      make_engine("cpu")->train(job, reporter);
      return strf("{:.3f}", read_history(job.folder).updates.back().metrics.sum());
    });
    QCOMPARE(squeezed.faults, "");
    VERIFY_CONTAINS(squeezed.refusals, "The model " + tiny_model() + " does not fit");
    VERIFY_CONTAINS(squeezed.refusals, "The optimiser's state");
    VERIFY_CONTAINS(squeezed.refusals, "one window at a time does not fit in this machine's memory; lower max_length");
    VERIFY_CONTAINS(squeezed.said.warnings, "batches now run in pieces");
  }

  void predictionGoesOnInPiecesOrSaysWhatDidNotFit() {
    const Dataset dataset = repeated_questions(8);
    const Squeezed squeezed([&](const Reporter& reporter) {
      return answers_text(make_engine("cpu")->predict(tiny_model(), dataset, {}, reporter));
    });
    QCOMPARE(squeezed.faults, "");
    VERIFY_CONTAINS(squeezed.refusals, "The model " + tiny_model() + " does not fit");
    VERIFY_CONTAINS(squeezed.said.warnings, "batches now run in pieces");
  }

  void predictionDoesWithoutAWorkingCopyThatDoesNotFit() {
    const Specimen specimen(Specimen::small);
    const Model model = specimen.model();
    const Dataset dataset = random_questions(3, 10, 20);
    const Windows windows(dataset, model.tokenizer, {}, Windows::Use::prediction);
    const auto answers = [&](const Reporter& reporter) {
      Network network(model.config, {at::kCPU, at::kBFloat16});
      return answers_text(answer_questions(network, model.weights, dataset, windows, {}, reporter));
    };
    const std::string wanted = answers({});
    Transcript said;
    const MemoryLimit limit(at::kCPU, 1'900'000);  // the copy takes 2.1 MB
    QCOMPARE(answers(said.reporter), wanted);
    VERIFY_CONTAINS(said.warnings, "so it answers in fp32");
  }

  void averagingSaysWhatDidNotFit() {
    const Squeezed squeezed([](const Reporter& reporter) {
      const TempDir folder;
      make_engine("cpu")->average({tiny_model(), tiny_model()}, folder.path(), reporter);
      return read_file(folder / "model.safetensors");
    });
    QCOMPARE(squeezed.faults, "");
    VERIFY_CONTAINS(squeezed.refusals, "let the models vote instead");
  }

  void translationGoesOnWithFewerSentencesOrSaysWhatDidNotFit() {
    std::vector<translation::Wanted> texts;
    for (const char* subject : {"Who", "The king", "The cat"}) {
      for (const char* verb : {"sees", "helps"}) {
        for (const char* object : {"cat", "king"}) texts.push_back({strf("{} {} the {}?", subject, verb, object)});
      }
    }
    const Squeezed squeezed([&](const Reporter& reporter) {
      const TempDir cache;
      qputenv("OUTSPAN_CACHE", cache.path().string());
      translation::Translator translator(fixture("translation/marian"), at::kCPU);
      return join(translator.translate(texts, {"English", "French", 16}, reporter));
    });
    QCOMPARE(squeezed.faults, "");
    VERIFY_CONTAINS(squeezed.refusals, "The translator in ");
    VERIFY_CONTAINS(squeezed.refusals, "lower beams or max_tokens");
    VERIFY_CONTAINS(squeezed.said.warnings, "sentences are now translated 4 at a time");
  }

  void everyLibrarysWayOfRunningOutIsKnown() {
    const Model model = load_model(tiny_model());
    const Batch batch(4, Sequence{std::vector<TokenId>(100, 5)});
    for (const char* message : {"CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
                                "CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
                                "CUDA error: out of memory\nCUDA kernel errors might be reported later."}) {
      Network network(model.config, {});
      network.run(batch, {}, [&] { TORCH_CHECK(network.piece_tokens < 200, message); });
      QCOMPARE(network.piece_tokens, 101);
      VERIFY_CONTAINS(error_of([&] { network.run(batch, {}, [&] { TORCH_CHECK(false, message); }); }),
                      "does not fit in the GPU's memory");
    }
    Network network(model.config, {});
    VERIFY_CONTAINS(error_of([&] { network.run(batch, {}, [] { throw std::bad_alloc(); }); }), "this machine's memory");
    VERIFY_CONTAINS(
        error_of([&] { network.run(batch, {}, [] { TORCH_CHECK(false, "CUDA error: misaligned address"); }); }),
        "LibTorch failed: CUDA error: misaligned address");
  }

  void graphsAreGivenUpFirstAndWithAWord() {
    const Model model = load_model(tiny_model());
    const Batch batch{{{2, 9, 8, 7, 3}}};
    Network network(model.config, {}, {.piece_tokens = 512, .graphs = true});
    Transcript said;
    network.run(batch, said.reporter, [&] {
      Weights gradient;
      network.add_gradient(model.weights, batch, {&span_loss}, {}, 1, gradient);
      TORCH_CHECK_WITH(OutOfMemoryError, !network.graphs, "CUDA out of memory.");
    });
    VERIFY_CONTAINS(said.warnings, "CUDA graphs are given up");
    QCOMPARE(network.piece_tokens, 512);
  }
};

OUTSPAN_TEST(OutOfMemoryTest);
#include "out_of_memory_test.moc"
