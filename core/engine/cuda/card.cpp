#include "core/engine/cuda/card.h"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "core/base/format.h"

namespace outspan {
namespace {

constexpr int oldest_driver = 525;  // as in packaging/driver.sh
constexpr int volta = 70;
constexpr int turing = 75;
constexpr int ampere = 80;
constexpr std::int64_t smallest_piece = 512;

at::ScalarType fastest_precision(const Card& card) {
  if (!card.tensor_cores) return at::kFloat;
  return card.capability >= ampere ? at::kBFloat16 : at::kHalf;
}

// A tenth is left for cuBLAS and for the gaps between blocks.
std::int64_t usable_bytes(const Card& card) {
  return card.free_bytes - card.free_bytes / 10;
}

std::int64_t piece_in(std::int64_t room, std::int64_t token_bytes) {
  const std::int64_t tokens = room / std::max<std::int64_t>(token_bytes, 1);
  return std::clamp(tokens - tokens % smallest_piece, smallest_piece, largest_piece);
}

}  // namespace

std::string cuda_version_text(int version) {
  return strf("{}.{}", version / 1000, version % 1000 / 10);
}

std::string why_no_card(const CudaFacts& facts) {
  if (facts.build == 0) {
    if (!facts.driver_release) return "this build has no CUDA, and no NVIDIA driver is installed";
    if (*facts.driver_release == 0 || *facts.driver_release >= oldest_driver) {
      return "this build has no CUDA; build with OUTSPAN_TORCH=cuda";
    }
    return strf("the NVIDIA driver is release {}, and CUDA needs {} or later; update the driver, then build again",
                *facts.driver_release, oldest_driver);
  }
  if (facts.driver == 0) {
    return facts.driver_release ? "the NVIDIA driver's library, libcuda.so.1, cannot be loaded; install the whole "
                                  "driver, or start the container with its GPUs"
                                : "no NVIDIA driver is installed; install one if this machine has an NVIDIA card";
  }
  // A driver runs every build of its own major version.
  if (facts.driver / 1000 < facts.build / 1000) {
    return strf("the NVIDIA driver knows CUDA {}, and this build needs {}.0 or later; update the driver",
                cuda_version_text(facts.driver), facts.build / 1000);
  }
  if (facts.visible)
    return strf("CUDA_VISIBLE_DEVICES is '{}', which shows no card; correct or unset it", *facts.visible);
  return strf("the NVIDIA driver gives no card{}; see whether nvidia-smi lists one",
              facts.error.empty() ? "" : strf(" ({})", facts.error));
}

int driver_release_in(const std::string& report) {
  std::istringstream words(report);
  for (std::string word; words >> word;) {
    int release = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), release);
    if (error == std::errc{} && *end == '.') return release;
  }
  return 0;
}

bool has_tensor_cores(int capability, const std::string& name) {
  if (capability != turing) return capability >= volta;
  // A card that is not known to have them runs in fp32, which is right on all of them.
  std::string spaced = name;
  std::ranges::replace(spaced, '-', ' ');
  std::istringstream words(spaced);
  for (std::string word; words >> word;) {
    if (word.starts_with("RTX") || word == "T4" || word == "T4G" || word == "T10" || word == "T40") return true;
  }
  return false;
}

Tactics tactics_for(const Card& card, const Footprint& model, std::optional<at::ScalarType> precision) {
  Tactics tactics{precision.value_or(fastest_precision(card))};
  if (card.capability >= ampere && tactics.precision == at::kBFloat16) tactics.attention = CardAttention::flash;

  std::int64_t room = usable_bytes(card) - model.training(0);
  // Graphs keep a working copy, two gradients and the activations of their largest piece, which nothing else can use.
  // Without tensor cores, kernels take so long that starting them together gains nothing.
  const std::int64_t graph_bytes = 3 * model.weights + largest_graph * model.token;
  tactics.graphs = card.tensor_cores && room - graph_bytes >= largest_graph * model.token;
  if (tactics.graphs) room -= graph_bytes;

  tactics.piece_tokens = piece_in(room, model.token);
  return tactics;
}

std::int64_t answering_piece(const Card& card, const Footprint& model) {
  return piece_in(usable_bytes(card) - model.predicting(), model.answered_token);
}

}  // namespace outspan
