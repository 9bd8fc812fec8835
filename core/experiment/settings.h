#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/answer_rules.h"
#include "core/base/names.h"
#include "core/experiment/methods.h"
#include "core/text/spacing.h"

namespace outspan {

enum class Order { shuffled, length, rarity };
inline Names names_of(Order) {
  return {"shuffled", "length", "rarity"};
}

enum class Decay { constant, linear, cosine };
inline Names names_of(Decay) {
  return {"constant", "linear", "cosine"};
}

enum class Masking { all_mask, bert };
inline Names names_of(Masking) {
  return {"all-mask", "80-10-10"};
}

enum class LongPassages { slide, truncate };
inline Names names_of(LongPassages) {
  return {"slide", "truncate"};
}

enum class Mention { labelled, likeliest };
inline Names names_of(Mention) {
  return {"labelled", "likeliest"};
}

enum class TaskSampling { uniform, proportional };
inline Names names_of(TaskSampling) {
  return {"uniform", "proportional"};
}

// Everything that decides a training run's weights and curve. The defaults are the papers'; fields.h explains each.
struct TrainSettings {
  Method method{};
  double lr = 3e-5;
  double epochs = 3;
  std::optional<std::int64_t> updates;  // "steps" in files and options
  int batch_size = 16;
  std::uint64_t seed = 42;
  Order order = Order::shuffled;
  std::optional<std::int64_t> eval_every;

  int accumulate = 1;
  double warmup = 0;
  Decay decay = Decay::constant;
  double weight_decay = 0;
  std::optional<double> clip;
  std::optional<double> dropout;
  int max_length = 384;
  int overlap = 128;

  double empty_windows = 1;
  int short_repeats = 1;
  Mention mention = Mention::labelled;
  std::optional<double> freeze;
  double layer_decay = 1;
  double interpolate = 0;

  double temperature = 2;
  double gold_weight = 0.5;
  double agreement = 0;

  double mask_share = 0.15;
  Masking masking = Masking::all_mask;
  std::string mlm_head;
  LongPassages long_passages = LongPassages::slide;

  double inner_lr = 3e-3;
  int inner_steps = 1;
  int tasks = 1;
  TaskSampling task_sampling = TaskSampling::uniform;

  bool operator==(const TrainSettings&) const = default;
};

enum class Quantize { none, int8 };
inline Names names_of(Quantize) {
  return {"none", "int8"};
}

enum class NoAnswer { automatic, allow, never };
inline Names names_of(NoAnswer) {
  return {"auto", "allow", "never"};
}

struct PredictSettings {
  Decoder decoder = Decoder::standard;
  int max_length = 384;
  int overlap = 128;
  int candidates = 20;
  Quantize quantize = Quantize::none;
  int max_answer_tokens = usual_answer_tokens;
  NoAnswer no_answer = NoAnswer::automatic;
  double no_answer_threshold = 0;
  int readings = 1;
  Spacing spacing = Spacing::kept;  // training follows it too, so that a model answers on text like that it learnt from

  bool operator==(const PredictSettings&) const = default;
};

}  // namespace outspan
