#include <set>
#include <unordered_map>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

template <class Test>
Dataset questions_where(const Dataset& dataset, Test&& holds) {
  std::vector<bool> keep;
  keep.reserve(dataset.questions.size());
  for (const Question& question : dataset.questions) keep.push_back(holds(question));
  return keep_questions(dataset, keep);
}

// The teachers' joint answer, by the question's id.
std::unordered_map<std::string, Prediction> joint_answers(const std::vector<StepId>& lessons, const Path& steps) {
  std::map<StepId, std::vector<StepId>> by_data;
  for (const StepId& id : lessons) by_data[read_history(steps / id).evaluations.at(0).data].push_back(id);
  std::unordered_map<std::string, Prediction> answers;
  for (const auto& [data, teachers] : by_data) {
    const Dataset dataset = load_questions(steps, data);
    std::vector<Member> members;
    members.reserve(teachers.size());
    for (const StepId& id : teachers) members.push_back({id, load_predictions(answers_file(steps, id), dataset)});
    Predictions joint = sum_probabilities(members);
    for (std::size_t i = 0; i < joint.size(); ++i) answers[dataset.questions[i].id] = std::move(joint[i]);
  }
  return answers;
}

}  // namespace

void add_training_data(TrainJob& job, const TrainingData& data, const Path& steps) {
  std::vector<Dataset> parts{load_questions(steps, data.data)};
  std::set<std::string> originals;
  for (const Question& question : parts.front().questions) originals.insert(question.id);
  std::set<std::string> copied;
  for (const StepId& id : data.copies) {
    parts.push_back(load_questions(steps, id));
    if (data.shares_copies.value_or(false)) {
      parts.back() =
          questions_where(parts.back(), [&](const Question& it) { return originals.contains(it.source_id); });
    }
    for (const Question& copy : parts.back().questions) copied.insert(copy.source_id);
  }
  parts.front() = questions_where(parts.front(), [&](const Question& question) {
    return data.originals && !(data.replace && copied.contains(question.id));
  });
  if (data.lessons) {
    const std::unordered_map<std::string, Prediction> answers = joint_answers(*data.lessons, steps);
    Predictions& lessons = job.lessons.emplace_back();
    for (const Dataset& part : parts) {
      for (const Question& question : part.questions) lessons.push_back(answers.at(question.id));
    }
  }
  const std::string name = parts.front().name;
  job.data.emplace_back(merge_datasets(std::move(parts))).name = name;
}

}  // namespace outspan
