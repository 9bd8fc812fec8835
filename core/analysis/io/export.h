#pragma once

#include <string>

#include "core/analysis/comparison.h"
#include "core/analysis/io/table.h"

namespace outspan {

// The columns beside each model's answer. The defaults give the form of paper 1's Table 6.
struct ExportColumns {
  bool id = false;  // and dataset
  bool question = true;
  bool snippet = true;   // the sentences that hold the gold answer and the models'
  bool passage = false;  // all of it
  bool gold = true;
  bool scores = false;  // each model's F1 and kind of error
};

struct Excerpt {
  Rows rows;
  Models models;
  std::string title;  // the caption or heading, such as the filter
  ExportColumns columns;
  Names colours;  // for HTML: "#rrggbb" for each of `models`; may be empty
  Names letters;  // likewise
};

// The different gold answers, with slashes between them.
std::string gold_text(const Question& question);

TextTable excerpt_table(const Comparison& comparison, const Excerpt& excerpt);

// One page, with no script or outside file, that shows each passage with its highlights.
std::string excerpt_html(const Comparison& comparison, const Excerpt& excerpt);

// By extension: .csv, .md, .tex or .html.
void write_excerpt(const Path& file, const Comparison& comparison, const Excerpt& excerpt);

// One model's answers to every question, exactly: the course's CSV, or id → answer JSON, by extension.
void write_submission(const Path& file, const Comparison& comparison, std::size_t model);

}  // namespace outspan
