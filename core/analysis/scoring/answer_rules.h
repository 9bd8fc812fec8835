#pragma once

namespace outspan {

constexpr int usual_answer_tokens = 30;

// What a model was allowed to answer on one dataset, and how often it read.
struct AnswerRules {
  int max_answer_tokens = usual_answer_tokens;
  bool may_abstain = false;
  double no_answer_threshold = 0;  // by how much "no answer" must beat the best span's sum of logits
  int readings = 1;

  const char* no_answer() const { return may_abstain ? "allow" : "never"; }
  bool operator==(const AnswerRules&) const = default;
};

}  // namespace outspan
