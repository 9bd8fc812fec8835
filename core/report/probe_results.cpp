#include "core/report/probe_results.h"

#include <unordered_map>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/statistics/clustered_mean.h"
#include "core/data/probe/probes.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {

bool is_finished(const Path& steps, const PlannedProbe& probe) {
  return is_done(steps, probe.before) && is_done(steps, probe.after);
}

ProbeOutcome probe_outcome(const Path& steps, const PlannedProbe& probe, const Dataset& original) {
  ProbeOutcome outcome{load_questions(steps, probe.edited)};
  if (outcome.edited.questions.front().source_id.empty()) return {};
  const Probe test = std::get<ProbeSpec>(load_spec(steps, probe.edited)).probe;
  const Judgements after =
      judge(outcome.edited, load_best_predictions(answers_file(steps, probe.after), outcome.edited));
  const Judgements before = judge(original, load_best_predictions(answers_file(steps, probe.before), original));
  std::unordered_map<std::string_view, std::uint32_t> places;
  for (const Question& question : original.questions) places.emplace(question.id, places.size());
  const Language& language = language_of(original);
  for (std::size_t i = 0; i < after.answers.size(); ++i) {
    const std::uint32_t source = places.at(outcome.edited.questions[i].source_id);
    const Question& question = original.questions[source];
    const std::string expected = answer_after(original, question, test, std::string(before.text(source)));
    outcome.pairs.push_back({source, text_key(original.passage_of(question)), before.answers[source], after.answers[i],
                             normalize_answer(expected, language) != normalize_answer(after.text(i), language)});
  }
  return outcome;
}

ProbeSummary summarise(const std::vector<ProbeOutcome::Pair>& pairs) {
  ProbeSummary summary{std::ssize(pairs)};
  ClusteredMean changed;
  ClusteredMean f1;
  for (const ProbeOutcome::Pair& pair : pairs) {
    changed.add(pair.passage_key, pair.changed);
    if (!pair.before.labelled) continue;
    add_score(summary.before, pair.before);
    add_score(summary.after, pair.after);
    f1.add(pair.passage_key, pair.after.f1 - pair.before.f1);
    summary.difference.wins += pair.after.correct() && !pair.before.correct();
    summary.difference.losses += pair.before.correct() && !pair.after.correct();
  }
  summary.changed = changed.share();
  summary.difference.f1 = f1.interval();
  summary.difference.questions = f1.count();
  summary.difference.passages = static_cast<std::int64_t>(f1.passages());
  return summary;
}

std::vector<ProbeLine> probe_lines(const Path& steps, const Plan& plan) {
  std::vector<ProbeLine> lines;
  std::vector<std::vector<ProbeOutcome::Pair>> pairs;
  std::map<StepId, Dataset> originals;
  for (const PlannedProbe& probe : plan.probes.value_or(std::vector<PlannedProbe>())) {
    if (!is_finished(steps, probe)) continue;
    if (!originals.contains(probe.data.id)) originals[probe.data.id] = load_questions(steps, probe.data.id);
    const auto is_its = [&](const ProbeLine& it) {
      return it.model == probe.model && it.split == probe.data.split && it.test == probe.test;
    };
    const std::size_t line = std::ranges::find_if(lines, is_its) - lines.begin();
    if (line == lines.size()) lines.push_back({probe.model, probe.data.split, probe.test});
    pairs.resize(lines.size());
    ProbeOutcome outcome = probe_outcome(steps, probe, originals[probe.data.id]);
    pairs[line].insert(pairs[line].end(), outcome.pairs.begin(), outcome.pairs.end());
    if (!outcome.pairs.empty()) lines[line].edited.push_back(std::move(outcome.edited));
  }
  for (std::size_t line = 0; line < lines.size(); ++line) lines[line].summary = summarise(pairs[line]);
  return lines;
}

TextTable probe_table(const std::vector<ProbeLine>& lines) {
  TextTable table{{{"Model"},
                   {"Split"},
                   {"Test"},
                   {"Questions", true},
                   {"Changed, %", true},
                   {"F1 before", true},
                   {"F1 after", true},
                   {"F1 change", true}}};
  table.caption = "Behavioural tests; brackets hold 95% intervals";
  for (const auto& [model, split, test, edited, it] : lines) {
    Names& row = table.rows.emplace_back(Names{model, split, test, std::to_string(it.questions)});
    if (it.questions > 0)
      row.push_back(strf("{:.1f} ({:.1f} to {:.1f})", it.changed.difference, it.changed.low, it.changed.high));
    const Interval& change = it.difference.f1;
    if (it.before.questions > 0) {
      row.insert(row.end(), {strf("{:.1f}", it.before.f1()), strf("{:.1f}", it.after.f1()),
                             strf("{:+.1f} ({:+.1f} to {:+.1f})", change.difference, change.low, change.high)});
    }
    row.resize(table.columns.size());
  }
  return table;
}

}  // namespace outspan
