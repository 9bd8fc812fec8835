#pragma once

#include <span>
#include <string_view>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/answer_rules.h"
#include "core/data/dataset.h"

namespace outspan {

// What a model says about one window. Its first token stands for "no answer here".
struct WindowLogits {
  std::span<const float> start;  // one for each token of the window
  std::span<const float> end;
  std::size_t passage_begin = 0;  // index of the first passage token in `start` and `end`
  std::span<const Span> offsets;  // of this window's passage tokens, in the whole passage
};

struct DecodeOptions {
  Decoder decoder = Decoder::standard;
  int candidates = 20;
  AnswerRules rules;
};

// The best spans over all of a question's windows, each once, with probabilities from a softmax of their logit sums.
// A span has no space at either end. The first is the best that the rules allow, but for cs224n at the usual limit.
// Without any span the answer is empty. The gold answers only set Prediction::gold_out_of_reach.
Prediction decode(const Question& question, std::string_view passage, std::span<const WindowLogits> windows,
                  const DecodeOptions& options);

}  // namespace outspan
