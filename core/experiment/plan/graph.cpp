#include "core/experiment/plan/graph.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/scoring/excerpt.h"
#include "core/data/augment/copies.h"
#include "core/data/read.h"
#include "core/experiment/file/roles.h"
#include "core/experiment/plan/data_files.h"

namespace outspan {
namespace {

constexpr std::size_t max_steps = 20000;
// Scaling leaves a dataset about this many questions, so the few-shot sets stay whole.
constexpr double least_questions = 200;

DataFacts times(const DataFacts& facts, double factor) {
  const auto scaled = [&](std::int64_t count) {
    return static_cast<std::int64_t>(std::ceil(static_cast<double>(count) * factor));
  };
  return {scaled(facts.questions), scaled(facts.labelled), scaled(facts.passages), scaled(facts.tokens)};
}

}  // namespace

std::string contents_if_folder(const std::string& model) {
  return Path(model).is_absolute() ? model_contents(model) : "";
}

Graph::Graph(const Experiment& experiment)
    : experiment_(experiment), plan_{.name = experiment.name, .scale = experiment.scale} {}

StepId Graph::add(const Spec& spec, PlannedStep step) {
  const StepId id = step_id(spec);
  if (plan_.specs.contains(id)) return id;
  const auto* search = std::get_if<SearchSpec>(&spec);
  planned_work_ += search ? search->trials.size() : 1;
  if (planned_work_ > max_steps) {
    throw ExperimentError("/models",
                          strf("the experiment has more than {} steps and trials; shorten its sweeps.", max_steps));
  }
  step.id = id;
  step.kind = kind_of(spec);
  step.needs = needs_of(spec);
  plan_.specs[id] = spec_to_json(spec);
  plan_.steps.push_back(std::move(step));
  return id;
}

const std::vector<Questions>& Graph::group(const std::string& name) {
  if (const auto found = groups_.find(name); found != groups_.end()) return found->second;
  // A submission must answer every question.
  const double scale = std::ranges::count(experiment_.submit, name) > 0 ? 1 : experiment_.scale;
  if (!experiment_.hold_out.contains(name)) {
    for (const auto& [taker, share] : experiment_.hold_out) group(taker);
  }
  std::vector<Questions> datasets;
  try {
    if (experiment_.data.at(name).empty()) throw InputError(missing_data_text(name));
    if (std::ranges::any_of(experiment_.data.at(name), is_absent_course_folder))
      throw InputError(missing_data_text(name));
    for (const auto& [file, options] : data_files(experiment_, name)) {
      Questions questions{.name = dataset_name(file), .group = name, .facts = data_facts(file, options)};
      if (std::ranges::count(datasets, questions.name, &Questions::name) > 0) {
        throw InputError(strf("two files are named '{}'; rename one, or give it a group of its own.", questions.name));
      }
      DataSpec spec{questions.name, file, remembered_sha256(file), std::nullopt, questions.facts.reading};
      if (options != DatasetOptions()) spec.options = options;
      questions.id = add(spec, {.title = strf("Read {}/{}", name, questions.name)});
      questions = own_part(questions);
      const double least_share = least_questions / static_cast<double>(questions.facts.questions);
      const double share = std::max(scale, least_share);
      datasets.push_back(share < 1 ? split(questions, SplitPart::share, share) : questions);
    }
  } catch (const InputError& error) {
    throw ExperimentError((Json::json_pointer("/data") / name).to_string(), error.what());
  }
  return groups_[name] = std::move(datasets);
}

Questions Graph::own_part(const Questions& whole) {
  if (const auto share = experiment_.hold_out.find(whole.group); share != experiment_.hold_out.end()) {
    if (whole.facts.passages < 2) {
      throw InputError(strf("{} has one passage, so none can be held out; add data to evaluate on.", whole.name));
    }
    // A larger share holds a smaller one.
    held_out_[whole.id] = std::max(held_out_[whole.id], share->second);
    return split(whole, SplitPart::held_out, share->second);
  }
  const bool submitted = std::ranges::count(experiment_.submit, whole.group) > 0;
  return submitted || !held_out_.contains(whole.id) ? whole : split(whole, SplitPart::kept, held_out_.at(whole.id));
}

Questions Graph::split(const Questions& whole, SplitPart part, double share) {
  const char* what = part == SplitPart::share ? "Take" : part == SplitPart::kept ? "Keep all but" : "Carve out";
  Questions questions = whole;
  questions.facts = times(whole.facts, part == SplitPart::kept ? 1 - share : share);
  questions.id = add(SplitSpec{whole.id, part, share},
                     {.title = strf("{} {:.3g}% of {}/{}", what, 100 * share, whole.group, whole.name)});
  return questions;
}

Questions Graph::fold(const Questions& whole, SplitPart part, int fold, int folds) {
  const double share = 1.0 / folds;
  Questions questions = whole;
  questions.facts = times(whole.facts, part == SplitPart::kept ? 1 - share : share);
  const char* what = part == SplitPart::kept ? "Keep all but" : "Hold out";
  questions.id = add(SplitSpec{whole.id, part, share, fold},
                     {.title = strf("{} fold {} of {}/{}", what, fold + 1, whole.group, whole.name)});
  return questions;
}

Questions Graph::augment(const Questions& source, const AugmentSettings& settings) {
  Questions copies = source;
  copies.facts = times(source.facts, settings.passages * copy_count(settings));
  AugmentSpec spec{source.id, settings};
  PlannedStep step{.title = strf("Augment {}/{} ({})", source.group, source.name, name_of(settings.method))};
  if (settings.method == Augmentation::back_translation) {
    spec.contents = {contents_if_folder(settings.forward), contents_if_folder(settings.backward)};
    step.predict_tokens = 2 * settings.beams * copies.facts.tokens;
  }
  copies.id = add(spec, step);
  return copies;
}

Questions Graph::probe(const Questions& source, const Probe& probe) {
  Questions edited = source;
  const auto most = static_cast<double>(probe.questions.value_or(source.facts.questions));
  edited.facts = times(source.facts, std::min(1.0, most / static_cast<double>(source.facts.questions)));
  edited.id =
      add(ProbeSpec{source.id, probe}, {.title = strf("Edit {}/{} ({})", source.group, source.name, probe.name)});
  edited.group += strf(" ({})", probe.name);
  return edited;
}

StepId Graph::predict(const Lineage& weights, const Questions& questions, const PredictSettings& settings,
                      const std::string& model_name) {
  std::int64_t tokens = questions.facts.tokens;
  for (const std::size_t most : std::span(excerpt_tokens).first(settings.readings - 1))
    tokens += std::min(questions.facts.tokens, questions.facts.questions * static_cast<std::int64_t>(most));
  return add(PredictSpec{weights.model, questions.id, settings},
             {.title = strf("Answer {}/{} with {}", questions.group, questions.name, model_name),
              .predict_tokens = tokens,
              .base_model = weights.base});
}

void Graph::evaluate_on(const Questions& questions, bool carved) {
  if (std::ranges::count(plan_.data, questions.id, &PlannedData::id) > 0) return;
  plan_.data.push_back({questions.id, questions.name, questions.group, carved});
}

}  // namespace outspan
