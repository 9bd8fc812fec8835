#include <algorithm>

#include "core/data/mrqa.h"
#include "core/report/warnings.h"
#include "core/store/runs/curves.h"

// Both papers use the CS224N course's files, so their scores compare only with scores on those.

namespace outspan {
namespace {

// The sum of QuestionKeys::digest over the three files of each out-of-domain split.
constexpr std::uint64_t ood_train_digest = 0xcacf5588d3bd3d96;
constexpr std::uint64_t ood_val_digest = 0x8b70f03abc9f0e52;
constexpr std::uint64_t ood_test_digest = 0xd28f89e7c008b5e6;

// The course's in-domain files were not at hand for a digest, so they are known by their sizes.
constexpr std::int64_t in_domain_train_questions = 50'000;  // in each file
const std::multiset<std::int64_t> in_domain_val_questions{4'212, 10'507, 12'836};

bool course_questions(const Plan& plan, const std::string& split, Evidence& evidence) {
  std::uint64_t digest = 0;
  std::multiset<std::int64_t> sizes;
  for (const PlannedData& data : plan.data) {
    if (data.split != split || data.carved) continue;
    const QuestionKeys* keys = evidence.keys(data.id);
    if (!keys) return false;
    digest += keys->digest;
    sizes.insert(keys->count);
  }
  return digest == ood_val_digest || digest == ood_test_digest || sizes == in_domain_val_questions;
}

bool course_training(const PlannedModel& model, Evidence& evidence) {
  if (!model.plan->course_data) return false;
  std::set<StepId> files;
  std::uint64_t digest = 0;
  for (const StepId& step : evidence.specs.training_data(model.trials, /*with_labels=*/true)) {
    const DataOrigin origin = evidence.specs.origin(step);
    const QuestionKeys* keys = evidence.keys(origin.whole);
    // Outspan's own split of the MRQA files has the course's sizes, but not its questions.
    if (!keys || is_mrqa_split(Path(origin.file.path).parent_path().parent_path())) return false;
    if (files.insert(origin.whole).second && keys->count != in_domain_train_questions) digest += keys->digest;
  }
  return digest == 0 || digest == ood_train_digest;
}

// The held-out loss on the named groups and datasets, at each update that has one.
std::map<std::int64_t, double> held_out_losses(const Plan& plan, const Trial& trial, const Names& on,
                                               const Workspace& workspace) {
  std::map<std::int64_t, std::vector<Evaluated>> by_update;
  for (const Evaluated& evaluation : evaluations_of(workspace, trial.log)) {
    const auto data = std::ranges::find(plan.data, evaluation.data, &PlannedData::id);
    if (data == plan.data.end() || evaluation.metrics.empty()) continue;
    const Names spellings{data->split, data->split + "/" + data->dataset};
    if (std::ranges::find_first_of(on, spellings) != on.end()) by_update[evaluation.update].push_back(evaluation);
  }
  std::map<std::int64_t, double> losses;
  for (const auto& [update, evaluations] : by_update) losses[update] = pooled(evaluations).metrics.sum();
  return losses;
}

std::string pretraining_losses(const PublishedLoss& published, const Scrutiny& scrutiny) {
  const std::string theirs = strf("{} gives {:.2f} to {:.2f}", published.source, published.before, published.after);
  for (const std::vector<const Trial*>& stage : scrutiny.model.stages()) {
    const auto ours = held_out_losses(*scrutiny.model.plan, *stage.front(), published.on, scrutiny.evidence.workspace);
    if (ours.size() < 2) continue;
    return strf("masked-LM loss on {} went from {:.2f} to {:.2f} in pretraining; {}", join(published.on, "and"),
                ours.begin()->second, ours.rbegin()->second, theirs);
  }
  return strf("masked-LM loss was not measured on {}; {}", join(published.on, "and"), theirs);
}

}  // namespace

void add_published(ModelScores& row, const Scrutiny& scrutiny) {
  const Plan& plan = *scrutiny.model.plan;
  const auto found = plan.published.find(row.model);
  if (found == plan.published.end()) return;
  if (const auto& loss = found->second.pretraining) row.pretraining_losses = pretraining_losses(*loss, scrutiny);
  if (!found->second.scores.contains(row.split.name)) return;
  row.published = found->second.scores.at(row.split.name);
  row.source = found->second.source;
  Names& unlike = row.unlike_published;
  if (!course_training(scrutiny.model, scrutiny.evidence)) unlike.emplace_back("other data");
  if (!course_questions(plan, row.split.name, scrutiny.evidence)) unlike.emplace_back("other questions");
  if (plan.scale < 1) unlike.push_back(strf("scale {:g}", plan.scale));
  if (row.decoder != Decoder::cs224n) unlike.push_back(name_of(*row.decoder) + " decoder");
}

}  // namespace outspan
