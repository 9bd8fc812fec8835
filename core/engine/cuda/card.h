#pragma once

#include <c10/core/ScalarType.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/footprint.h"

// What is known of this machine's GPUs, and what follows from it. Nothing here calls CUDA, so all of it runs in tests.

namespace outspan {

struct Card {
  std::string name;
  int capability = 0;  // 86 for 8.6
  bool tensor_cores = false;
  std::int64_t total_bytes = 0;
  std::int64_t free_bytes = 0;  // known only once the card has been tried
};

// Versions are as CUDA gives them: 12090 for 12.9, and 0 for none.
struct CudaFacts {
  int build = 0;
  int driver = 0;                      // the newest CUDA that it knows
  std::optional<int> driver_release;   // 550, if one is installed; 0 if it does not say
  std::optional<std::string> visible;  // CUDA_VISIBLE_DEVICES
  std::vector<Card> cards;
  std::string error;  // CUDA's own words, if it cannot list the cards
};

// "12.9".
std::string cuda_version_text(int version);

// Why there are no cards, and what to do about it, as a sentence without its full stop.
std::string why_no_card(const CudaFacts& facts);

// The release that the text of /proc/driver/nvidia/version names, or 0.
int driver_release_in(const std::string& report);

// CUDA does not tell: Turing cards have one capability, but the GTX 16 and the small Quadro T series lack them.
bool has_tensor_cores(int capability, const std::string& name);

enum class CardAttention { flash, padded };

// How a card runs a model.
struct Tactics {
  at::ScalarType precision = at::kFloat;
  CardAttention attention = CardAttention::padded;
  std::int64_t piece_tokens = 0;
  bool graphs = false;
};

constexpr std::int64_t largest_piece = 1 << 16;
constexpr std::int64_t largest_graph = 1 << 13;  // tokens; a larger piece keeps the GPU busy without a graph

// The precision is the card's fastest unless one is given.
Tactics tactics_for(const Card& card, const Footprint& model, std::optional<at::ScalarType> precision = {});

// The tokens in a piece when the card only answers, and so holds nothing for training.
std::int64_t answering_piece(const Card& card, const Footprint& model);

}  // namespace outspan
