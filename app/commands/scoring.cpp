#include "app/commands/scoring.h"

#include <algorithm>

#include "app/terminal.h"
#include "core/data/read.h"

namespace outspan {

std::vector<Dataset> read_labelled(const std::vector<Path>& data) {
  std::vector<Dataset> datasets = read_datasets(data, terminal());
  const auto labelled = [](const Dataset& dataset) {
    return std::ranges::any_of(dataset.questions, &Question::labelled);
  };
  if (std::ranges::none_of(datasets, labelled)) {
    throw InputError(strf("{} has no gold answers to score against; name labelled data.", data.front().string()));
  }
  return datasets;
}

std::vector<Predictions> place_and_warn(const AnswerSet& set, const std::vector<Dataset>& datasets) {
  PlacedAnswers placed = place_answers(set, datasets);
  placed.report.ambiguous.clear();
  for (const std::string& warning : placed.report.warnings()) terminal().warn(strf("{}: {}", set.name, warning));
  return std::move(placed.predictions);
}

Json scores_json(const Scores& scores) {
  const bool known = scores.questions > 0;
  return {{"em", known ? Json(scores.em()) : Json()},
          {"f1", known ? Json(scores.f1()) : Json()},
          {"questions", scores.questions}};
}

}  // namespace outspan
