#pragma once

#include <vector>

#include "core/data/formats/mapping/layouts.h"
#include "core/data/formats/value.h"
#include "core/data/options.h"

namespace outspan {

// The members that lead from a record down to its questions: none for a row, `qas` for SQuAD's paragraph.
using QuestionScope = std::vector<const Value*>;

// Where the question's path, or else a usual name, leads in this record.
QuestionScope find_question_scope(const Value& record, const Columns& chosen);

// One place to look for a role's value.
struct Lookup {
  std::size_t depth = 0;  // how far down the scope `key` starts
  std::string key;
  std::string path;            // from the record, for people
  bool chosen = false;         // by the user
  bool first_release = false;  // which looked there too
  bool used = false;

  // A value of the wrong sort is a fault here, whereas under a later name it is taken to be something else.
  bool strict() const { return chosen || first_release; }
};
// The first that has a value holds.
using Lookups = std::vector<Lookup>;

struct AnswerLookups {
  Lookups text;
  Lookups start;
  Lookups end;
};

// The paths of each role, for all records of one shape.
struct Mapping {
  const DataLayout* layout = nullptr;  // none for the usual names alone
  Names scope;                         // as keys
  std::size_t passage_depth = 0;
  bool grouped = false;  // a passage has a list of questions
  Lookups passage, question, id, title, unanswerable, spans, verdict, detected, source_id, order, label_sources;
  std::vector<AnswerLookups> answers;  // several for columns such as answer1 and answer2
};

// The user's choices come first, then the record's layout if it is a known one, then the usual names.
Mapping map_record(const Value& record, const QuestionScope& scope, const Columns& chosen, bool json);

}  // namespace outspan
