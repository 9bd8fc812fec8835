#pragma once

#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/data/options.h"

namespace outspan {

enum class ProblemKind {
  repaired,       // an answer's offset did not point at its text, and was moved
  unplaced,       // an answer is not in its passage: it scores, but does not train
  repeated_id,    // a question had an earlier one's id, and got a new one
  empty_passage,  // of a question
  empty_question,
  no_answer,      // a question is unlabelled although others in its file are labelled
  contradiction,  // a question is marked unanswerable and has answers; the mark holds
  merged,         // a row repeated a question, and its answers went to that one
};
inline Names names_of(ProblemKind) {
  return {"repaired",       "unplaced",  "repeated-id",   "empty-passage",
          "empty-question", "no-answer", "contradiction", "merged"};
}

struct Problem {
  ProblemKind kind = ProblemKind::repaired;
  std::size_t question = 0;  // index into Dataset::questions
  std::string message;       // a sentence that names the question by its id or its row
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

// Where a record is in its file: a line of text, or else a row.
struct RecordPlace {
  std::size_t number = 0;  // from 1
  bool is_line = true;

  std::string text() const { return strf("{} {}", is_line ? "line" : "row", number); }
};

struct DataReport {
  std::string format;  // for people: "SQuAD JSON", "MRQA", "CSV"
  DataCounts counts;
  std::vector<Problem> problems;  // in the order of the questions
  std::string layout;             // the tool or dataset that it was taken to be from, if any: "Label Studio"
  Columns columns;                // the paths that gave each role something
  Names warnings;                 // sentences about the file as a whole

  std::vector<RecordPlace> places;  // for each question, that of its first record
  // For each record, its question. Rows may share one. Empty unless every record is one row, unlike SQuAD's paragraphs.
  std::vector<std::size_t> row_questions;

  // The first release would not have read the file so, and what it stored for the file must not be reused.
  bool revised = false;
};

// The warnings, and one sentence for each kind of problem in the report, with its count and first case.
std::vector<std::string> summarize_problems(const DataReport& report);

}  // namespace outspan
