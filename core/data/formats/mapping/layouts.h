#pragma once

#include <vector>

#include "core/base/names.h"

namespace outspan {

// The paths that each role is looked for under, best first. They start beside the question.
struct RolePaths {
  Names passage;
  Names question;
  Names answer;
  Names start;
  Names end;
  Names id;
  Names title;
  Names unanswerable;
  Names spans;      // taken as answers only where they hold offsets
  Names verdict;    // on the answers, or on each: one that is rejected is no answer
  Names detected;   // MRQA's spans, beside the answers that score
  Names source_id;  // these three are Outspan's own
  Names order;
  Names label_sources;
};

// How one tool or dataset lays out its records, where that goes beyond the usual names.
struct DataLayout {
  std::string name;
  std::vector<Names> marks;  // a record has one path of each list; "path=word" asks for that value too
  RolePaths paths;           // tried before the usual ones
  std::string none;          // the word that it gives an unanswerable question
};

const std::vector<DataLayout>& known_layouts();

// The usual names come in two lists, because a file that needs only the first is read as it always was.
const RolePaths& first_release_paths(bool json);
const RolePaths& later_paths();

// Every name that a role has in a file of no known layout.
Names usual_paths(Names RolePaths::* role);

}  // namespace outspan
