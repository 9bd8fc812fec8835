#pragma once

#include "core/data/dataset.h"
#include "core/data/probe/probe.h"

namespace outspan {

struct ProbeFacts {
  std::string name;
  std::string does;  // for people
};

// The built-in tests.
std::vector<ProbeFacts> built_in_probes();

// Throws InputError for an unknown test, or a rule that cannot be applied.
void check_probe(const Probe& probe);

// An edited copy of each question that the test applies to, in order; there may be none. A copy names its source, and
// its gold answers have followed the edit.
Dataset probe_dataset(const Dataset& dataset, const Probe& probe);

// What an answer to the original question reads after the edit: a swapped name is swapped in it too.
std::string answer_after(const Dataset& dataset, const Question& question, const Probe& probe,
                         const std::string& answer);

}  // namespace outspan
