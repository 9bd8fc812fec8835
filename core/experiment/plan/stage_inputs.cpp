#include "core/experiment/plan/stage_inputs.h"

#include <algorithm>

namespace outspan {
namespace {

void watch(Graph& graph, StageInputs& inputs, const Questions& questions, bool selects, bool carved) {
  if (std::ranges::count(inputs.watch, questions.id, &Watch::data) > 0) return;
  graph.evaluate_on(questions, carved);
  inputs.watch.push_back({questions.id, selects});
  inputs.watched.push_back(questions);
}

[[noreturn]] void refuse(const StageSource& source, const char* problem) {
  throw ExperimentError(source.use->place, strf("{}/{} {}", source.questions.group, source.questions.name, problem));
}

// `share` of the source is about to be held out.
void require_unlearnt(const StageSource& source, const Lineage& from, double share) {
  const auto seen = from.learnt.find(source.questions.id);
  if (seen == from.learnt.end() || seen->second >= share) return;
  refuse(source,
         "was trained on by an earlier stage, so a part of it cannot select; carve it there too, or set \"select\".");
}

// What is left of a source once a replay has taken its few questions, or a part is carved out to select on.
Questions trained_part(Graph& graph, const StageTask& task, const StageSource& source, const Lineage& from,
                       StageInputs& inputs) {
  const Questions& whole = source.questions;
  if (const std::optional<int>& replay = source.use->replay) {
    const double share = *replay / static_cast<double>(whole.facts.questions);
    return share < 1 ? graph.split(whole, SplitPart::share, share) : whole;
  }
  if (task.held_out() == 0 || (whole.facts.labelled == 0 && !task.masked_lm())) return whole;
  if (whole.facts.passages < 2)
    refuse(source, "has one passage, so none can be carved out; add data, or set \"select\".");
  require_unlearnt(source, from, task.held_out());
  watch(graph, inputs, graph.split(whole, SplitPart::held_out, task.held_out()), true, true);
  return graph.split(whole, SplitPart::kept, task.held_out());
}

void add_source(Graph& graph, const StageTask& task, const StageSource& source, const Lineage& from,
                std::optional<int> fold, StageInputs& inputs) {
  const DataUse& use = *source.use;
  const auto taught = [](const Variant& variant) { return facts_of(variant.settings.method).has_teachers(); };
  if (!task.masked_lm() && !std::ranges::all_of(task.variants, taught) && source.questions.facts.labelled == 0)
    refuse(source, "has no answers to learn; train on labelled data.");
  const Questions questions = trained_part(graph, task, source, from, inputs);
  TrainingData& data = inputs.data.emplace_back(questions.id, std::vector<StepId>(), use.originals, use.replace);
  double share = 1;
  // Copies and lessons are made once, of the whole, and each fold takes those of its own questions.
  if (fold && !use.replay && questions.facts.labelled >= task.stage.folds) {
    require_unlearnt(source, from, 1);
    watch(graph, inputs, graph.fold(questions, SplitPart::held_out, *fold, task.stage.folds), false, true);
    data.data = graph.fold(questions, SplitPart::kept, *fold, task.stage.folds).id;
    if (!use.augment.empty()) data.shares_copies = true;
    share = 1 - 1.0 / task.stage.folds;
  }
  if (!task.stage.teachers.empty()) data.lessons.emplace();
  const auto learn_from = [&](const Questions& part, bool adds_size) {
    if (data.lessons) std::ranges::copy(task.teach(part), std::back_inserter(*data.lessons));
    if (!adds_size) return;
    inputs.size.questions += std::llround(share * static_cast<double>(part.facts.questions));
    inputs.size.tokens += std::llround(share * static_cast<double>(part.facts.tokens));
  };
  if (use.originals) learn_from(questions, true);
  for (const AugmentSettings& settings : use.augment) {
    const Questions copies = graph.augment(questions, settings);
    data.copies.push_back(copies.id);
    learn_from(copies, !use.originals || !use.replace);
  }
}

}  // namespace

StageInputs inputs_of(Graph& graph, const StageTask& task, const Lineage& from, std::optional<int> fold) {
  StageInputs inputs;
  for (const StageSource& source : task.sources) add_source(graph, task, source, from, fold, inputs);
  if (fold && inputs.watch.empty()) {
    throw ExperimentError(task.stage.place + "/select",
                          strf("cross-validation needs a dataset of {} labelled questions or more for {}; label more.",
                               task.stage.folds, task.name()));
  }
  if (fold) return inputs;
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
  const bool chooses_here = task.stage.selection != Selection::none && !task.cross_validates();
  if (chooses_here && std::ranges::count(inputs.watch, true, &Watch::selects) == 0) {
    throw ExperimentError(task.stage.place + "/select",
                          strf("no labelled dataset is evaluated for {}; add one, or use carved.", task.name()));
  }
  return inputs;
}

}  // namespace outspan
