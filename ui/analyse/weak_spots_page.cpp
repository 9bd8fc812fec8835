#include <set>
#include "core/analysis/filter/weak_slices.h"
#include "ui/analyse/pages.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

std::vector<SheetCell> weak_row(const Analysed& in, const WeakSlice& slice, const SheetCell& whose, Plots& plots) {
  const std::string all = filter_both(slice.filter, "labelled");
  const std::string tested = plots.list("tested: " + slice.filter, slice.tested);
  std::set<std::uint64_t> passages;
  for (const Row row : slice.tested) passages.insert(in.comparison.facts(row).passage_key);
  const Difference sample{.questions = std::ssize(slice.tested), .passages = std::ssize(passages)};
  std::vector<SheetCell> row{whose,
                             label_cell(qs(slice.filter), all),
                             count_cell(slice.questions, all),
                             count_cell(slice.tested.size(), tested),
                             number_cell(slice.inside, 1, tested),
                             number_cell(slice.outside, 1, strf("not ({})", slice.filter)),
                             interval_cell(sample, slice.gap, tested)};
  row.back().tip = "Inside less outside, on " + counted(slice.tested.size(), "question") + " in " +
                   counted(passages.size(), "passage") + " that the search did not see.";
  if (slice.confirmed) return row;
  row.back().tint = SheetCell::Tint::neutral;
  for (SheetCell& cell : row) cell.faint = true;
  return row;
}

}  // namespace

Plots weak_spots_page(Analysed& in) {
  const QString measure = in.by_f1 ? "F1" : "EM";
  Plots plots;
  Sheet& sheet = plots.lower = {"Weak spots, by " + measure,
                                "Slices of up to three terms are sought on half of the passages, and scored on the "
                                "other half. Only those whose gap holds there, beyond chance, are confirmed.",
                                {{"Score"},
                                 {"Slice", 4},
                                 {"Questions"},
                                 {"Tested on"},
                                 {measure + " inside"},
                                 {measure + " outside"},
                                 {"Gap, with 95% interval", 2}}};
  const SliceFinder finder(in.comparison, in.context, in.rows);
  std::vector<std::vector<SheetCell>> doubtful;
  sheet.rows.push_back({{.text = "Confirmed", .strong = true}});
  const auto add = [&](const SliceTarget& target, const SheetCell& whose) {
    for (const WeakSlice& slice : finder.find(target))
      (slice.confirmed ? sheet.rows : doubtful).push_back(weak_row(in, slice, whose, plots));
  };
  if (in.from != in.to)
    add({in.to, in.from, in.by_f1}, label_cell(in.marks[in.to].letter() + " − " + in.marks[in.from].letter()));
  for (const std::size_t model : in.shown()) add({model, std::nullopt, in.by_f1}, in.model_cell(model));
  if (sheet.rows.size() == 1)
    sheet.rows.front().front().text = "None is confirmed: no slice stands out, or the questions are too few to tell";
  if (!doubtful.empty()) sheet.rows.push_back({{.text = "Found, but not confirmed", .strong = true}});
  sheet.rows.insert(sheet.rows.end(), doubtful.begin(), doubtful.end());
  return plots;
}

}  // namespace outspan
