#pragma once

#include "core/analysis/io/table.h"
#include "core/analysis/scoring/judge.h"
#include "core/analysis/statistics/statistics.h"
#include "core/experiment/plan/plan.h"

namespace outspan {

// What behavioural tests did to models' answers. All of it reads files.

// One model's answers to one dataset, before and after one test.
struct ProbeOutcome {
  struct Pair {
    std::uint32_t source = 0;  // the question's place in the original dataset
    std::uint64_t passage_key = 0;
    Judged before;
    Judged after;
    bool changed = false;  // in normal form, and beyond what the edit itself does to the answer
  };
  Dataset edited;
  std::vector<Pair> pairs;  // for each of its questions
};

bool is_finished(const Path& steps, const PlannedProbe& probe);

// `original` holds the questions of `probe.data`.
ProbeOutcome probe_outcome(const Path& steps, const PlannedProbe& probe, const Dataset& original);

struct ProbeSummary {
  std::int64_t questions = 0;
  Interval changed;  // percentage
  Scores before;     // of the labelled questions
  Scores after;
  Difference difference;  // after minus before; its `em` is not set
};

ProbeSummary summarise(const std::vector<ProbeOutcome::Pair>& pairs);

// A test's outcomes for one model, on all of a group's datasets.
struct ProbeLine {
  std::string model;
  std::string split;
  std::string test;
  std::vector<Dataset> edited;
  ProbeSummary summary;
};

// Of the plan's tests that have finished, in its order.
std::vector<ProbeLine> probe_lines(const Path& steps, const Plan& plan);
TextTable probe_table(const std::vector<ProbeLine>& lines);

}  // namespace outspan
