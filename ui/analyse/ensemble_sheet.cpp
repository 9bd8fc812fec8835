#include "ui/analyse/sheets.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

using Cells = std::vector<SheetCell>;

// A filter that any one member passes.
std::string any_member(const Analysed& in, std::string_view property) {
  std::string filter;
  for (const std::size_t member : in.members) filter += (filter.empty() ? "" : " or ") + in.term(member, property);
  return filter;
}

Cells score_row(const SheetCell& label, const Scores& scores, const std::string& exact,
                const std::string& overlapping) {
  Cells row = {label, percent_bar(scores.em(), exact, label.mark), percent_bar(scores.f1(), overlapping, label.mark)};
  for (SheetCell& cell : row) cell.strong = label.strong;
  return row;
}

void add_scores(Sheet& sheet, const Analysed& in, std::size_t vote, const EnsembleStatistics& statistics) {
  SheetCell label = label_cell("Majority vote");
  label.strong = true;
  sheet.rows.push_back(score_row(label, statistics.vote, in.term(vote, "correct"), in.term(vote, "f1 > 0")));
  sheet.rows.push_back({label_cell("Members' mean"), percent_bar(statistics.em.mean, "labelled"),
                        percent_bar(statistics.f1.mean, "labelled")});
  sheet.rows.push_back({label_cell("Members' SD"), label_cell(qs(strf("± {:.2f}", statistics.em.sd))),
                        label_cell(qs(strf("± {:.2f}", statistics.f1.sd)))});
  sheet.rows.push_back(score_row(label_cell("Best member each time"), statistics.oracle, any_member(in, "correct"),
                                 any_member(in, "f1 > 0")));
  sheet.rows.back().front().tip = "The score if the best member could be picked for each question.";

  sheet.columns.insert(
      sheet.columns.end(),
      {{QString("%1 of vote − member, with 95% interval").arg(in.by_f1 ? "F1" : "EM"), 2}, {"Wins"}, {"Losses"}});
  for (const std::size_t member : in.members) {
    const Difference difference = paired_difference(in.comparison, member, vote, in.rows);
    Cells row = score_row(in.model_cell(member), in.comparison.scores(member, in.rows), in.term(member, "correct"),
                          in.term(member, "f1 > 0"));
    row.push_back(in.change_cell(difference, in.by_f1, member, vote));
    in.add_wins(row, difference, member, vote);
    sheet.rows.push_back(std::move(row));
  }
}

}  // namespace

Sheet ensemble_sheet(const Analysed& in, std::size_t vote) {
  const EnsembleStatistics statistics = ensemble_statistics(in.comparison, in.members, in.rows);
  Sheet sheet{
      "Majority vote",
      QString("Of %1 on %2. All agree on %3% of them, and more than half on %4%. A tie goes to the more confident "
              "side, or else to the model higher in the list.")
          .arg(counted(in.members.size(), "model"), counted(in.rows.size(), "question"),
               QString::number(statistics.unanimous, 'f', 1), QString::number(statistics.clear_majority, 'f', 1))};
  if (in.labelled()) {
    sheet.columns = {{"Answers of"}, {"EM", 1}, {"F1", 1}};
    add_scores(sheet, in, vote, statistics);
    return sheet;
  }
  const std::string share = in.term(vote, "confidence");
  sheet.columns = {{"Vote"}, {"Share of the questions, %", 1}};
  sheet.rows = {
      {label_cell("Unanimous"), percent_bar(statistics.unanimous, share + " = 1")},
      {label_cell("Clear majority"), percent_bar(statistics.clear_majority, share + " > 0.5")},
      {label_cell("No clear majority"), percent_bar(100 - statistics.clear_majority, "not " + share + " > 0.5")}};
  return sheet;
}

}  // namespace outspan
