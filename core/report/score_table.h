#pragma once

#include <span>

#include "core/analysis/io/table.h"
#include "core/report/score_lines.h"

// The table of results, as the window shows it and as files and the terminal get it.

namespace outspan {

struct ScoreColumn {
  enum class Kind {
    model,
    dataset,
    pooled,
    macro,
    answerable,
    unanswerable,
    answered,
    difference,
    published,
    time,
    method
  };

  Kind kind = Kind::model;
  std::string group;  // "race", "Pooled"; empty outside the pairs of EM and F1
  std::string title;  // "EM", "Training"
  bool is_f1() const { return title == "F1"; }
  bool holds_scores() const { return kind >= Kind::dataset && kind <= Kind::unanswerable; }
  bool numeric() const { return !group.empty(); }
};

struct ScoreCell {
  std::string text;
  std::string detail;           // "± 1.20", "[-0.4, +3.1]", "3 seeds"
  std::optional<double> value;  // to sort by
  bool spoiled = false;         // see ModelWarning
};

// Published scores get columns only if some row has one.
std::vector<ScoreColumn> score_columns(std::span<const ScoreLine> lines);

ScoreCell score_cell(const ScoreLine& line, const ScoreColumn& column);

// For each column, the text of its best score; empty if it holds none, or there is no rival.
Names best_scores(std::span<const ScoreLine> lines, const std::vector<ScoreColumn>& columns);

// A sentence for each mark that the rows carry.
Names score_footnotes(std::span<const ScoreLine> lines);

// The rows' warnings in full, each once, after the names of the models that have it.
Names warning_notes(std::span<const ScoreLine> lines);

// Whether some reading_table() would have this in the row's first cell, as in "tuned § (3 seeds, few, run 2)".
bool is_printed_as(const ModelScores& row, const std::string& text);

// For readers: "45.21 ± 1.20" in one cell, the best in bold, footnotes in the caption and warnings below.
TextTable reading_table(std::span<const ScoreLine> lines);

// For spreadsheets: one number or one fact in each cell.
TextTable data_table(std::span<const ScoreLine> lines);

}  // namespace outspan
