#include <ranges>

#include <set>
#include "core/analysis/filter/slices.h"
#include "ui/analyse/sheets.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

using Shape = SheetCell::Shape;

std::vector<SheetCell> difference_row(const Analysed& in, std::size_t model) {
  const Scores scores = in.comparison.scores(model, in.rows);
  std::vector<SheetCell> row = {in.model_cell(model), count_cell(scores.questions, "labelled")};
  if (scores.missing > 0) {
    row[1].text += QString(" (%1 unanswered)").arg(grouped(scores.missing));
    row[1].tint = SheetCell::Tint::wrong;
    row[1].filter = in.term(model, "missing");
    row[1].tip = "A question without a prediction scores 0.";
  }
  const bool reference = model == in.from;
  const Difference difference = reference ? Difference{} : paired_difference(in.comparison, in.from, model, in.rows);
  for (const bool f1 : {false, true}) {
    row.push_back(
        percent_bar(f1 ? scores.f1() : scores.em(), in.term(model, f1 ? "f1 > 0" : "correct"), in.marks[model]));
    row.push_back(reference ? SheetCell{.text = "reference", .faint = true}
                            : in.change_cell(difference, f1, in.from, model));
  }
  if (!reference) in.add_wins(row, difference, in.from, model);
  return row;
}

// The same for the means of whole models, if any that is shown is one of several seeds.
void add_seed_rows(Sheet& sheet, const Analysed& in) {
  const auto seeds_of = [&](std::size_t model) {
    return in.seeds.contains(model) ? in.seeds.at(model) : Models{model};
  };
  std::set<Models> listed{seeds_of(in.from)};
  for (const std::size_t model : in.shown()) {
    const Models seeds = seeds_of(model);
    if ((seeds.size() == 1 && !in.seeds.contains(in.from)) || !listed.insert(seeds).second) continue;
    if (listed.size() == 2)
      sheet.rows.push_back({{.text = "Over all seeds: these intervals cover the seeds' luck too", .strong = true}});
    Scores scores;
    for (const std::size_t seed : seeds) scores += in.comparison.scores(seed, in.rows);
    const Difference difference = paired_difference(in.comparison, seeds_of(in.from), seeds, in.rows);
    SheetCell name = in.model_cell(seeds.front());
    if (seeds.size() > 1)
      name.text = name.text.left(name.text.lastIndexOf(" (seed ")) + ", " + counted(seeds.size(), "seed");
    sheet.rows.push_back({name,
                          count_cell(difference.questions, "labelled"),
                          percent_bar(scores.em(), "labelled", name.mark),
                          interval_cell(difference, difference.em, "labelled"),
                          percent_bar(scores.f1(), "labelled", name.mark),
                          interval_cell(difference, difference.f1, "labelled"),
                          {},
                          {}});
  }
}

// The count, share and mean passage length of a group, as paper 1's section 5 compares them.
void add_group(std::vector<SheetCell>& row, const Analysed& in, const Slice& group, std::size_t total,
               std::size_t largest) {
  const auto size = static_cast<double>(group.rows.size());
  row.push_back({.shape = Shape::bar, .text = grouped(group.rows.size()), .fill = size / static_cast<double>(largest)});
  row.push_back({.shape = Shape::number, .text = qs(strf("{:.1f}%", 100 * size / static_cast<double>(total)))});
  row.push_back({.shape = Shape::number,
                 .text = grouped(mean_passage_length(in.comparison, group.rows), 2),
                 .faint = group.small()});
  for (SheetCell& cell : row) {
    cell.filter = group.filter;
    cell.tip = qs(group.label) + ".";
  }
  if (group.small()) row.back().tip += " Fewer than 30 questions, so this mean is uncertain.";
}

// Pairs of models differ by a few points, which shades from 0 to 100% would not show.
void stretch_heat(Sheet& sheet) {
  auto cells =
      sheet.rows | std::views::join | std::views::filter([](const SheetCell& cell) { return cell.filter.has_value(); });
  double highest = 0;
  double lowest = 1;
  for (const SheetCell& cell : cells) {
    highest = std::max(highest, cell.fill);
    lowest = std::min(lowest, cell.fill);
  }
  for (SheetCell& cell : cells) cell.fill = 0.05 + 0.8 * (cell.fill - lowest) / std::max(highest - lowest, 0.1);
}

}  // namespace

Sheet differences_sheet(const Analysed& in) {
  Sheet sheet{"Differences from " + in.name(in.from),
              "With 95% paired bootstrap intervals, resampled by passage. A grey, hollow one includes zero and is "
              "inconclusive.",
              {{"Model"},
               {"Questions"},
               {"EM", 1},
               {"EM difference", 2},
               {"F1", 1},
               {"F1 difference", 2},
               {"Wins"},
               {"Losses"}}};
  for (const std::size_t model : in.shown()) sheet.rows.push_back(difference_row(in, model));
  add_seed_rows(sheet, in);
  return sheet;
}

Sheet patterns_sheet(const Analysed& in) {
  const std::vector<Pattern> patterns = right_patterns(in.comparison, in.shown(), in.rows, in.rightness);
  Slice all{"All labelled questions", "labelled"};
  for (const Pattern& pattern : patterns)
    all.rows.insert(all.rows.end(), pattern.slice.rows.begin(), pattern.slice.rows.end());

  Sheet sheet{QString("Who gets which questions right") + (in.rightness == Rightness::verbatim ? ", verbatim" : ""),
              QString("Each row holds the questions that exactly the dotted models get right. Over all %1, the mean "
                      "passage has %2 characters.")
                  .arg(grouped(all.rows.size()), grouped(mean_passage_length(in.comparison, all.rows), 2))};
  for (const std::size_t model : in.shown()) sheet.columns.push_back(in.model_column(model, 1));
  sheet.columns.insert(sheet.columns.end(), {{"Questions", 4}, {"Share"}, {"Mean passage length"}});
  sheet.striped = true;
  for (const Pattern& pattern : patterns) {
    std::vector<SheetCell>& row = sheet.rows.emplace_back();
    for (std::size_t i = 0; i < in.shown().size(); ++i) {
      const bool right = pattern.members[i];
      row.push_back({.shape = Shape::dot,
                     .text = right ? "right" : "not right",
                     .fill = right ? 1.0 : 0.0,
                     .mark = in.marks[in.shown()[i]]});
    }
    add_group(row, in, pattern.slice, all.rows.size(), patterns.front().slice.rows.size());
  }
  return sheet;
}

Sheet agreement_sheet(const Analysed& in, const Models& models) {
  Sheet sheet{
      "Agreement",
      QString("The share of the %1 on which two models give the same answer. Click a cell to see where they differ.")
          .arg(counted(in.rows.size(), "question")),
      {{"Model"}}};
  if (!in.labelled()) sheet.note.prepend("These questions have no labels, so there are no scores. ");
  for (const std::size_t model : models) sheet.columns.push_back(in.model_column(model, 1));
  for (const std::size_t a : models) {
    std::vector<SheetCell>& row = sheet.rows.emplace_back(1, in.model_cell(a));
    for (const std::size_t b : models) {
      const Models pair{a, b};
      const auto agreed =
          std::ranges::count_if(in.rows, [&](Row question) { return in.comparison.agree(pair, question); });
      const double share = static_cast<double>(agreed) / static_cast<double>(in.rows.size());
      row.push_back(
          a == b ? SheetCell{.shape = Shape::heat}
                 : SheetCell{.shape = Shape::heat,
                             .text = qs(strf("{:.1f}%", 100 * share)),
                             .fill = share,
                             .tint = SheetCell::Tint::accent,
                             .filter = in.term(a, "answer") + " != " + in.term(b, "answer"),
                             .tip = QString("They differ on %1.").arg(counted(in.rows.size() - agreed, "question"))});
    }
  }
  stretch_heat(sheet);
  return sheet;
}

}  // namespace outspan
