#include "core/experiment/plan/stage_planner.h"

#include <algorithm>
#include <cmath>

#include "core/experiment/answering.h"

namespace outspan {
namespace {

// The course trains on three datasets of 50,000 questions.
constexpr std::int64_t course_questions = 150000;

std::vector<StageSource> sources_of(Graph& graph, const Stage& stage) {
  std::vector<StageSource> sources;
  for (const DataUse& use : stage.data) {
    const std::size_t before = sources.size();
    Names names;
    for (const Questions& questions : graph.group(use.group)) {
      names.push_back(questions.name);
      if (use.dataset.empty() || use.dataset == questions.name) sources.push_back({&use, questions});
    }
    if (sources.size() > before) continue;
    throw ExperimentError(use.place,
                          strf("{} has no dataset '{}'; {}", use.group, use.dataset, suggest(use.dataset, names)));
  }
  return sources;
}

TrainSpec train_spec(const Graph& graph, const StageTask& task, const Variant& variant, const Lineage& from,
                     const StageInputs& inputs) {
  TrainSpec spec{from.model,
                 inputs.data,
                 inputs.watch,
                 variant.settings,
                 while_training(graph.experiment().predict),
                 contents_if_folder(variant.settings.mlm_head),
                 task.stage.checkpoint_every};
  spec.settings.seed = task.seed;
  // In a sweep over methods, only some may have teachers.
  for (TrainingData& data : spec.data) {
    if (!facts_of(variant.settings.method).has_teachers()) data.lessons.reset();
  }
  if (auto& updates = spec.settings.updates)
    *updates = std::llround(std::max(1.0, static_cast<double>(*updates) * graph.experiment().scale));
  return spec;
}

// Adds one trial's rough size to `step`.
void estimate(const TrainSettings& settings, const StageInputs& inputs, double share, PlannedStep& step) {
  const double batch = settings.batch_size * settings.accumulate;
  const auto questions = static_cast<double>(std::max<std::int64_t>(1, inputs.size.questions));
  const double updates =
      settings.updates ? static_cast<double>(*settings.updates) : settings.epochs * questions / batch;
  const double tokens = updates * batch * static_cast<double>(inputs.size.tokens) / questions;
  step.train_tokens += std::llround(share * tokens * facts_of(settings.method).cost);
  const double evaluations = settings.eval_every ? std::ceil(updates / static_cast<double>(*settings.eval_every)) : 5;
  for (const Questions& watched : inputs.watched) {
    step.predict_tokens += std::llround(share * evaluations * static_cast<double>(watched.facts.tokens));
  }
}

// Adds a train step for the trial, and fills in its log.
void add_trial(Graph& graph, const StageTask& task, const TrainSpec& spec, const StageInputs& inputs, PlannedStep step,
               Trial& trial) {
  Names details;
  if (!trial.label.empty()) details.push_back(trial.label);
  if (task.stage.seeds.size() > 1) details.push_back(strf("seed {}", task.seed));
  step.title = strf("{} {}", task.masked_lm() ? "Pretrain" : "Train", task.name());
  if (!details.empty()) step.title += strf(" ({})", join(details, "and"));
  estimate(spec.settings, inputs, 1, step);
  trial.settings = spec.settings;
  trial.log = graph.add(spec, step);
}

// The steps in which the untrained model answers what is watched. Masked LM is judged by its loss, which the trainer
// measures at step 0 itself.
std::vector<StepId> step_zero(Graph& graph, const StageTask& task, const Lineage& from, const StageInputs& inputs) {
  std::vector<StepId> start;
  for (std::size_t i = 0; i < inputs.watch.size() && !task.masked_lm(); ++i)
    start.push_back(graph.predict(from, inputs.watched[i], while_training(graph.experiment().predict),
                                  task.model.name + " at step 0"));
  return start;
}

// Adds a trial of every setting on every fold, and gives the search what it needs to judge them.
std::vector<Trial> add_folds(Graph& graph, const StageTask& task, const Lineage& from, SearchSpec& search) {
  CrossValidation validation{std::vector<std::vector<StepId>>(task.variants.size()), task.stage.margin};
  if (task.stage.average_folds) validation.average = true;
  std::vector<Trial> trials;
  for (int fold = 0; fold < task.stage.folds; ++fold) {
    const StageInputs inputs = inputs_of(graph, task, from, fold);
    const std::vector<StepId> start = step_zero(graph, task, from, inputs);
    search.start.insert(search.start.end(), start.begin(), start.end());
    for (std::size_t i = 0; i < task.variants.size(); ++i) {
      const Variant& variant = task.variants[i];
      const std::string label = strf("{}{}fold {}", variant.label, variant.label.empty() ? "" : ", ", fold + 1);
      Trial trial{"", task.model.name, task.index, task.dataset, label, {}, start, "", fold};
      add_trial(graph, task, train_spec(graph, task, variant, from, inputs), inputs, {.base_model = from.base}, trial);
      validation.folds[i].push_back(trial.log);
      trials.push_back(std::move(trial));
    }
  }
  search.validation = validation;
  return trials;
}

// Adds the steps that train `trials` and choose among them, fills in their logs, and returns the step with the weights.
StepId add_training(Graph& graph, const StageTask& task, const Lineage& from, const StageInputs& inputs,
                    const std::vector<StepId>& start, std::vector<Trial>& trials) {
  SearchSpec search{.start = start};
  for (const Variant& variant : task.variants) search.trials.push_back(train_spec(graph, task, variant, from, inputs));
  for (std::size_t i = 0; i < trials.size(); ++i) trials[i].settings = search.trials[i].settings;
  PlannedStep step{.models_kept = 1, .base_model = from.base};

  if (task.cross_validates() || (task.stage.search == Search::halving && trials.size() > 1)) {
    const std::vector<Trial> folds =
        task.cross_validates() ? add_folds(graph, task, from, search) : std::vector<Trial>();
    step.title = folds.empty() ? strf("Search {} settings for {}", trials.size(), task.name())
                               : strf("Train {} on all the data, if the folds gained", task.name());
    const double share = folds.empty() ? 0.5 : 1 / static_cast<double>(trials.size());
    for (const Trial& trial : trials) estimate(trial.settings, inputs, share, step);
    const StepId id = graph.add(search, step);
    for (std::size_t i = 0; i < trials.size(); ++i) trials[i].log = search_trial_log(id, i);
    trials.insert(trials.begin(), folds.begin(), folds.end());
    return id;
  }
  SelectSpec select{.model = from.model, .start = start};
  for (std::size_t i = 0; i < trials.size(); ++i) {
    step.models_kept = i == 0 ? 1 : 0;
    add_trial(graph, task, search.trials[i], inputs, step, trials[i]);
    select.trials.push_back(trials[i].log);
  }
  if (task.stage.selection == Selection::none) return select.trials.front();
  return graph.add(select, {.title = strf("Select the best of {}", task.name()), .base_model = from.base});
}

Lineage plan_task(Graph& graph, const StageTask& task, const Lineage& from) {
  const StageInputs inputs = inputs_of(graph, task, from);
  if (inputs.size.questions >= course_questions && graph.experiment().scale == 1) graph.plan().course_data = true;

  const std::vector<StepId> start = step_zero(graph, task, from, inputs);
  std::vector<StepId> selection_start;
  for (std::size_t i = 0; i < start.size(); ++i) {
    if (inputs.watch[i].selects) selection_start.push_back(start[i]);
  }
  std::vector<Trial> trials;
  trials.reserve(task.variants.size());
  for (const Variant& variant : task.variants) {
    trials.push_back({.model = task.model.name,
                      .stage = task.index,
                      .tuned_on = task.dataset,
                      .label = variant.label,
                      .start = start});
    if (task.cross_validates()) trials.back().label += variant.label.empty() ? "all data" : ", all data";
  }

  Lineage to = from;
  to.model = {.step = add_training(graph, task, from, inputs, selection_start, trials)};
  to.selection = std::max(from.selection, task.stage.selection);
  for (const Watch& watched : inputs.watch) {
    if (watched.selects && task.stage.selection == Selection::validation) to.selected_on.insert(watched.data);
  }
  for (Trial& trial : trials) {
    if (task.stage.selection != Selection::none) trial.selector = to.model.step;
    to.trials.push_back(trial.log);
    graph.plan().trials.push_back(std::move(trial));
  }
  if (!task.masked_lm()) {
    for (const StageSource& source : task.sources)
      to.learn(source.questions.id, source.use->replay ? 0 : task.held_out());
  }
  return to;
}

}  // namespace

Trained plan_stage(Graph& graph, const ModelDescription& model, int index, const Trained& from, std::uint64_t seed,
                   const Teach& teach) {
  const Stage& stage = model.stages[index];
  const std::vector<StageSource> sources = sources_of(graph, stage);
  if (!stage.per_dataset) {
    if (!from.by_dataset.empty()) {
      throw ExperimentError(stage.place + "/per_dataset",
                            "the model before this stage is one for each dataset; set this too.");
    }
    return {plan_task(graph, {model, index, stage, "", sources, stage.variants, seed, teach}, from.shared)};
  }
  Names datasets;
  for (const StageSource& source : sources) {
    if (!source.use->replay && std::ranges::count(datasets, source.questions.name) == 0)
      datasets.push_back(source.questions.name);
  }
  Trained to = from;
  for (const std::string& dataset : datasets) {
    const auto own = stage.dataset_variants.find(dataset);
    StageTask task{model,   index,   stage,
                   dataset, sources, own == stage.dataset_variants.end() ? stage.variants : own->second,
                   seed,    teach};
    if (task.variants.empty()) {
      throw ExperimentError(stage.place,
                            strf("a setting has no value for '{}'; add one, or \"*\" for the rest.", dataset));
    }
    std::erase_if(task.sources,
                  [&](const StageSource& source) { return !source.use->replay && source.questions.name != dataset; });
    to.by_dataset[dataset] = plan_task(graph, task, from.answering(dataset));
  }
  // A name that matches nothing is a slip, and "*" would hide it.
  for (const auto& [dataset, variants] : stage.dataset_variants) {
    const bool optional = std::ranges::count(graph.experiment().optional_datasets, dataset) > 0;
    if (optional || std::ranges::count(datasets, dataset) > 0) continue;
    throw ExperimentError(stage.place, strf("the stage has no dataset '{}'; {}", dataset, suggest(dataset, datasets)));
  }
  return to;
}

}  // namespace outspan
