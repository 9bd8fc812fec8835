#include "core/report/accepted_labels.h"

#include <algorithm>

#include "core/experiment/steps/step_files.h"

namespace outspan {

Names label_sources_of(const Path& steps, const StepId& answers) {
  const Spec spec = load_spec(steps, answers);
  if (const auto* predict = std::get_if<PredictSpec>(&spec)) {
    const Origin origin = origin_of(steps, predict->model);
    if (!origin.log.empty()) return {"step " + origin.log};
    return {origin.model.hub.empty() ? origin.model.path : origin.model.hub};
  }
  Names sources;
  for (const StepId& member : needs_of(spec))
    std::ranges::copy(label_sources_of(steps, member), std::back_inserter(sources));
  return sources;
}

SourceCounts count_sources(const Dataset& dataset) {
  SourceCounts counts;
  for (const Question& question : dataset.questions) {
    if (!question.label_sources.empty()) ++counts[question.label_sources];
  }
  return counts;
}

std::optional<ModelWarning> accepted_label_warning(const SourceCounts& counts, const std::string& dataset,
                                                   const Path& steps, const StepId& answers,
                                                   const std::string& base_model) {
  if (counts.empty()) return std::nullopt;
  const Names own = answers.empty() ? Names{base_model} : label_sources_of(steps, answers);
  std::int64_t from_it = 0;
  std::int64_t from_base = 0;
  for (const auto& [sources, count] : counts) {
    if (std::ranges::find_first_of(sources, own) != sources.end()) {
      from_it += count;
    } else if (std::ranges::count(sources, base_model) > 0) {
      from_base += count;
    }
  }
  const std::int64_t accepted = from_it + from_base;
  if (accepted == 0) return std::nullopt;
  const char* whom = from_base == 0 ? "this model"
                     : from_it == 0 ? "its starting model"
                                    : "this model or its starting model";
  return ModelWarning{strf("{} of the labels of {} {} accepted from {}, which flatters its score.", accepted, dataset,
                           accepted == 1 ? "was" : "were", whom),
                      dataset};
}

}  // namespace outspan
