#include "core/engine/training/update.h"

#include <ATen/ATen.h>

#include "core/engine/depth.h"
#include "core/engine/methods/table.h"

namespace outspan {
namespace {

Pass training_pass(const Network& network, const TrainSettings& settings, std::int64_t index) {
  Pass pass{network.kernels, network.config.dropout, Random(settings.seed, "dropout", index).next()};
  if (settings.dropout) pass.dropout = dropout_at(network.config, *settings.dropout);
  // A meta-learner's inner steps adapt every weight, so its update needs the gradient of them all.
  if (!facts_of(settings.method).draws_tasks()) pass.frozen_depth = frozen_depth(settings, network.config);
  pass.temperature = settings.temperature;
  return pass;
}

std::int64_t tokens_in(const Draw& draw) {
  std::int64_t tokens = count_tokens(draw.batch) + count_tokens(draw.episode.query);
  for (const Batch& batch : draw.episode.support) tokens += count_tokens(batch);
  return tokens;
}

}  // namespace

UpdateGradient update_gradient(Network& network, const Model& model, Examples& examples, std::int64_t update,
                               const TrainSettings& settings, const Reporter& reporter) {
  const bool draws_tasks = facts_of(settings.method).draws_tasks();
  const std::int64_t draws = examples.draws_in_update();
  const std::int64_t first = update * draws;
  const double share = 1.0 / static_cast<double>(draws);
  const Batch sample = draws_tasks ? examples.episode(first).support[0] : examples.batch(first);
  UpdateGradient result;
  network.run(sample, reporter, [&] {
    result = {};
    std::map<std::string, std::vector<at::Tensor>> losses;
    for (std::int64_t index = first; index < first + draws; ++index) {
      Draw draw{network, model.weights, model.tokenizer, settings, index, training_pass(network, settings, index),
                share};
      if (draws_tasks) {
        draw.episode = examples.episode(index);
      } else {
        draw.batch = examples.batch(index);
      }
      for (const auto& [metric, loss] : gradient_function(settings.method)(draw, result.gradient)) {
        losses[metric].push_back(loss);
      }
      result.tokens += tokens_in(draw);
    }
    for (const auto& [metric, each] : losses) result.losses[metric] = at::stack(each).mean();
  });
  const int frozen = frozen_depth(settings, network.config);
  std::erase_if(result.gradient, [&](const auto& part) { return depth_of(part.first, network.config) <= frozen; });
  return result;
}

}  // namespace outspan
