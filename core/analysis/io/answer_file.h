#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/base/files.h"
#include "core/data/dataset.h"

// Predictions as other tools exchange them: by question id, and often as text alone.

namespace outspan {

struct AnswerSet {
  std::string name;  // the file's, or the column's in a wide file
  std::map<std::string, Prediction> by_id;
  // The offsets that the file gives, in code points, by id and rank from 0.
  std::map<std::pair<std::string, std::size_t>, std::int64_t> starts;
  bool scores_left_out = false;  // the file has scores that are not probabilities
};

// Reads any container and layout that docs/scores.md lists. A wide table gives a set for each model's column, and
// "FILE#COLUMN" picks one.
std::vector<AnswerSet> read_answer_sets(const std::string& file);

// The file and the column, if any, that "FILE#COLUMN" names.
std::pair<Path, std::string> split_answer_source(const std::string& file);

// As read_answer_sets, but refuses a file of several models, naming its columns.
AnswerSet read_answer_set(const std::string& file);

// Adds a dataset's predictions. Throws InputError if the set already has one of its ids.
void add_answers(AnswerSet& set, const Dataset& dataset, const Predictions& predictions);

// Throws InputError unless the name ends in .json or .csv. Call it before long work.
void check_answer_file_name(const Path& file);

// The best answers, sorted by id: id → answer JSON, or the course's submission CSV, by the file's extension.
void write_answer_set(const Path& file, const AnswerSet& set);

// The ids of the questions that an import could not take at face value.
struct ImportReport {
  std::size_t matched = 0;
  Names missing;                 // in the data, not in the file
  Names unknown;                 // in the file, not in the data
  Names shared;                  // used by several of the datasets, which all get the one answer
  Names not_in_passage;          // still scored, but not highlighted
  Names ambiguous;               // the text occurs more than once, so its place is a guess
  Names placeholders;            // a word such as "empty" that a tool writes for no answer, and is read as that
  bool scores_left_out = false;  // as in AnswerSet

  // One sentence for each list that is not empty, with the first few ids.
  Names warnings() const;
};

struct PlacedAnswers {
  std::vector<Predictions> predictions;  // for each dataset
  ImportReport report;
};

// Matches answers to questions and finds them in their passages.
PlacedAnswers place_answers(const AnswerSet& set, std::span<const Dataset> datasets);

// Throws InputError if the set answered none of the questions.
void require_match(const AnswerSet& set, const ImportReport& report);

}  // namespace outspan
