#include "core/engine/inference/predictor.h"

#include <ATen/ATen.h>

#include "core/analysis/scoring/decode.h"
#include "core/base/hash.h"
#include "core/base/interrupt.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/kernels/cpu.h"
#include "core/engine/out_of_memory.h"
#include "core/experiment/answering.h"
#include "core/experiment/engine.h"

namespace outspan {
namespace {

using QuestionWindows = std::span<const Window>;

std::vector<QuestionWindows> by_question(std::span<const Window> windows) {
  std::vector<QuestionWindows> questions;
  while (!windows.empty()) {
    const auto other =
        std::ranges::find_if(windows, [&](const Window& w) { return w.question != windows[0].question; });
    questions.emplace_back(windows.begin(), other);
    windows = {other, windows.end()};
  }
  return questions;
}

constexpr std::int64_t most_kept_tokens = 1 << 24;  // 128 MB

std::string key_of(const Batch& batch, const std::string& weights) {
  Hasher hasher;
  hasher.add(weights);
  for (const Sequence& sequence : batch) {
    hasher.add(strf(" {} {} ", sequence.ids.size(), sequence.second_at));
    hasher.add({reinterpret_cast<const char*>(sequence.ids.data()), std::span(sequence.ids).size_bytes()});
  }
  return hasher.finish();
}

// The weights in the precision that answers fastest, or as they are if there is no room for a copy.
Weights working_copy(const Weights& weights, const Network& network, bool int8, std::size_t windows, KeptLogits* kept,
                     const Reporter& reporter) {
  constexpr std::size_t windows_worth_packing = 8;
  const bool packs = windows >= windows_worth_packing;
  const std::string copied = kept ? strf("{} {} {}", kept->model, int8, int8 || packs) : "";
  if (kept && kept->copied == copied) return kept->copy;
  try {
    Weights copy = int8 ? quantized(weights, input_centres(network.config, weights))
                        : in_precision(weights, network.device.precision);
    if (!int8 && packs) copy = prepacked(copy);
    if (kept) std::tie(kept->copied, kept->copy) = std::tie(copied, copy);
    return copy;
  } catch (const std::exception& error) {
    if (!is_out_of_memory(error)) throw;
    release_cached_blocks();
    reporter.warn("The device has no room for a second copy of the weights, so it answers in fp32, which is slower.");
    return weights;
  }
}

struct Answerer {
  Network& network;
  const Dataset& dataset;
  const Windows& windows;
  DecodeOptions options;
  const Reporter& reporter;
  KeptLogits* kept;
  Predictions predictions = Predictions(dataset.questions.size());

  void answer(const Weights& weights, std::span<const QuestionWindows> questions) {
    const std::string activity = "Answering " + dataset.name;
    for (std::size_t done = 0; done < questions.size();) {
      throw_if_interrupted();
      reporter.progress({activity, static_cast<std::int64_t>(done), std::ssize(questions)});
      Batch batch;
      const std::size_t first = done;
      for (std::int64_t tokens = 0; done < questions.size() && tokens < 8 * network.piece_tokens; ++done) {
        for (const Window& window : questions[done]) {
          batch.push_back(sequence_of(windows, window));
          tokens += window.length();
        }
      }
      decode_block(logits_of(weights, batch), questions.subspan(first, done - first));
    }
    if (!questions.empty()) reporter.progress({activity, std::ssize(questions), std::ssize(questions)});
  }

  // [2, T]
  at::Tensor logits_of(const Weights& weights, const Batch& batch) {
    const auto precision = at::toString(weights.at("layer.0.up.weight").scalar_type());
    const std::string key = kept ? key_of(batch, strf("{} {}", kept->model, precision)) : "";
    if (kept && kept->blocks.contains(key)) return kept->blocks[key];
    at::Tensor logits;
    network.run(batch, reporter, [&] { logits = network.logits(weights, batch).t().contiguous(); });
    if (!kept) return logits;
    if (kept->tokens > most_kept_tokens) *kept = {kept->model};
    kept->tokens += logits.size(1);
    return kept->blocks[key] = logits;
  }

  void decode_block(const at::Tensor& logits, std::span<const QuestionWindows> questions) {
    if (!logits.isfinite().all().item<bool>()) {
      throw Diverged("The model's scores are no longer finite; train it again with a lower learning rate.");
    }
    const float* start = logits.data_ptr<float>();
    std::vector<std::vector<WindowLogits>> scores;
    for (const QuestionWindows& own : questions) {
      scores.emplace_back();
      for (const Window& window : own) {
        const auto length = static_cast<std::size_t>(window.length());
        scores.back().push_back(
            {{start, length}, {start + logits.size(1), length}, window.passage_at, windows.spans(window)});
        start += length;
      }
    }
    // One thread takes about as long over a window as a fast card does.
    run_tasks(std::ssize(questions), [&](std::int64_t index) {
      const std::size_t number = questions[index][0].question;
      const Question& question = dataset.questions[number];
      predictions[number] = decode(question, dataset.passage_of(question), scores[index], options);
    });
  }
};

}  // namespace

bool is_close_call(const Prediction& prediction) {
  constexpr float margin = 0.15F;  // in bf16 a span's score moves by a few hundredths
  const std::vector<Candidate>& best = prediction.candidates;
  return best.size() > 1 && *best[0].probability < *best[1].probability * std::exp(margin);
}

Predictions answer_questions(Network& network, const Weights& weights, const Dataset& dataset, const Windows& windows,
                             const PredictSettings& settings, const Reporter& reporter, KeptLogits* kept) {
  const DecodeOptions options{settings.decoder, settings.candidates, answer_rules(settings, dataset)};
  Answerer answerer{network, dataset, windows, options, reporter, kept};
  const std::vector<QuestionWindows> questions = by_question(windows.all());
  const bool int8 = predicts_in_int8(network.device, settings.quantize);
  try {
    answerer.answer(working_copy(weights, network, int8, windows.size(), kept, reporter), questions);
  } catch (const Diverged&) {
    if (network.device.precision != at::kHalf) throw;
    answerer.answer(weights, questions);
    reporter.warn("The model overflows fp16, so it answers in fp32, which is slower.");
  }
  return std::move(answerer.predictions);
}

}  // namespace outspan
