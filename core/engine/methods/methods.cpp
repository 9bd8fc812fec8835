#include "core/engine/methods/methods.h"

#include <ATen/ATen.h>

namespace outspan {
namespace {

Weights sgd_step(const Weights& weights, const Weights& slope, double rate) {
  Weights stepped = weights;
  for (const auto& [name, part] : slope) stepped[name] = weights.at(name).add(part, -rate);
  return stepped;
}

Pass training_pass(const Network& network, const TrainSettings& settings, std::int64_t index) {
  Pass pass{network.kernels, network.config.dropout, Random(settings.seed, "dropout", index).next()};
  if (const auto rate = settings.dropout) {
    const bool like_bert = network.config.token_types > 0;
    pass.dropout = {*rate, *rate, like_bert ? *rate : 0, like_bert ? 0 : *rate};
  }
  return pass;
}

}  // namespace

Objective heads_of(Method method) {
  return {method != Method::mlm, method == Method::mlm || method == Method::mlm_qa || method == Method::mlm_qalt};
}

Lesson lesson(Examples& examples, std::int64_t index, const TrainSettings& settings, const Tokenizer& tokenizer) {
  Lesson lesson{examples.batch(index), heads_of(settings.method)};
  // The paper counts from 1, and gives the odd batches to masked LM.
  if (settings.method == Method::mlm_qalt) lesson.objective = {.qa = index % 2 == 1, .mlm = index % 2 == 0};
  if (lesson.objective.mlm) {
    mask_tokens(lesson.batch, settings.mask_share, settings.masking, tokenizer, Random(settings.seed, "mask", index));
  }
  return lesson;
}

at::Tensor add_meta_gradient(const Network& network, const Weights& weights, const Episode& episode,
                             const TrainSettings& settings, const Pass& pass, double scale, Weights& gradient) {
  const bool second_order = settings.method == Method::maml;
  const auto support_pass = [&](std::size_t step) {
    // The Hessian's pass must repeat this one's dropout, and on a GPU only the same kernels draw the same masks.
    const Kernels kernels = second_order && network.device.place.is_cuda() ? Kernels::plain : pass.kernels;
    return Pass{kernels, pass.dropout, Random(pass.seed, "support", step).next()};
  };

  Weights adapted = weights;
  std::vector<Weights> path;  // the weights before each inner step
  at::Tensor loss;
  for (std::size_t step = 0; step < episode.support.size(); ++step) {
    Weights slope;
    loss = network.add_gradient(adapted, episode.support[step], {}, support_pass(step), 1, slope).qa;
    if (second_order) path.push_back(adapted);
    // Reptile's (weights - adapted) / inner_lr is the sum of the slopes (Nichol et al., 2018).
    if (settings.method == Method::reptile) add_scaled(gradient, slope, scale);
    adapted = sgd_step(adapted, slope, settings.inner_lr);
  }
  if (settings.method == Method::reptile) return loss;
  if (!second_order) return network.add_gradient(adapted, episode.query, {}, pass, scale, gradient).qa;

  // The chain rule through each inner step multiplies by I - inner_lr × H (Finn et al., 2017).
  Weights slope;
  loss = network.add_gradient(adapted, episode.query, {}, pass, 1, slope).qa;
  adapted.clear();
  for (; !path.empty(); path.pop_back()) {
    const std::size_t step = path.size() - 1;
    add_scaled(slope, network.hessian_times(path[step], episode.support[step], support_pass(step), slope),
               -settings.inner_lr);
  }
  add_scaled(gradient, slope, scale);
  return loss;
}

UpdateGradient update_gradient(Network& network, const Weights& weights, Examples& examples, std::int64_t update,
                               const TrainSettings& settings, const Tokenizer& tokenizer, const Reporter& reporter) {
  const bool meta = is_meta(settings.method);
  const std::int64_t draws = settings.accumulate * (meta ? settings.tasks : 1);
  const std::int64_t first = update * draws;
  const double scale = 1.0 / static_cast<double>(draws);
  UpdateGradient result;
  network.run(meta ? examples.episode(first).support[0] : examples.batch(first), reporter, [&] {
    result = {};
    for (std::int64_t index = first; index < first + draws; ++index) {
      const Pass pass = training_pass(network, settings, index);
      Losses losses;
      if (meta) {
        const Episode episode = examples.episode(index);
        losses.qa = add_meta_gradient(network, weights, episode, settings, pass, scale, result.gradient);
        for (const Batch& batch : episode.support) result.tokens += count_tokens(batch);
        result.tokens += count_tokens(episode.query);
      } else {
        const auto [batch, objective] = lesson(examples, index, settings, tokenizer);
        losses = network.add_gradient(weights, batch, objective, pass, scale, result.gradient);
        result.tokens += count_tokens(batch);
      }
      if (losses.qa.defined()) result.qa_losses.push_back(losses.qa);
      if (losses.mlm.defined()) result.mlm_losses.push_back(losses.mlm);
    }
  });
  return result;
}

}  // namespace outspan
