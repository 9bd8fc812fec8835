#include "core/data/check.h"

#include <algorithm>
#include <array>

namespace outspan {
namespace {

struct Wording {
  const char* noun;
  const char* outcome;
};

// In the order of ProblemKind.
constexpr auto wordings = std::to_array<Wording>({
    {"answer", "had a wrong offset, now repaired"},
    {"answer", "could not be placed, and will score but not train"},
    {"question", "repeated an id, and got a new one"},
    {"question", "came with an empty passage"},
    {"question", "came without text"},
    {"question", "will neither train nor score; give an answer, or set is_impossible"},
    {"question", "came with answers but will count as unanswerable"},
    {"row", "repeated a question, and went to its first row"},
});

}  // namespace

DataCounts& DataCounts::operator+=(const DataCounts& other) {
  questions += other.questions;
  passages += other.passages;
  unanswerable += other.unanswerable;
  unlabelled += other.unlabelled;
  repaired += other.repaired;
  unplaced += other.unplaced;
  return *this;
}

std::vector<std::string> summarize_problems(const DataReport& report) {
  std::vector<std::string> sentences = report.warnings;
  for (std::size_t index = 0; index < wordings.size(); ++index) {
    const auto kind = static_cast<ProblemKind>(index);
    const auto count = std::ranges::count(report.problems, kind, &Problem::kind);
    if (count == 0) continue;
    const Problem& first = *std::ranges::find(report.problems, kind, &Problem::kind);
    sentences.push_back(strf("{} {}{} {}. {}{}", count, wordings[index].noun, count == 1 ? "" : "s",
                             wordings[index].outcome, count == 1 ? "" : "The first: ", first.message));
  }
  return sentences;
}

}  // namespace outspan
