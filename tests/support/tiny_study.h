#pragma once

#include "core/base/json.h"
#include "tests/support/tiny_model.h"

namespace outspan::test {

// An experiment that evaluates the tiny model, trains it for `steps` updates, and evaluates it again.
inline Json tiny_study(int steps, const Path& questions = tiny_questions()) {
  const Json stage{{"data", {"train"}}, {"steps", steps}, {"batch_size", 2}, {"lr", 1e-3}};
  return {{"version", 1},
          {"name", "tiny"},
          {"data", {{"train", questions}, {"val", questions}}},
          {"evaluate", {"val"}},
          {"models",
           {{{"name", "baseline"}, {"from", tiny_model()}},
            {{"name", "tuned"}, {"from", "baseline"}, {"stages", {stage}}}}}};
}

}  // namespace outspan::test
