#pragma once

#include <string>
#include <vector>

#include "core/base/names.h"

namespace outspan {

enum class ProblemKind {
  repaired,       // an answer's offset did not point at its text, and was moved
  unplaced,       // an answer is not in its passage: it scores, but does not train
  repeated_id,    // a question had an earlier one's id, and got a new one
  empty_passage,  // of a question
  empty_question,
  no_answer,      // a question is unlabelled although others in its file are labelled
  contradiction,  // a question is marked unanswerable and has answers; the mark holds
};
inline Names names_of(ProblemKind) {
  return {"repaired", "unplaced", "repeated-id", "empty-passage", "empty-question", "no-answer", "contradiction"};
}

struct Problem {
  ProblemKind kind = ProblemKind::repaired;
  std::size_t question = 0;  // index into Dataset::questions
  std::string message;       // a sentence that names the question's id
  bool declared = false;     // the file itself says so, as those that Outspan writes do
};

struct DataCounts {
  std::size_t questions = 0;
  std::size_t passages = 0;
  std::size_t unanswerable = 0;
  std::size_t unlabelled = 0;
  std::size_t repaired = 0;  // answers
  std::size_t unplaced = 0;  // answers

  DataCounts& operator+=(const DataCounts& other);
};

struct DataReport {
  std::string format;  // for people: "SQuAD JSON", "MRQA", "CSV"
  DataCounts counts;
  std::vector<Problem> problems;  // in the order of the questions
};

// One sentence for each kind of problem in the report, with its count and first case.
std::vector<std::string> summarize_problems(const DataReport& report);

}  // namespace outspan
