#include "core/store/runs/submissions.h"

#include <algorithm>
#include <set>

#include "core/analysis/io/answer_file.h"
#include "core/analysis/io/prediction_file.h"
#include "core/experiment/steps/step_folder.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

// A name that the user chose, as a file name that stays in its folder and is not yet in `taken`.
std::string file_stem(std::string name, std::set<std::string>& taken) {
  constexpr std::size_t longest = 200;
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' ' || letter == '/'; }, '_');
  if (name.starts_with('.')) name[0] = '_';
  if (name.size() > longest) name = "model";
  std::string stem = name;
  for (int number = 2; !taken.insert(stem).second; ++number) stem = strf("{} {}", name, number);
  return stem;
}

void write_group(const Path& steps, const Plan& plan, const std::vector<StepId>& group, const Path& folder) {
  std::map<StepId, Dataset> datasets;
  for (const StepId& data : group) datasets[data] = load_questions(steps, data);
  std::map<std::string, std::vector<const PlannedResult*>> by_label;
  for (const PlannedResult& result : plan.results) {
    if (datasets.contains(result.data)) by_label[result.label()].push_back(&result);
  }
  std::set<std::string> stems;
  for (const auto& [label, results] : by_label) {
    AnswerSet answers;
    for (const PlannedResult* result : results) {
      const Dataset& dataset = datasets.at(result->data);
      add_answers(answers, dataset, load_best_predictions(answers_file(steps, result->answers), dataset));
    }
    write_answer_set(folder / (file_stem(label, stems) + ".csv"), answers);
  }
}

}  // namespace

void write_submissions(const Workspace& workspace, RunId run, const Plan& plan, const Reporter& reporter) {
  std::set<std::string> stems;
  for (const auto& [group, data] : plan.submit.value_or(Submissions())) {
    const Path folder = workspace.run_folder(run) / "submissions" / file_stem(group, stems);
    try {
      write_group(workspace.steps(), plan, data, folder);
      reporter.note(strf("The submission files for {} are in {}.", group, folder.string()));
    } catch (const InputError& error) {
      // Datasets that share ids cannot share a file, but their results stand.
      reporter.warn(strf("{} gets no submission files: {}", group, error.what()));
    }
  }
}

}  // namespace outspan
