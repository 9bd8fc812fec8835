#include "core/report/score_table.h"

#include <algorithm>
#include <set>

#include "core/report/row_answering.h"

namespace outspan {
namespace {

using Kind = ScoreColumn::Kind;

std::string points(double value) {
  return strf("{:.2f}", value);
}

std::optional<SeedScores> scores_in(const ModelScores& row, const ScoreColumn& column) {
  if (column.kind == Kind::pooled) return row.pooled;
  if (column.kind == Kind::macro) return row.macro;
  if (column.kind == Kind::answerable) return answerable_scores(row);
  if (column.kind == Kind::unanswerable) return unanswerable_scores(row);
  const auto found = row.datasets.find(column.group);
  return found == row.datasets.end() ? std::nullopt : std::optional(found->second);
}

ScoreCell model_cell(const ModelScores& row) {
  ScoreCell cell{row.name, row.run_name};
  if (row.selection == Selection::reported) cell.text += " †";
  if (row.scale < 1) cell.text += " ‡";
  if (!row.warnings.empty()) cell.text += " §";
  if (row.planned_seeds > 1) {
    const bool all = row.seeds.size() == row.planned_seeds;
    cell.detail = strf("{}{} seeds, {}", all ? "" : strf("{} of ", row.seeds.size()), row.planned_seeds, row.run_name);
  }
  return cell;
}

bool shares_run_name(const ModelScores& row, std::span<const ScoreLine> lines) {
  return !row.is_import() && std::ranges::any_of(lines, [&](const ScoreLine& line) {
    return line.scores->run != row.run && line.scores->run_name == row.run_name;
  });
}

// A table names the run only if it has several, and numbers it only if another has its name.
std::string model_detail(const ModelScores& row, bool named, bool numbered) {
  if (!named) return row.planned_seeds > 1 ? strf("{} seeds", row.seeds.size()) : "";
  return model_cell(row).detail + (numbered ? strf(", run {}", row.run) : "");
}

std::string joined(const ScoreCell& cell, bool numeric) {
  if (cell.detail.empty()) return cell.text;
  return numeric ? cell.text + " " + cell.detail : strf("{} ({})", cell.text, cell.detail);
}

std::string selection_text(Selection selection) {
  if (selection == Selection::none) return "no selection";
  return selection == Selection::reported ? "selected on reported" : name_of(selection) + " selection";
}

std::string decoder_text(const ModelScores& row) {
  std::string text = name_of(*row.decoder);
  for (const std::string& rule : unusual_rules(row)) text += ", " + rule;
  return text;
}

// The numbers behind a cell of a numeric column, each with what its column adds to the title.
std::vector<std::pair<std::string, std::optional<double>>> numbers_in(const ScoreLine& line,
                                                                      const ScoreColumn& column) {
  const std::optional<double> value = score_cell(line, column).value;
  if (column.kind == Kind::published) return {{"", value}};
  if (column.kind == Kind::difference) {
    if (!line.difference) return {{"", {}}, {" low", {}}, {" high", {}}};
    const Interval& interval = column.is_f1() ? line.difference->f1 : line.difference->em;
    return {{"", value}, {" low", interval.low}, {" high", interval.high}};
  }
  const std::optional<SeedScores> scores = scores_in(*line.scores, column);
  if (!scores || scores->seeds < 2) return {{"", value}, {" SD", {}}};
  return {{"", value}, {" SD", (column.is_f1() ? scores->f1 : scores->em).sd}};
}

}  // namespace

std::vector<ScoreColumn> score_columns(std::span<const ScoreLine> lines) {
  std::set<std::string> datasets;
  bool published = false;
  bool unlabelled = false;
  for (const ScoreLine& line : lines) {
    for (const auto& [dataset, scores] : line.scores->datasets) datasets.insert(dataset);
    published = published || line.scores->published;
    unlabelled = unlabelled || line.scores->unlabelled_answers > 0;
  }
  std::vector<ScoreColumn> columns{{Kind::model, "", "Model"}};
  const auto add_pair = [&](Kind kind, const std::string& group) {
    columns.insert(columns.end(), {{kind, group, "EM"}, {kind, group, "F1"}});
  };
  for (const std::string& dataset : datasets) add_pair(Kind::dataset, dataset);
  if (datasets.size() > 1) {
    add_pair(Kind::pooled, "Pooled");
    add_pair(Kind::macro, "Macro");
  }
  if (std::ranges::any_of(lines, [](const ScoreLine& line) { return unanswerable_scores(*line.scores).has_value(); })) {
    add_pair(Kind::answerable, "Answerable");
    add_pair(Kind::unanswerable, "Unanswerable");
  }
  if (unlabelled) columns.push_back({Kind::answered, "", "Answers without labels"});
  if (std::ranges::any_of(lines, &ScoreLine::compared)) add_pair(Kind::difference, "Difference");
  if (published) add_pair(Kind::published, "Published");
  columns.insert(columns.end(), {{Kind::time, "", "Training"}, {Kind::method, "", "Decoder"}});
  return columns;
}

ScoreCell score_cell(const ScoreLine& line, const ScoreColumn& column) {
  const ModelScores& row = *line.scores;
  switch (column.kind) {
    case Kind::model:
      return model_cell(row);
    case Kind::time:
      return {row.train_seconds > 0 ? duration_text(row.train_seconds) : "", "", row.train_seconds};
    case Kind::method:
      return row.decoder ? ScoreCell{decoder_text(row), selection_text(row.selection)} : ScoreCell{"unknown"};
    case Kind::answered:
      return {std::to_string(row.unlabelled_answers), "", static_cast<double>(row.unlabelled_answers)};
    case Kind::published: {
      if (!row.published) return {};
      const double value = column.is_f1() ? row.published->f1 : row.published->em;
      return {points(value) + (row.unlike_published.empty() ? "" : "*"), "", value};
    }
    case Kind::difference: {
      if (!line.difference) return {};
      const Interval& by = column.is_f1() ? line.difference->f1 : line.difference->em;
      const char* mark = line.warning().empty() ? "" : "¶";
      return {strf("{:+.2f}", by.difference), strf("[{:+.1f}, {:+.1f}]{}", by.low, by.high, mark), by.difference};
    }
    default: {
      const std::optional<SeedScores> scores = scores_in(row, column);
      if (!scores) return {};
      const Spread& spread = column.is_f1() ? scores->f1 : scores->em;
      const bool spoiled = row.spoiled_on(column.kind == Kind::dataset ? column.group : "");
      const std::string deviation = scores->seeds > 1 ? "± " + points(spread.sd) : "";
      return {points(spread.mean) + (spoiled ? "§" : ""), deviation, spread.mean, spoiled};
    }
  }
}

Names best_scores(std::span<const ScoreLine> lines, const std::vector<ScoreColumn>& columns) {
  Names texts;
  for (const ScoreColumn& column : columns) {
    std::vector<double> rivals;
    for (std::size_t i = 0; i < lines.size() && column.holds_scores(); ++i) {
      const ScoreCell cell = score_cell(lines[i], column);
      if (cell.value && !cell.spoiled) rivals.push_back(*cell.value);
    }
    // Scores that read alike are alike.
    texts.push_back(rivals.size() > 1 ? points(std::ranges::max(rivals)) : "");
  }
  return texts;
}

bool is_printed_as(const ModelScores& row, const std::string& text) {
  const std::string name = model_cell(row).text;
  const Names details{"", model_detail(row, false, false), model_detail(row, true, false),
                      model_detail(row, true, true)};
  return std::ranges::any_of(details, [&](const std::string& detail) { return joined({name, detail}, false) == text; });
}

TextTable reading_table(std::span<const ScoreLine> lines) {
  const std::vector<ScoreColumn> columns = score_columns(lines);
  const Names best = best_scores(lines, columns);
  const bool several_runs =
      std::ranges::any_of(lines, [&](const ScoreLine& line) { return line.scores->run != lines.front().scores->run; });
  TextTable table{.notes = warning_notes(lines)};
  for (const ScoreColumn& column : columns) table.columns.push_back({column.title, column.numeric(), column.group});
  for (const ScoreLine& line : lines) {
    Names& row = table.rows.emplace_back();
    for (const ScoreColumn& column : columns) {
      ScoreCell cell = score_cell(line, column);
      if (column.kind == Kind::model)
        cell.detail = model_detail(*line.scores, several_runs, shares_run_name(*line.scores, lines));
      if (!cell.text.empty() && cell.text == best[row.size()]) {
        table.bold[{table.rows.size() - 1, row.size()}] = {0, static_cast<std::uint32_t>(cell.text.size())};
      }
      row.push_back(joined(cell, column.numeric()));
    }
  }
  if (!lines.empty()) table.caption = strf("Results on {}.", lines.front().scores->split.name);
  for (const std::string& note : score_footnotes(lines)) table.caption += " " + note;
  return table;
}

TextTable data_table(std::span<const ScoreLine> lines) {
  const std::vector<ScoreColumn> columns = score_columns(lines);
  TextTable table;
  for (const ScoreLine& line : lines) {
    const ModelScores& scores = *line.scores;
    Names& row = table.rows.emplace_back();
    const auto add = [&](const std::string& title, const std::string& text, bool numeric = false) {
      if (table.rows.size() == 1) table.columns.push_back({title, numeric});
      row.push_back(text);
    };
    add("Model", scores.name);
    add("Run", scores.run_name);
    add("Split", scores.split.name);
    add("Seeds", std::to_string(scores.answers.size()), true);
    for (const ScoreColumn& column : columns) {
      if (!column.numeric()) continue;
      for (const auto& [suffix, value] : numbers_in(line, column)) {
        add(strf("{} {}{}", column.group, column.title, suffix), value ? strf("{:.4f}", *value) : "", true);
      }
    }
    add("Reference", line.difference ? line.reference->name : "");
    add("Training seconds", strf("{:.1f}", scores.train_seconds), true);
    add("Decoder", scores.decoder ? name_of(*scores.decoder) : "");
    add("Selection", scores.is_import() ? "" : name_of(scores.selection));
    add("Scale", strf("{:g}", scores.scale), true);
    add("Published in", scores.source);
    add("Unlike published", join(scores.unlike_published, "and"));
    add("Letter", scores.letter);
    add("Answers without labels", std::to_string(scores.unlabelled_answers), true);
    std::string warnings = line.warning();
    for (const std::string& warning : scores.warnings_on()) warnings += (warnings.empty() ? "" : " ") + warning;
    add("Warnings", warnings);
    add("Answer rules", join(unusual_rules(scores), "and"));
  }
  return table;
}

}  // namespace outspan
