#include "ui/analyse/pages.h"

#include <array>

namespace outspan {
namespace {

Plots overview_page(Analysed& in) {
  if (!in.labelled()) return {.lower = agreement_sheet(in, in.shown())};
  return {differences_sheet(in), patterns_sheet(in)};
}

Plots errors_page(Analysed& in) {
  return {kinds_sheet(in), transitions_sheet(in)};
}

Plots slices_page(Analysed& in) {
  return {.lower = slices_sheet(in)};
}

Plots tags_page(Analysed& in) {
  return {.lower = tags_sheet(in)};
}

Plots ensemble_page(Analysed& in) {
  if (in.members.size() < 2) {
    return {.lower = {"Majority vote", "Tick two or more models to see how their vote scores."}};
  }
  std::string name = "vote";
  for (const std::size_t member : in.members) name += '-' + in.marks[member].letter().toStdString();
  ComparedModel vote = voted_model(in.comparison, in.members, name);
  const Models all = in.comparison.all_models();
  const auto kept = std::ranges::find(all, vote.id, [&](std::size_t model) { return in.comparison.model(model).id; });
  const std::size_t index = kept != all.end() ? *kept : in.comparison.add(std::move(vote));
  return {ensemble_sheet(in, index), agreement_sheet(in, in.members), in.comparison.model(index)};
}

}  // namespace

std::string Plots::list(const std::string& name, Rows rows) {
  lists[name] = std::move(rows);
  return "list = " + filter_text(name);
}

std::span<const AnalysePage> analyse_pages() {
  static constexpr std::array pages{
      AnalysePage{"Overview", overview_page, {.from = true, .rightness = true}},
      AnalysePage{"Errors",
                  errors_page,
                  {.from = true, .to = true},
                  "So no answer is an error. The other pages show where the models agree."},
      AnalysePage{"Slices", slices_page, {.from = true, .to = true, .measure = true}},
      AnalysePage{"Weak spots",
                  weak_spots_page,
                  {.from = true, .to = true, .measure = true},
                  "So there is no score to be weak in."},
      AnalysePage{"Tags", tags_page, {.from = true, .to = true, .measure = true}},
      AnalysePage{"Ensemble", ensemble_page, {.measure = true, .members = true}},
      AnalysePage{
          "Trust", trust_page, {.trust = true}, "So a model's confidence cannot be set against how often it is right."},
      AnalysePage{"Probes", probes_page},
      AnalysePage{"Suspects", suspects_page, {}, "So no label can be wrong. The Label view gives them some."}};
  return pages;
}

}  // namespace outspan
