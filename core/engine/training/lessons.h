#pragma once

#include <optional>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/data/dataset.h"
#include "core/data/windows.h"
#include "core/engine/batch.h"
#include "core/experiment/settings.h"

namespace outspan {

// What teachers answered to one dataset, as targets for a student's tokens. A teacher's answers are spans of the
// passage's text, so the two need not share a tokenizer.
class Lessons {
 public:
  Lessons(const Dataset& dataset, const Predictions& answers, const TrainSettings& settings);

  // False for a copy whose own answer the teachers do not bear out.
  bool teaches(std::uint32_t question) const { return !lessons_[question].spans.empty(); }
  // Whether the window holds the gold answer or, without one, the teachers' best. Each window holds "no answer".
  bool holds_answer(const Windows& windows, const Window& window) const;
  // A span that is not wholly in the window counts as "no answer here".
  std::vector<Targets> targets(const Windows& windows, const Window& window) const;

 private:
  struct Share {
    std::optional<Span> span;
    float share = 0;
  };
  struct Lesson {
    std::vector<Share> spans;  // best first; the shares sum to 1
    bool has_gold = false;
    bool unanswerable = false;
  };
  std::vector<Lesson> lessons_;
  float gold_weight_;
};

}  // namespace outspan
