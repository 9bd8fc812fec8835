#pragma once

#include <functional>
#include <mutex>

#include "core/analysis/comparison.h"
#include "core/text/english.h"

namespace outspan {

// What a question's words say about a shift of domain. Each is negative, or absent, where it is unknown.
struct Wording {
  float overlap = -1;  // percentage of the question's content words that the gold answer's sentence has too
  float unseen = -1;   // percentage of the content words of both that the training data lacks
  std::optional<PhraseKind> answer_kind;
};

// Works out every row's Wording when the first is asked for, which takes a while. Safe to share by threads.
class Wordings {
 public:
  using Training = std::function<std::vector<Dataset>()>;

  // Without any training data, `unseen` is unknown.
  explicit Wordings(const Comparison& comparison, Training training = {})
      : questions_(comparison.without_models()), training_(std::move(training)) {}

  const Wording& of(Row row) const;

 private:
  void work_out() const;

  Comparison questions_;
  Training training_;
  mutable std::once_flag worked_out_;
  mutable std::vector<Wording> rows_;
};

}  // namespace outspan
