#pragma once

#include <ATen/ATen.h>

#include "core/data/read.h"
#include "core/engine/doctor/specimen.h"
#include "core/engine/encoders/model.h"
#include "core/engine/torch_engine.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"

namespace outspan::test {

// NaN if either holds one, and every comparison with NaN fails.
inline double largest_difference(const at::Tensor& a, const at::Tensor& b) {
  return a.sizes() == b.sizes() ? (a.to(at::kDouble) - b.to(at::kDouble)).abs().max().item<double>() : NAN;
}

inline double largest_difference(const Weights& a, const Weights& b) {
  if (a.size() != b.size()) return NAN;
  std::vector<double> differences;
  for (const auto& [name, tensor] : a) differences.push_back(largest_difference(tensor, b.at(name)));
  return at::tensor(differences, at::kDouble).max().item<double>();
}

// Eight updates on the tiny questions.
inline TrainJob tiny_job(const Path& folder, Method method = {}) {
  TrainJob job{tiny_model(), {read_dataset(tiny_questions())}};
  job.settings = {.method = method, .lr = 1e-3, .updates = 8, .batch_size = 2, .eval_every = 3};
  job.folder = folder;
  if (facts_of(method).has_teachers()) job.lessons = made_up_lessons(job.data);
  return job;
}

// Keeps what a reporter is told.
struct Transcript {
  std::string notes;
  std::string warnings;
  Reporter reporter{.note = [this](const std::string& text) { notes += text + '\n'; },
                    .warn = [this](const std::string& text) { warnings += text + '\n'; }};
};

}  // namespace outspan::test

#define VERIFY_BELOW(value, limit)                                                     \
  do {                                                                                 \
    const double value_ = (value);                                                     \
    QVERIFY2(value_ < (limit), (#value " is " + outspan::strf("{}", value_)).c_str()); \
  } while (false)
