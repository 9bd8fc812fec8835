#include "core/experiment/plan/stage_planner.h"

#include <algorithm>
#include <cmath>

namespace outspan {
namespace {

// The course trains on three datasets of 50,000 questions.
constexpr std::int64_t course_questions = 150000;

struct Source {
  const DataUse* use = nullptr;
  Questions questions;
};

// One training of a stage: all of it, or one dataset's part.
struct Task {
  const ModelDescription& model;
  int index;
  const Stage& stage;
  std::string dataset;
  std::vector<Source> sources;
  const std::vector<Variant>& variants;
  std::uint64_t seed;

  bool masked_lm() const { return !facts_of(variants.front().settings.method).answers_questions(); }
  double held_out() const { return stage.selection == Selection::carved ? stage.carve : 0; }
  std::string name() const { return dataset.empty() ? model.name : strf("{} on {}", model.name, dataset); }
};

struct Inputs {
  std::vector<TrainingData> data;
  std::vector<Watch> watch;
  std::vector<Questions> watched;  // in the order of `watch`
  DataFacts size;
};

std::vector<Source> sources_of(Graph& graph, const Stage& stage) {
  std::vector<Source> sources;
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

void watch(Graph& graph, Inputs& inputs, const Questions& questions, bool selects, bool carved) {
  if (std::ranges::count(inputs.watch, questions.id, &Watch::data) > 0) return;
  graph.evaluate_on(questions, carved);
  inputs.watch.push_back({questions.id, selects});
  inputs.watched.push_back(questions);
}

void add_source(Graph& graph, const Task& task, const Source& source, const Lineage& from, Inputs& inputs) {
  const DataUse& use = *source.use;
  Questions questions = source.questions;
  const auto fail = [&](const char* problem) {
    throw ExperimentError(use.place, strf("{}/{} {}", questions.group, questions.name, problem));
  };
  if (!task.masked_lm() && questions.facts.labelled == 0) fail("has no answers to learn; train on labelled data.");
  if (task.held_out() > 0) {
    if (questions.facts.passages < 2) fail("has one passage, so none can be carved out; add data, or set \"select\".");
    if (const auto seen = from.learnt.find(questions.id); seen != from.learnt.end() && seen->second < task.held_out()) {
      fail("was trained on by an earlier stage, so a part of it cannot select; carve it there too, or set \"select\".");
    }
    watch(graph, inputs, graph.split(questions, SplitPart::held_out, task.held_out()), true, true);
    questions = graph.split(questions, SplitPart::kept, task.held_out());
  }
  const auto count = [&](const DataFacts& facts) {
    inputs.size.questions += facts.questions;
    inputs.size.tokens += facts.tokens;
  };
  TrainingData& data = inputs.data.emplace_back(questions.id, std::vector<StepId>(), use.originals, use.replace);
  if (use.originals) count(questions.facts);
  for (const AugmentSettings& settings : use.augment) {
    const Questions copies = graph.augment(questions, settings);
    data.copies.push_back(copies.id);
    if (!use.originals || !use.replace) count(copies.facts);
  }
}

Inputs inputs_of(Graph& graph, const Task& task, const Lineage& from) {
  Inputs inputs;
  for (const Source& source : task.sources) add_source(graph, task, source, from, inputs);
  const auto watch_groups = [&](const Names& groups, bool selects) {
    for (const std::string& group : groups) {
      for (const Questions& questions : graph.group(group)) {
        if (!task.dataset.empty() && questions.name != task.dataset) continue;
        if (questions.facts.labelled == 0 && !task.masked_lm()) continue;
        watch(graph, inputs, questions, selects, false);
      }
    }
  };
  watch_groups(task.stage.select_on, true);
  watch_groups(task.stage.watch.value_or(graph.experiment().evaluate), task.stage.selection == Selection::reported);
  if (task.stage.selection != Selection::none && std::ranges::count(inputs.watch, true, &Watch::selects) == 0) {
    throw ExperimentError(task.stage.place + "/select",
                          strf("no labelled dataset is evaluated for {}; add one, or use carved.", task.name()));
  }
  return inputs;
}

TrainSpec train_spec(const Graph& graph, const Task& task, const Variant& variant, const Lineage& from,
                     const Inputs& inputs) {
  TrainSpec spec{from.model,
                 inputs.data,
                 inputs.watch,
                 variant.settings,
                 graph.experiment().predict,
                 contents_if_folder(variant.settings.mlm_head),
                 task.stage.checkpoint_every};
  spec.settings.seed = task.seed;
  if (auto& updates = spec.settings.updates)
    *updates = std::llround(std::max(1.0, static_cast<double>(*updates) * graph.experiment().scale));
  return spec;
}

// Adds one trial's rough size to `step`.
void estimate(const TrainSettings& settings, const Inputs& inputs, double share, PlannedStep& step) {
  const double batch = settings.batch_size * settings.accumulate;
  const auto questions = static_cast<double>(inputs.size.questions);
  const double updates =
      settings.updates ? static_cast<double>(*settings.updates) : settings.epochs * questions / batch;
  const double tokens = updates * batch * static_cast<double>(inputs.size.tokens) / questions;
  step.train_tokens += std::llround(share * tokens * facts_of(settings.method).cost);
  const double evaluations = settings.eval_every ? std::ceil(updates / static_cast<double>(*settings.eval_every)) : 5;
  for (const Questions& watched : inputs.watched) {
    step.predict_tokens += std::llround(share * evaluations * static_cast<double>(watched.facts.tokens));
  }
}

// Adds the steps that train `trials` and choose among them, fills in their logs, and returns the step with the weights.
StepId add_training(Graph& graph, const Task& task, const Lineage& from, const Inputs& inputs,
                    const std::vector<StepId>& start, std::vector<Trial>& trials) {
  SearchSpec search{.start = start};
  for (const Variant& variant : task.variants) search.trials.push_back(train_spec(graph, task, variant, from, inputs));
  for (std::size_t i = 0; i < trials.size(); ++i) trials[i].settings = search.trials[i].settings;
  const PlannedStep blank{.models_kept = 1, .base_model = from.base};

  if (task.stage.search == Search::halving && trials.size() > 1) {
    PlannedStep step = blank;
    step.title = strf("Search {} settings for {}", trials.size(), task.name());
    for (const Trial& trial : trials) estimate(trial.settings, inputs, 0.5, step);
    const StepId id = graph.add(search, step);
    for (std::size_t i = 0; i < trials.size(); ++i) trials[i].log = search_trial_log(id, i);
    return id;
  }
  SelectSpec select{.model = from.model, .start = start};
  for (std::size_t i = 0; i < trials.size(); ++i) {
    PlannedStep step = blank;
    step.models_kept = i == 0 ? 1 : 0;
    Names details;
    if (!trials[i].label.empty()) details.push_back(trials[i].label);
    if (task.stage.seeds.size() > 1) details.push_back(strf("seed {}", task.seed));
    step.title = strf("{} {}", task.masked_lm() ? "Pretrain" : "Train", task.name());
    if (!details.empty()) step.title += strf(" ({})", join(details, "and"));
    estimate(trials[i].settings, inputs, 1, step);
    select.trials.push_back(trials[i].log = graph.add(search.trials[i], step));
  }
  if (task.stage.selection == Selection::none) return select.trials.front();
  return graph.add(select, {.title = strf("Select the best of {}", task.name()), .base_model = from.base});
}

Lineage plan_task(Graph& graph, const Task& task, const Lineage& from) {
  const Inputs inputs = inputs_of(graph, task, from);
  if (inputs.size.questions >= course_questions && graph.experiment().scale == 1) graph.plan().course_data = true;

  // Masked LM is judged by its loss, which the trainer measures at step 0 itself.
  std::vector<StepId> start;
  std::vector<StepId> selection_start;
  for (std::size_t i = 0; i < inputs.watch.size() && !task.masked_lm(); ++i) {
    start.push_back(graph.predict(from, inputs.watched[i], graph.experiment().predict, task.model.name + " at step 0"));
    if (inputs.watch[i].selects) selection_start.push_back(start.back());
  }
  std::vector<Trial> trials;
  trials.reserve(task.variants.size());
  for (const Variant& variant : task.variants) {
    trials.push_back({.model = task.model.name,
                      .stage = task.index,
                      .tuned_on = task.dataset,
                      .label = variant.label,
                      .start = start});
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
    for (const Source& source : task.sources) to.learn(source.questions.id, task.held_out());
  }
  return to;
}

}  // namespace

Trained plan_stage(Graph& graph, const ModelDescription& model, int index, const Trained& from, std::uint64_t seed) {
  const Stage& stage = model.stages[index];
  const std::vector<Source> sources = sources_of(graph, stage);
  if (!stage.per_dataset) {
    if (!from.by_dataset.empty()) {
      throw ExperimentError(stage.place + "/per_dataset",
                            "the model before this stage is one for each dataset; set this too.");
    }
    return {plan_task(graph, {model, index, stage, "", sources, stage.variants, seed}, from.shared)};
  }
  Names datasets;
  for (const Source& source : sources) {
    if (std::ranges::count(datasets, source.questions.name) == 0) datasets.push_back(source.questions.name);
  }
  Trained to = from;
  for (const std::string& dataset : datasets) {
    const auto own = stage.dataset_variants.find(dataset);
    Task task{model, index, stage, dataset, sources, own == stage.dataset_variants.end() ? stage.variants : own->second,
              seed};
    if (task.variants.empty()) {
      throw ExperimentError(stage.place,
                            strf("a setting has no value for '{}'; add one, or \"*\" for the rest.", dataset));
    }
    std::erase_if(task.sources, [&](const Source& source) { return source.questions.name != dataset; });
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
