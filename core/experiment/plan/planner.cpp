#include "core/experiment/plan/planner.h"

#include <algorithm>
#include <set>

#include <ranges>
#include "core/experiment/answering.h"
#include "core/experiment/plan/stage_planner.h"
#include "core/model/hub/hub.h"

namespace outspan {
namespace {

// One of a model's seeds. An ensemble has members in place of weights.
struct Replica {
  std::string model;
  std::uint64_t seed = TrainSettings().seed;
  bool one_of_several = false;
  Trained trained;
  std::vector<Replica> members;
  Combine by = Combine::vote;

  PlannedResult result() const { return {model, one_of_several ? std::optional(seed) : std::nullopt}; }
  bool has_weights() const { return members.empty(); }
};

using Models = std::map<std::string, std::vector<Replica>>;

// `place` is where the experiment names it.
Lineage pretrained(const std::string& model, const std::string& place, const Models& earlier) {
  if (is_hub_name(model)) {
    // Hub names of today have an owner, so a bare word close to an earlier model's name is a slip.
    Names names;
    for (const auto& [name, replicas] : earlier) names.push_back(name);
    const std::string advice = suggest(model, names);
    if (model.find('/') == std::string::npos && advice.ends_with('?')) {
      throw ExperimentError(place, strf("'{}' is not an earlier model; {}", model, advice));
    }
    return {.model = {.hub = model}, .base = model};
  }
  if (std::error_code unknown; !fs::exists(Path(model) / "config.json", unknown)) {
    throw ExperimentError(
        place, strf("'{}' is not an earlier model, a Hub name or a folder with config.json; check it.", model));
  }
  return {.model = {.path = model, .contents = model_contents(model)}, .base = model};
}

// An earlier model's seeds, or a Hub name or folder.
std::vector<Replica> replicas_of(const std::string& model, const std::string& place, const Models& earlier) {
  const auto found = earlier.find(model);
  if (found != earlier.end()) return found->second;
  return {{.model = model, .trained = {pretrained(model, place, earlier)}}};
}

PlannedResult plan_answers(Graph& graph, const Replica& replica, const Questions& questions,
                           const PredictSettings& settings);

// Every seed of an earlier model teaches.
Teach teaching(Graph& graph, const Stage& stage, const Models& earlier) {
  return [&graph, &stage, &earlier](const Questions& questions) {
    const PredictSettings settings = teacher_settings(graph.experiment().predict, stage.teacher_quantize);
    std::vector<StepId> lessons;
    for (const std::string& name : stage.teachers) {
      for (const Replica& teacher : replicas_of(name, stage.place + "/teacher", earlier))
        lessons.push_back(plan_answers(graph, teacher, questions, settings).answers);
    }
    return lessons;
  };
}

// A stage's seeds multiply a single model, and pair up with the seeds of a model that already has several.
std::vector<Replica> with_seeds(std::vector<Replica> replicas, const Stage& stage) {
  if (stage.seeds.size() > 1 && replicas.size() == 1) {
    replicas.resize(stage.seeds.size(), Replica(replicas.front()));
    for (std::size_t i = 0; i < replicas.size(); ++i) replicas[i].seed = stage.seeds[i];
  } else if (stage.seeds.size() > 1 && !std::ranges::equal(replicas, stage.seeds, {}, &Replica::seed)) {
    throw ExperimentError(stage.place + "/seed",
                          "the model before this stage has other seeds; list the same, one, or none.");
  } else if (stage.seeds.size() == 1 && replicas.size() == 1) {
    replicas.front().seed = stage.seeds.front();
  }
  return replicas;
}

std::vector<Replica> plan_training(Graph& graph, const ModelDescription& model, const Models& earlier) {
  std::vector<Replica> replicas = replicas_of(model.from, model.place + "/from", earlier);
  for (int index = 0; index < std::ssize(model.stages); ++index) {
    const Stage& stage = model.stages[index];
    if (!replicas.front().has_weights()) {
      throw ExperimentError(model.place + "/from", "a vote has no weights to train; combine its members by weights.");
    }
    replicas = with_seeds(std::move(replicas), stage);
    for (Replica& replica : replicas) {
      const std::uint64_t seed = stage.seeds.size() == 1 ? stage.seeds.front() : replica.seed;
      replica.trained = plan_stage(graph, model, index, replica.trained, seed, teaching(graph, stage, earlier));
    }
  }
  return replicas;
}

void inherit(std::vector<std::string>& trials, const std::vector<std::string>& more) {
  for (const std::string& log : more) {
    add_once(trials, log);
  }
}

Lineage average(Graph& graph, const ModelDescription& model, const std::vector<Replica>& members,
                const std::string& dataset) {
  AverageSpec spec;
  Lineage mean = members.front().trained.answering(dataset);
  for (const Replica& member : members) {
    const Lineage& weights = member.trained.answering(dataset);
    if (!member.has_weights() || weights.base != mean.base) {
      throw ExperimentError(model.place + "/ensemble/by",
                            "only weights that descend from one model can be averaged; use vote.");
    }
    spec.models.push_back(weights.model);
    mean.selection = std::max(mean.selection, weights.selection);
    mean.selected_on.insert(weights.selected_on.begin(), weights.selected_on.end());
    inherit(mean.trials, weights.trials);
    for (const auto& [data, held_out] : weights.learnt) mean.learn(data, held_out);
  }
  if (std::ranges::count(spec.models, mean.model) == std::ssize(members)) return mean;
  const std::string title = strf("Average {}{}", model.name, dataset.empty() ? "" : " for " + dataset);
  mean.model = {.step = graph.add(spec, {.title = title, .models_kept = 1, .base_model = mean.base})};
  return mean;
}

Replica plan_ensemble(Graph& graph, const ModelDescription& model, const Models& earlier) {
  std::vector<Replica> members;
  for (const std::string& name : model.ensemble->members) {
    members.insert(members.end(), earlier.at(name).begin(), earlier.at(name).end());
  }
  if (members.size() < 2) {
    throw ExperimentError(model.place + "/ensemble/of",
                          "an ensemble needs two members or more; add a model or a seed.");
  }
  if (model.ensemble->by != Combine::weights) return {.members = members, .by = model.ensemble->by};
  Replica mean{.trained = {average(graph, model, members, "")}};
  for (const Replica& member : members) {
    for (const auto& [dataset, weights] : member.trained.by_dataset) {
      mean.trained.by_dataset[dataset] = average(graph, model, members, dataset);
    }
  }
  return mean;
}

PlannedResult plan_answers(Graph& graph, const Replica& replica, const Questions& questions,
                           const PredictSettings& settings) {
  PlannedResult result = replica.result();
  result.data = questions.id;
  if (replica.has_weights()) {
    const Lineage& weights = replica.trained.answering(questions.name);
    result.answers = graph.predict(weights, questions, settings, result.label());
    result.selection = weights.selected_on.contains(questions.id) ? Selection::reported : weights.selection;
    result.trials = weights.trials;
    return result;
  }
  EnsembleSpec spec{.data = questions.id, .by = replica.by, .decoder = settings.decoder};
  for (const Replica& member : replica.members) {
    const PlannedResult own = plan_answers(graph, member, questions, settings);
    spec.members.push_back(own.answers);
    spec.labels.push_back(own.label());
    result.selection = std::max(result.selection, own.selection);
    inherit(result.trials, own.trials);
  }
  result.members = spec.members;
  result.answers =
      graph.add(spec, {.title = strf("Combine {} on {}/{}", replica.model, questions.group, questions.name)});
  return result;
}

// Lists and returns the datasets that every reported model answers.
std::vector<Questions> plan_reported_data(Graph& graph) {
  std::vector<Questions> reported;
  for (const std::string& group : graph.experiment().evaluate) {
    std::ranges::copy(graph.group(group), std::back_inserter(reported));
  }
  Submissions submissions;
  for (const std::string& group : graph.experiment().submit) {
    for (const Questions& questions : graph.group(group)) {
      submissions[group].push_back(questions.id);
      if (std::ranges::count(reported, questions.id, &Questions::id) == 0) reported.push_back(questions);
    }
  }
  if (!submissions.empty()) graph.plan().submit = submissions;
  for (const Questions& questions : reported) graph.evaluate_on(questions, false);
  return reported;
}

// Results, votes and submission files tell models apart by label alone.
void take_labels(const ModelDescription& model, const std::vector<Replica>& replicas, std::set<std::string>& taken) {
  for (const Replica& replica : replicas) {
    const std::string label = replica.result().label();
    if (taken.insert(label).second) continue;
    throw ExperimentError(model.place + "/name",
                          strf("'{}' is both a model's name and a seed of another; rename one.", label));
  }
}

PredictSettings answering_settings(const Experiment& experiment, const ModelDescription& model) {
  PredictSettings settings = experiment.predict;
  settings.decoder = model.decoder.value_or(settings.decoder);
  return settings;
}

void plan_probes(Graph& graph, const Replica& replica, const PredictSettings& settings) {
  const Probing& probing = graph.experiment().probing;
  std::vector<PlannedProbe>& planned = graph.plan().probes ? *graph.plan().probes : graph.plan().probes.emplace();
  for (const std::string& group : probing.groups) {
    for (const Questions& questions : graph.group(group)) {
      const PlannedResult before = plan_answers(graph, replica, questions, settings);
      for (const Probe& probe : probing.probes) {
        const Questions edited = graph.probe(questions, probe);
        planned.push_back({before.label(),
                           probe.name,
                           {questions.id, questions.name, group},
                           before.answers,
                           edited.id,
                           plan_answers(graph, replica, edited, settings).answers});
      }
    }
  }
}

// Leaves the tests and the steps that they need.
void keep_only_probes(Plan& plan) {
  std::set<StepId> needed;
  for (const PlannedProbe& probe : plan.probes.value_or(std::vector<PlannedProbe>()))
    needed.insert({probe.before, probe.after});
  for (const PlannedStep& step : plan.steps | std::views::reverse) {
    if (needed.contains(step.id)) needed.insert(step.needs.begin(), step.needs.end());
  }
  std::erase_if(plan.steps, [&](const PlannedStep& step) { return !needed.contains(step.id); });
  std::erase_if(plan.specs, [&](const auto& spec) { return !needed.contains(spec.first); });
  plan = {.name = plan.name, .scale = plan.scale, .steps = plan.steps, .probes = plan.probes, .specs = plan.specs};
}

void plan_results(Graph& graph, const ModelDescription& model, const std::vector<Replica>& replicas,
                  const std::vector<Questions>& reported) {
  const PredictSettings settings = answering_settings(graph.experiment(), model);
  if (model.published) graph.plan().published[model.name] = *model.published;
  for (const Replica& replica : replicas) {
    for (const Questions& questions : reported) {
      PlannedResult result = plan_answers(graph, replica, questions, settings);
      graph.plan().results.push_back(std::move(result));
    }
  }
}

}  // namespace

Plan plan_experiment(const Experiment& experiment) {
  Graph graph(experiment);
  const std::vector<Questions> reported = plan_reported_data(graph);
  Models models;
  std::set<std::string> labels;
  for (const ModelDescription& model : experiment.models) {
    std::vector<Replica> replicas =
        model.ensemble ? std::vector{plan_ensemble(graph, model, models)} : plan_training(graph, model, models);
    for (Replica& replica : replicas) {
      replica.model = model.name;
      replica.one_of_several = replicas.size() > 1;
    }
    take_labels(model, replicas, labels);
    if (model.report) plan_results(graph, model, replicas, reported);
    models[model.name] = std::move(replicas);
  }
  for (const ModelDescription& model : experiment.models) {
    if (std::ranges::count(experiment.probing.models, model.name) == 0) continue;
    for (const Replica& replica : models.at(model.name))
      plan_probes(graph, replica, answering_settings(experiment, model));
  }
  if (experiment.probing.only) keep_only_probes(graph.plan());
  return std::move(graph.plan());
}

}  // namespace outspan
