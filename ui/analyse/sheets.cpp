#include "ui/analyse/sheets.h"

#include "core/analysis/filter/slices.h"
#include "ui/common/text.h"

namespace outspan {

bool Analysed::labelled() const {
  return std::ranges::any_of(rows, [this](Row row) { return comparison.question(row).labelled(); });
}

QString Analysed::name(std::size_t model) const {
  return qs(comparison.model(model).name);
}

std::string Analysed::term(std::size_t model, std::string_view property) const {
  return model_term(comparison, model, property);
}

Slice Analysed::slice(const std::string& label, const std::string& filter) const {
  Slice slice{label, filter};
  std::ranges::set_intersection(rows, filter_rows(comparison, filter, context), std::back_inserter(slice.rows));
  return slice;
}

SheetCell Analysed::model_cell(std::size_t model) const {
  SheetCell cell = label_cell(name(model));
  if (model < marks.size()) cell.mark = marks[model];
  return cell;
}

SheetColumn Analysed::model_column(std::size_t model, int grow) const {
  return {name(model), grow, marks.at(model)};
}

void Analysed::add_wins(std::vector<SheetCell>& row, const Difference& difference, std::size_t a, std::size_t b,
                        const std::string& within) const {
  for (const auto& [count, winner, loser] : {std::tuple(difference.wins, b, a), std::tuple(difference.losses, a, b)}) {
    row.push_back(
        count_cell(count, filter_both(within, term(winner, "correct") + " and not " + term(loser, "correct"))));
    row.back().tip = QString("%1 is exactly right and %2 is not.").arg(name(winner), name(loser));
  }
}

SheetCell Analysed::change_cell(const Difference& difference, bool f1, std::size_t a, std::size_t b,
                                const std::string& within) const {
  const char* measure = f1 ? "f1" : "em";
  return interval_cell(difference, f1 ? difference.f1 : difference.em,
                       filter_both(within, term(b, measure) + " != " + term(a, measure)));
}

}  // namespace outspan
