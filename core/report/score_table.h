#pragma once

#include <span>

#include "core/analysis/io/table.h"
#include "core/report/model_scores.h"

// The table of results, as the window shows it and as files and the terminal get it.

namespace outspan {

struct ScoreColumn {
  enum class Kind { model, dataset, pooled, macro, difference, published, time, method };

  Kind kind = Kind::model;
  std::string group;  // "race", "Pooled"; empty outside the pairs of EM and F1
  std::string title;  // "EM", "Training"
  bool is_f1() const { return title == "F1"; }
  bool numeric() const { return !group.empty(); }
};

struct ScoreCell {
  std::string text;
  std::string detail;           // "± 1.20", "[-0.4, +3.1]", "3 seeds"
  std::optional<double> value;  // to sort by
};

// A row, with its difference from the reference if that is known.
struct ScoreLine {
  const ModelScores* scores = nullptr;
  std::optional<Difference> difference;
  std::string reference;
};

// Published scores get columns only if some row has one.
std::vector<ScoreColumn> score_columns(std::span<const ScoreLine> lines, bool differences);

ScoreCell score_cell(const ScoreLine& line, const ScoreColumn& column);

// A sentence for each mark that the rows carry.
Names score_footnotes(std::span<const ScoreLine> lines);

// For readers: "45.21 ± 1.20" in one cell, and the footnotes in the caption.
TextTable reading_table(std::span<const ScoreLine> lines);

// For spreadsheets: one number or one fact in each cell.
TextTable data_table(std::span<const ScoreLine> lines);

}  // namespace outspan
