#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/store/answers/index.h"

// Questions and passages that are both trained and scored on.

namespace outspan {

// How many of a dataset's distinct questions and passages some others have too.
struct Leak {
  std::size_t questions = 0;
  std::size_t passages = 0;
};

Leak leak_into(const QuestionKeys& scored, std::span<const QuestionKeys* const> trained);

// What can be told before any questions are read: a sentence for each group that is evaluated on a training file.
Names planned_leaks(const Plan& plan);

struct DatasetInRole {
  std::string role;                  // "ood_train"
  const Dataset* dataset = nullptr;  // null ones are passed over
};

// A passage that two datasets of different roles both have.
struct SharedPassage {
  std::size_t first = 0;  // places among the datasets
  std::size_t second = 0;
  std::size_t question = 0;  // the second's first question on it
};

struct SharedPassages {
  std::vector<SharedPassage> pairs;
  std::vector<std::size_t> counts;  // of each dataset's passages that another role has too
};

SharedPassages shared_passages(std::span<const DatasetInRole> datasets);

}  // namespace outspan
