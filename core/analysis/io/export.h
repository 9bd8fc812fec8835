#pragma once

#include <string>

#include "core/analysis/filter/filter.h"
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
  bool marks = true;    // stars, tags and notes, each if any of the rows has one
};

struct Excerpt {
  Rows rows;
  Models models;
  std::string title;  // the caption or heading, such as the filter
  ExportColumns columns;
  Names colours;  // for HTML: "#rrggbb" for each of `models`; may be empty
  Names letters;  // likewise, and for LaTeX
  std::unordered_map<Row, Marks> marks;

  // Of one of `models`, by its place there.
  std::string letter(std::size_t model) const;
};

struct ExcerptColumn {
  std::string title;
  std::function<std::string(Row)> text;
  bool numeric = false;
  std::optional<std::size_t> model;             // the place in Excerpt::models of the model whose answers it holds
  std::function<std::vector<Span>(Row)> parts;  // of the passage, if the text is made of such
};

// The columns refer to both arguments.
std::vector<ExcerptColumn> excerpt_columns(const Comparison& comparison, const Excerpt& excerpt);
// Those of them that hold stars, tags and notes.
std::vector<ExcerptColumn> mark_columns(const Excerpt& excerpt);

std::optional<Span> first_gold_span(const Question& question);
std::vector<Span> answer_spans(const Comparison& comparison, const Models& models, Row row);

// The different gold answers, with slashes between them.
std::string gold_text(const Question& question);

TextTable excerpt_table(const Comparison& comparison, const Excerpt& excerpt);

// One page, with no script or outside file, that shows each passage with its highlights.
std::string excerpt_html(const Comparison& comparison, const Excerpt& excerpt);

// LaTeX with the spans marked in the passage: a row for each question, or a block, which suits many models.
std::string excerpt_latex_table(const Comparison& comparison, const Excerpt& excerpt);
std::string excerpt_latex_examples(const Comparison& comparison, const Excerpt& excerpt);

// One model's answers to every question, exactly: the course's CSV, or id → answer JSON, by extension.
void write_submission(const Path& file, const Comparison& comparison, std::size_t model);

}  // namespace outspan
