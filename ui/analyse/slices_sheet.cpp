#include "core/analysis/filter/slices.h"
#include "ui/analyse/sheets.h"
#include "ui/common/captions.h"

namespace outspan {
namespace {

std::vector<Slice> saved_slices_of(const Analysed& in) {
  std::vector<Slice> slices;
  for (const auto& [name, filter] : in.saved_slices) {
    try {
      slices.push_back(in.slice(name, filter));
    } catch (const FilterError&) {
      continue;  // it names a model or dataset of another split
    }
  }
  return slices;
}

void add_scores(std::vector<SheetCell>& row, const Analysed& in, const Slice& slice) {
  for (const std::size_t model : in.shown()) {
    const Scores scores = in.comparison.scores(model, slice.rows);
    SheetCell& cell =
        row.emplace_back(percent_bar(in.by_f1 ? scores.f1() : scores.em(), slice.filter, in.marks[model]));
    cell.text = QString::number(100 * cell.fill, 'f', 1);
    cell.tip = in.name(model) + qs(strf(": EM {:.2f}, F1 {:.2f}", scores.em(), scores.f1()));
  }
  if (in.from == in.to) return;
  const Difference difference = paired_difference(in.comparison, in.from, in.to, slice.rows);
  row.push_back(in.change_cell(difference, in.by_f1, in.from, in.to, slice.filter));
  in.add_wins(row, difference, in.from, in.to, slice.filter);
}

std::vector<SheetCell> slice_row(const Analysed& in, Slice slice, bool scored) {
  if (scored && std::erase_if(slice.rows, [&](Row row) { return !in.comparison.question(row).labelled(); }) > 0) {
    slice.filter = filter_both(slice.filter, "labelled");
  }
  if (slice.rows.empty()) return {};
  std::vector<SheetCell> row = {label_cell(qs(slice.label), slice.filter), count_cell(slice.rows.size(), slice.filter)};
  if (scored) {
    add_scores(row, in, slice);
  } else {
    const auto agreed = std::ranges::count_if(slice.rows, [&](Row r) { return in.comparison.agree(in.shown(), r); });
    row.push_back(percent_bar(100.0 * agreed / slice.rows.size(), filter_both(slice.filter, "agree")));
    row.push_back(count_cell(slice.rows.size() - agreed, filter_both(slice.filter, "disagree")));
  }
  if (slice.small()) {
    for (SheetCell& cell : row) cell.faint = true;
    row[1].text.prepend("only ");
    row[1].tip = "Fewer than 30 questions: too few to trust.";
  }
  return row;
}

QString heading_of(Facet facet) {
  const QString name = qs(name_of(facet));
  if (facet == Facet::passage_length) return name + ", in characters";
  return facet == Facet::answer_position ? name + " in the passage" : name;
}

}  // namespace

Sheet sliced_sheet(const Analysed& in, const QString& noun, std::vector<SliceSection> sections) {
  const bool scored = in.labelled();
  const QString measure = !scored ? "Agreement" : in.by_f1 ? "F1" : "EM";
  Sheet sheet{measure + " by " + noun,
              "Faded rows have fewer than 30 questions.",
              {{capitalised(noun.toStdString())}, {"Questions"}}};
  if (!scored) {
    sheet.columns.insert(sheet.columns.end(), {{"All models agree, %", 1}, {"Disagreements"}});
  } else {
    for (const std::size_t model : in.shown()) sheet.columns.push_back(in.model_column(model, 2));
    if (in.from != in.to) {
      const QString pair = in.marks[in.to].letter() + " − " + in.marks[in.from].letter();
      sheet.columns.insert(sheet.columns.end(), {{pair + ", with 95% interval", 3}, {"Wins"}, {"Losses"}});
      sheet.note += " A grey, hollow interval is inconclusive; about one in twenty seems conclusive by chance alone.";
    }
  }
  for (auto& [heading, slices] : sections) {
    std::erase_if(slices, [](const Slice& slice) { return slice.rows.empty(); });
    if (!slices.empty()) sheet.rows.push_back({{.text = heading, .strong = true}});
    for (Slice& slice : slices) {
      if (auto row = slice_row(in, std::move(slice), scored); !row.empty()) sheet.rows.push_back(std::move(row));
    }
  }
  return sheet;
}

Sheet slices_sheet(const Analysed& in) {
  std::vector<SliceSection> sections{{"Saved slices", saved_slices_of(in)}};
  for (std::size_t i = 0; i < names_of(Facet{}).size(); ++i) {
    const auto facet = static_cast<Facet>(i);
    if (facet == Facet::dataset && in.comparison.dataset_names().size() == 1) continue;
    sections.push_back({heading_of(facet), slice_by(in.comparison, facet, in.rows)});
  }
  return sliced_sheet(in, "slice", std::move(sections));
}

}  // namespace outspan
