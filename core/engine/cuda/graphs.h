#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>

#include <set>

#include "core/engine/cuda/runtime.h"
#include "core/engine/gradients.h"

namespace outspan {

// piece_gradients() as CUDA graphs. Starting a small batch's several hundred kernels one by one takes longer than
// running them. A graph has fixed shapes, so a sequence that no loss reads fills each piece up to one of a few sizes.
class Graphs {
 public:
  Graphs(EncoderConfig config, const Device& device);

  // In fp32, by the names that in_precision() gives. Nothing if the piece is better run in the plain way.
  std::optional<PieceGradients> gradients(const Weights& weights, std::span<const Sequence> piece,
                                          const Objective& objective, const Pass& pass, const at::Tensor& factors);

  // Whether it holds any of the device's memory.
  bool in_use() const { return !working_.empty(); }

  // Why graphs were given up; empty while they work. Each objective's first graph is checked against a plain run.
  const std::string& failure() const { return failure_; }

 private:
  struct Recording {
    std::shared_ptr<Packed> input;
    Recorder::Work replay;
  };

  // Gives the copy of `factors` that graphs read.
  at::Tensor load(const Weights& weights, const at::Tensor& factors);
  Recording record(const Packed& input, const Objective& objective, const Pass& pass, const at::Tensor& factors);

  EncoderConfig config_;
  Device device_;
  Weights working_;                             // these two are what every graph reads
  std::map<std::int64_t, at::Tensor> factors_;  // by their number
  Recorder recorder_;
  std::map<std::pair<Objective, std::array<double, 8>>, Recording> recordings_;
  std::set<Objective> checked_;
  std::string failure_;
};

}  // namespace outspan
