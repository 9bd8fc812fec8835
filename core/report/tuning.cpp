#include "core/report/tuning.h"

#include <algorithm>

#include "core/data/subset.h"
#include "core/data/write.h"
#include "core/store/answers/index.h"

namespace outspan {
namespace {

constexpr double held_out_share = 0.3;
constexpr const char* recipe = "recommended";

}  // namespace

std::string Tuning::summary() const {
  return strf("It trains on {} questions, and holds out {} from other {} to compare the model before and after.\n\n{}",
              split.parts.kept.questions.size(), split.parts.held_out.questions.size(),
              split.unit == SplitUnit::document ? "documents" : "passages", resolution.sentence);
}

Tuning plan_tuning(const Dataset& labelled) {
  constexpr std::size_t fewest = 6;
  std::vector<bool> keep;
  keep.reserve(labelled.questions.size());
  for (const Question& question : labelled.questions) keep.push_back(question.labelled());
  const Dataset usable = keep_questions(labelled, keep);
  if (usable.questions.size() < fewest) {
    throw InputError(
        strf("{} labelled questions are too few to tune on. Label at least {}; it takes hundreds to tell whether "
             "tuning helps.",
             usable.questions.size(), fewest));
  }
  DataSplit split = split_dataset(usable, held_out_share, 0);
  // One long document may hold most of the questions, and then it is the one to train on.
  if (split.parts.kept.questions.size() < split.parts.held_out.questions.size())
    std::swap(split.parts.kept, split.parts.held_out);
  const Resolution resolution = resolution_of(split.parts.held_out.questions.size());
  return {std::move(split), resolution};
}

std::string recommended_model() {
  return open_experiment(recipe).document.at("models").at(0).at("from");
}

ExperimentFile tuning_experiment(const Workspace& workspace, const Tuning& tuning, const std::string& model) {
  const auto& [kept, held_out] = tuning.split.parts;
  std::string name = kept.name;
  std::ranges::replace(name, '/', '-');
  const Path folder = fs::absolute(workspace.folder()) / "labels" /
                      (question_set_id(kept).substr(0, 8) + question_set_id(held_out).substr(0, 8));
  ExperimentFile experiment = open_experiment(recipe);
  for (const auto& [group, part] : {std::pair("ood_train", &kept), std::pair("ood_val", &held_out)}) {
    const Path file = folder / group / (name + ".json");
    write_squad(file, *part);
    experiment.document["data"][group] = file;
  }
  experiment.document["name"] = strf("{} on {}", recipe, kept.name);
  experiment.document["models"][0]["from"] = model;
  return experiment;
}

}  // namespace outspan
