#pragma once

#include <array>

#include "core/analysis/io/prediction_file.h"
#include "core/data/write.h"
#include "core/experiment/plan/plan.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"

// Writes finished runs into a workspace's folder without an engine, so that their scores are known beforehand.

namespace outspan::test {

// Datasets "a" and "b" of the split "val", with a passage for each question.
constexpr std::array<int, 2> made_up_sizes{10, 30};

struct MadeUpModel {
  std::string name;
  std::array<int, 2> right{};  // it gets this many of each dataset's first questions right, and no word of the others
  std::optional<std::uint64_t> seed;
  int updates = 0;  // of its training, which takes a second for each and is evaluated after every tenth
  Selection selection = Selection::none;
  std::vector<int> members;  // places of earlier models
};

inline Dataset made_up_dataset(int which) {
  Dataset dataset{which == 0 ? "a" : "b"};
  for (int i = 0; i < made_up_sizes.at(which); ++i) {
    dataset.passages.push_back({"", strf("gold lead {} {}", dataset.name, i)});
    dataset.questions.push_back(
        {strf("{}{}", dataset.name, i), "Which metal?", static_cast<std::uint32_t>(i), {{"gold", Span{0, 4}}}});
  }
  return dataset;
}

inline void finish_made_up_step(Plan& plan, const Path& steps, PlannedStep step, double seconds = 0) {
  step.title = step.id;
  append_event(steps / step.id, Stopped{seconds});
  mark_done(steps, step.id);
  plan.steps.push_back(std::move(step));
}

inline Evaluated made_up_score(const Plan& plan, int which, int right, std::int64_t update = 0) {
  const double score = 100.0 * right / made_up_sizes.at(which);
  const PlannedData& data = plan.data.at(which);
  return {update, data.id, data.dataset, made_up_sizes.at(which), score, score};
}

inline void write_made_up_training(Plan& plan, const Path& steps, const StepId& id, const MadeUpModel& model) {
  append_event(steps / id, Started{0, "Abacus"});
  for (int update = 1; update <= model.updates; ++update) {
    append_event(steps / id, Updated{update, model.updates, {{"qa_loss", 1.0 / update}}, 3e-5, 400, 1000});
    for (int which = 0; which < 2 && update % 10 == 0; ++which) {
      append_event(steps / id, made_up_score(plan, which, model.right.at(which) * update / model.updates, update));
    }
  }
  finish_made_up_step(plan, steps, {id, StepKind::train, "", {}, 400LL * model.updates, 0, 1, "tiny"}, model.updates);
  plan.trials.push_back({.log = id, .model = model.name, .settings = {.seed = model.seed.value_or(42)}});
}

// `plan` brings the name, and any scale and published scores.
inline Plan write_made_up_run(const Path& workspace, int number, Plan plan, const std::vector<MadeUpModel>& models) {
  const Path steps = workspace / "steps";
  const std::array datasets{made_up_dataset(0), made_up_dataset(1)};
  for (const Dataset& dataset : datasets) {
    const StepId id = "data-" + dataset.name;
    if (!is_done(steps, id)) write_squad(data_file(steps, id), dataset);
    finish_made_up_step(plan, steps, {id, StepKind::data});
    plan.data.push_back({id, dataset.name, "val"});
  }
  for (std::size_t place = 0; place < models.size(); ++place) {
    const MadeUpModel& model = models[place];
    const StepId training = strf("{}-{}", number, place);
    if (model.updates > 0) write_made_up_training(plan, steps, training, model);
    for (int which = 0; which < 2; ++which) {
      PlannedResult result{model.name, model.seed, plan.data[which].id, strf("{}-{}", training, which),
                           model.selection};
      if (model.updates > 0) result.trials = {training};
      for (const int member : model.members) result.members.push_back(strf("{}-{}-{}", number, member, which));
      Predictions answers(made_up_sizes.at(which), {{{"lead", Span{5, 9}, 0.5F}}});
      std::fill_n(answers.begin(), model.right.at(which), Prediction{{{"gold", Span{0, 4}, 0.5F}}});
      Evaluated score = made_up_score(plan, which, model.right.at(which));
      score.predictions = "answers.json";
      save_predictions(steps / result.answers / score.predictions, datasets.at(which), answers);
      append_event(steps / result.answers, score);
      finish_made_up_step(plan, steps, {result.answers, StepKind::predict, "", {}, 0, 600, 0, "tiny"}, 0.5);
      plan.results.push_back(result);
    }
  }
  save_plan(plan, workspace / "runs" / std::to_string(number) / "plan.json");
  return plan;
}

// A baseline, three seeds of a tuned model that was selected on the reported split, and their vote.
inline Plan write_made_up_study(const Path& workspace, int number, Plan plan = {"study"}, int updates = 10) {
  return write_made_up_run(workspace, number, std::move(plan),
                           {{"baseline", {2, 10}},
                            {"tuned", {4, 12}, 1, updates, Selection::reported},
                            {"tuned", {5, 15}, 2, updates, Selection::reported},
                            {"tuned", {6, 18}, 3, updates, Selection::reported},
                            {"vote", {5, 15}, std::nullopt, 0, Selection::reported, {1, 2, 3}}});
}

}  // namespace outspan::test
