#include <algorithm>
#include <numeric>

#include <ranges>
#include "core/base/clock.h"
#include "core/experiment/plan/halving.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

double pooled_score(const std::vector<Evaluated>& evaluations) {
  return selection_score(pooled(evaluations)).value_or(0);
}

// A trial's best score so far on the selection data; nothing if it diverged.
std::optional<Choice> standing(const Path& steps, const std::string& log) {
  const TrialEnd end = load_trial_end(steps / log).value();
  if (!end.diverged.empty()) return std::nullopt;
  const std::vector<Watch> watch = trial_spec(steps, log).watch;
  std::vector<Evaluated> evaluations = read_history(steps / log).evaluations;
  std::erase_if(evaluations, [&](const Evaluated& evaluated) {
    return evaluated.update != end.kept_update || !std::ranges::find(watch, evaluated.data, &Watch::data)->selects;
  });
  return Choice{log, end.kept_update, pooled_score(evaluations)};
}

// The best of the trials and of no training at all. Of equals, no training wins, then the trial listed first.
Choice choose(const Names& logs, const std::vector<StepId>& start, const StepContext& context) {
  std::optional<Choice> best;
  for (const std::string& log : logs) {
    const std::optional<Choice> choice = standing(context.steps, log);
    if (choice && (!best || choice->score > best->score)) best = choice;
  }
  if (!best) throw Error(load_trial_end(context.steps / logs.front())->diverged);
  std::vector<Evaluated> untrained;
  untrained.reserve(start.size());
  for (const StepId& id : start) untrained.push_back(read_history(context.steps / id).evaluations.at(0));
  if (untrained.empty() || best->score > pooled_score(untrained)) return *best;
  context.reporter.note("No training beat step 0 on the selection data, so the model stays as it was.");
  return {.score = pooled_score(untrained)};
}

bool wanted(const Path& steps, const StepId& trial) {
  return std::ranges::any_of(readers_of(steps, trial), [&](const StepId& reader) {
    const std::optional<Choice> choice = read_choice(steps, reader);
    return !choice || choice->log == trial;
  });
}

void train_timed(const TrainSpec& spec, const std::string& log, double share, const StepContext& context) {
  const Stopwatch watch;
  const auto log_time = [&] { append_event(context.steps / log, Stopped{watch.seconds()}); };
  try {
    train_trial(spec, log, share, context);
  } catch (const Interrupted&) {
    log_time();
    throw;
  }
  log_time();
}

// Each fit has noise of its own, which the mean of their weights loses.
void average_with_folds(const std::string& final_fit, const std::vector<StepId>& folds, const StepContext& context) {
  AverageSpec mean{{{.step = final_fit}}};
  for (const StepId& fold : folds) mean.models.push_back({.step = fold});
  const std::string log = search_average_log(context.id);
  save_spec(context.steps, log, spec_to_json(mean));
  average_into(mean, context.steps / log, context);
}

// Trains the settings that did best on the folds once more, on all the data, unless their gain may be noise.
void fit_after_folds(const SearchSpec& spec, const CrossValidation& validation, const StepContext& context) {
  const FoldScores scores = score_folds(spec, context.steps);
  const bool gains = scores.gain > validation.margin * scores.error;
  context.reporter.note(strf(
      "On {} held-out questions, tuning changes F1 by {:+.1f}, with a standard error of {:.1f}. {}", scores.questions,
      scores.gain, scores.error, gains ? "It now trains on all the data." : "The model stays as it was."));
  Choice choice{.score = scores.start, .folds = scores};
  if (gains) {
    const std::size_t best = std::ranges::max_element(scores.trials) - scores.trials.begin();
    const std::string log = search_trial_log(context.id, best);
    if (!load_trial_end(context.steps / log)) train_timed(spec.trials[best], log, 1, context);
    const TrialEnd end = load_trial_end(context.steps / log).value();
    if (end.diverged.empty()) choice = {log, end.kept_update, scores.trials[best], scores};
    if (end.diverged.empty() && validation.average.value_or(false)) {
      average_with_folds(log, validation.folds[best], context);
      choice.averaged = true;
    }
  }
  save_choice(context.steps, context.id, choice);
  if (choice.averaged) drop_weights(context.steps, choice.log);
  for (const StepId& fold : validation.folds | std::views::join) {
    if (!wanted(context.steps, fold)) drop_weights(context.steps, fold);
  }
}

}  // namespace

void execute(const SelectSpec& spec, const StepContext& context) {
  save_choice(context.steps, context.id, choose(spec.trials, spec.start, context));
  for (const StepId& trial : spec.trials) {
    if (!wanted(context.steps, trial)) drop_weights(context.steps, trial);
  }
}

void execute(const SearchSpec& spec, const StepContext& context) {
  if (spec.validation) return fit_after_folds(spec, *spec.validation, context);
  const auto log_of = [&](std::size_t trial) { return search_trial_log(context.id, trial); };
  std::vector<std::size_t> alive(spec.trials.size());
  std::iota(alive.begin(), alive.end(), 0);
  for (const Rung& rung : halving_rungs(spec.trials.size())) {
    // On a resume the leaders have trained further. Their best scores can only have risen, so they lead again; one
    // that has diverged since is known by the rung that it reached.
    const auto rank = [&](std::size_t trial) {
      const std::optional<Choice> choice = standing(context.steps, log_of(trial));
      return std::tuple(load_trial_end(context.steps / log_of(trial))->reached(rung.share), choice.has_value(),
                        choice ? choice->score : 0, -static_cast<double>(trial));
    };
    if (alive.size() > rung.trials) std::ranges::sort(alive, std::greater(), rank);
    for (; alive.size() > rung.trials; alive.pop_back()) drop_weights(context.steps, log_of(alive.back()));
    for (const std::size_t trial : alive) {
      const std::optional<TrialEnd> end = load_trial_end(context.steps / log_of(trial));
      if (end && (end->reached(rung.share) || !end->diverged.empty())) continue;
      context.reporter.note(
          strf("Trial {} of {}, up to {:.0f}% of its updates", trial + 1, spec.trials.size(), 100 * rung.share));
      train_timed(spec.trials[trial], log_of(trial), rung.share, context);
    }
  }
  // The survivor comes first, so that it wins ties. A dropped trial wins only if the survivor diverged late.
  Names logs{log_of(alive.front())};
  for (std::size_t trial = 0; trial < spec.trials.size(); ++trial) logs.push_back(log_of(trial));
  const Choice choice = choose(logs, spec.start, context);
  if (choice.log != logs.front()) drop_weights(context.steps, logs.front());
  save_choice(context.steps, context.id, choice);
}

}  // namespace outspan
