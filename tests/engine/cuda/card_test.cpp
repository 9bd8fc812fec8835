#include "core/engine/cuda/capture.h"
#include "core/engine/doctor/specimen.h"
#include "core/engine/network.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// Free as on an idle card, on which a context takes about half a gigabyte.
Card card_of(const std::string& name, int capability, double gibibytes) {
  const auto total = static_cast<std::int64_t>(gibibytes * (1 << 30));
  return {name, capability, has_tensor_cores(capability, name), total, total - 500'000'000};
}

Footprint distilbert() {
  return footprint_of(Specimen::config_of(Specimen::distilbert));
}

CudaFacts machine_with(std::vector<Card> cards) {
  return {.build = 12090, .driver = 12020, .driver_release = 535, .cards = std::move(cards)};
}

std::int64_t works(int /*card*/) {
  return 1'000'000'000;
}

// The calls that a capture makes, and the failure that it throws, when those named in `failing` fail.
std::string capture_with(const std::string& failing) {
  std::string story;
  const auto call = [&](const std::string& name) -> std::function<void()> {
    return [&story, &failing, name] {
      story += name + " ";
      if (failing.find(name) != std::string::npos) throw Error(name);
    };
  };
  const std::string thrown =
      error_of([&] { capture({call("begin"), call("end"), call("abandon"), call("instantiate")}, call("work")); });
  return story + "-> " + thrown;
}

}  // namespace

class CardTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void realCardsGetTheirTactics() {
    struct Row {
      Card card;
      at::ScalarType precision;
      CardAttention attention;
      std::int64_t piece_tokens;
      bool graphs;
    };
    using enum CardAttention;
    const Row rows[] = {
        {card_of("NVIDIA GeForce GTX 1060 6GB", 61, 6), at::kFloat, padded, 9216, false},
        {card_of("NVIDIA GeForce GTX 1650", 75, 4), at::kFloat, padded, 4608, false},
        {card_of("Tesla P100-PCIE-16GB", 60, 16), at::kFloat, padded, 33792, false},
        {card_of("Tesla V100-SXM2-16GB", 70, 16), at::kHalf, padded, 23552, true},
        {card_of("Tesla T4", 75, 15), at::kHalf, padded, 20992, true},
        {card_of("NVIDIA GeForce RTX 3050 Laptop GPU", 86, 4), at::kBFloat16, flash, 4608, false},
        {card_of("NVIDIA GeForce RTX 3090", 86, 24), at::kBFloat16, flash, 43520, true},
        {card_of("NVIDIA A100-SXM4-40GB", 80, 40), at::kBFloat16, flash, 65536, true},
        {card_of("NVIDIA H100 80GB HBM3", 90, 80), at::kBFloat16, flash, 65536, true},
        {card_of("NVIDIA GeForce RTX 5090", 120, 32), at::kBFloat16, flash, 62976, true},
    };
    const auto text = [](const Row& row) {
      return strf("{}: {} {} {} {}", row.card.name, precision_name(row.precision),
                  row.attention == flash ? "flash" : "padded", row.piece_tokens, row.graphs);
    };
    for (const Row& row : rows) {
      const Tactics found = tactics_for(row.card, distilbert());
      QCOMPARE(text({row.card, found.precision, found.attention, found.piece_tokens, found.graphs}), text(row));
    }
  }

  void piecesStayWithinTheFreeMemory() {
    const Footprint model = distilbert();
    Card card = card_of("NVIDIA A100", 80, 40);
    for (card.free_bytes = 2'000'000'000; card.free_bytes < card.total_bytes; card.free_bytes += 100'000'000) {
      const Tactics tactics = tactics_for(card, model);
      QCOMPARE_LT(model.training(tactics.piece_tokens + (tactics.graphs ? largest_graph : 0)), card.free_bytes);
    }
    card.free_bytes = 0;
    QCOMPARE(tactics_for(card, model).piece_tokens, 512);
  }

  void cardTooSmallToTrainStillAnswersInLargePieces() {
    const Footprint model = distilbert();
    const Card card = card_of("NVIDIA GeForce MX570", 86, 2);
    QCOMPARE(tactics_for(card, model).piece_tokens, 512);
    const std::int64_t piece = answering_piece(card, model);
    QCOMPARE_GE(piece, 4096);
    QCOMPARE_LT(model.predicting() + piece * model.answered_token, card.free_bytes);
  }

  void debertaIsNotPromisedFlashAttention() {
    const Device ampere{.precision = at::kBFloat16, .forced = true, .card = card_of("NVIDIA A100", 80, 40)};
    const auto tactics_of = [&](const std::string& model) {
      return Network(read_config(fixture("models") / model / "config.json"), ampere).tactics_text();
    };
    VERIFY_CONTAINS(tactics_of("roberta"), "flash attention");
    VERIFY_CONTAINS(tactics_of("deberta-v3"), "padded attention");
  }

  void footprintCountsDistilBertsParameters() { QCOMPARE(distilbert().weights, 4 * 66'362'880); }

  void turingCardsAreToldApartByName() {
    for (const char* name : {"NVIDIA GeForce RTX 2060", "Quadro RTX 4000", "Tesla T4", "GRID T4-16Q", "NVIDIA T4G"}) {
      QVERIFY2(has_tensor_cores(75, name), name);
    }
    for (const char* name : {"NVIDIA GeForce GTX 1660 Ti", "NVIDIA T400", "Quadro T1000", "NVIDIA GeForce MX450"}) {
      QVERIFY2(!has_tensor_cores(75, name), name);
    }
  }

  void forcedBf16GetsNoFlashAttentionBeforeAmpere() {
    QVERIFY(tactics_for(card_of("Tesla T4", 75, 15), distilbert(), at::kBFloat16).attention == CardAttention::padded);
  }

  void autoTakesTheFirstCardThatRunsAKernel() {
    const CudaFacts facts = machine_with({card_of("Tesla K80", 37, 12), card_of("Tesla T4", 75, 15)});
    const auto only_the_second = [](int card) {
      TORCH_CHECK(card == 1, "CUDA error: no kernel image is available for execution on the device\nMore advice.");
      return works(card);
    };
    const Device device = choose_device("auto", facts, only_the_second);
    QCOMPARE(describe(device), "CUDA device 1 (Tesla T4), fp16");
    QCOMPARE(device.card->free_bytes, works(1));
    VERIFY_CONTAINS(error_of([&] { choose_device("cuda:0", facts, only_the_second); }),
                    "cuda:0 (Tesla K80) has compute capability 3.7, for which this LibTorch");
    VERIFY_CONTAINS(error_of([&] { choose_device("cuda:2", facts, works); }), "the last CUDA device is cuda:1");
  }

  void autoFallsBackWithTheReasonThatCudaFailsWith() {
    const auto full = [](int) -> std::int64_t { TORCH_CHECK(false, "CUDA error: out of memory"); };
    const std::pair<CudaFacts, const char*> cases[] = {
        {{.build = 12090}, "no NVIDIA driver is installed"},
        {{.build = 12090, .driver_release = 550}, "libcuda.so.1, cannot be loaded"},
        {{.build = 12090, .driver = 11040, .driver_release = 470}, "knows CUDA 11.4, and this build needs 12.0"},
        {{.build = 12090, .driver = 12020, .visible = ""}, "CUDA_VISIBLE_DEVICES is ''"},
        {{.build = 12090, .driver = 12020, .error = "unknown error"}, "gives no card (unknown error)"},
        {{.driver_release = 470}, "release 470, and CUDA needs 525 or later; update the driver"},
        {{.driver_release = 550}, "build with OUTSPAN_TORCH=cuda"},
        {machine_with({card_of("Tesla T4", 75, 15)}), "cuda:0 (Tesla T4) has no memory left"},
    };
    for (const auto& [facts, reason] : cases) {
      const Device device = choose_device("auto", facts, full);
      QVERIFY(device.place.is_cpu() && device.fell_back);
      VERIFY_CONTAINS(device.why_cpu, reason);
      VERIFY_CONTAINS(describe(device), "(no usable GPU)");
      VERIFY_CONTAINS(error_of([&] { choose_device("cuda", facts, full); }), reason);
      QVERIFY(!choose_device("cpu", facts, full).fell_back);
    }
    QVERIFY(!choose_device("auto", {}, full).fell_back);
  }

  void driversReportGivesItsRelease() {
    QCOMPARE(driver_release_in("NVRM version: NVIDIA UNIX x86_64 Kernel Module  470.256.02  Thu May  2 2024"), 470);
    QCOMPARE(driver_release_in("NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  550.78  Release Build"), 550);
    QCOMPARE(driver_release_in("NVRM version: unknown"), 0);
  }

  void captureIsEndedOnceAndThrowsItsFirstFailure() {
    QCOMPARE(capture_with(""), "begin work end instantiate -> ");
    QCOMPARE(capture_with("work"), "begin work end -> work");
    QCOMPARE(capture_with("instantiate"), "begin work end instantiate -> instantiate");
    QCOMPARE(capture_with("end"), "begin work end abandon -> end");
    QCOMPARE(capture_with("work end abandon"), "begin work end abandon -> work");
    QCOMPARE(capture_with("begin"), "begin abandon -> begin");
  }
};

OUTSPAN_TEST(CardTest);
#include "card_test.moc"
