#include "core/report/rescoring.h"

#include <regex>

#include "core/analysis/io/prediction_file.h"
#include "core/report/accepted_labels.h"
#include "core/store/answers/index.h"

namespace outspan {
namespace {

std::string unversioned(const std::string& name) {
  static const std::regex version(", labels [0-9]+$");
  return std::regex_replace(name, version, "");
}

Predictions still_asked(Predictions predictions, const Dataset& old, const Labels& labels) {
  Predictions kept;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    const Question& question = old.questions[i];
    const std::string& passage = old.passage_of(question);
    if (labels.changes(question, passage)) predictions[i].gold_out_of_reach = false;
    if (!labels.in_force(question, passage).excluded) kept.push_back(std::move(predictions[i]));
  }
  return kept;
}

}  // namespace

PendingImport rescored(const Workspace& workspace, const Report& report, const Catalogue& catalogue, const Split& split,
                       const Labels& labels) {
  AnswerIndex index(workspace);
  Split relabelled;
  for (const QuestionSet& set : split.sets) {
    const Dataset now = labels.applied_to(index.dataset(set));
    if (!now.questions.empty()) relabelled.sets.push_back({question_set_id(now)});
  }
  // The same labels keep their number.
  int version = 2;
  const auto versioned = [&](const std::string& name) { return strf("{}, labels {}", unversioned(name), version); };
  const auto taken = [&](const Split* other) { return other && !other->same_questions(relabelled); };
  while (taken(catalogue.find_split(versioned(split.name)))) ++version;
  PendingImport import{versioned(split.name)};
  std::vector<const StoredModel*> models;
  for (const StoredModel& model : catalogue.models) {
    if (!model.answered(split)) continue;
    models.push_back(&model);
    PendingImport::Model& scored = import.models.emplace_back(versioned(model.name));
    const ModelScores* row = report.find(model.id, split);
    for (const ModelWarning& warning : row ? row->warnings : std::vector<ModelWarning>()) {
      if (warning.text.find(" accepted from ") == std::string::npos)
        scored.warnings.push_back({warning.text, warning.dataset, warning.spoils});
    }
  }
  for (const QuestionSet& set : split.sets) {
    const Dataset old = index.dataset(set);
    Dataset now = labels.applied_to(old);
    if (now.questions.empty()) continue;
    const SourceCounts sources = count_sources(now);
    for (std::size_t i = 0; i < models.size(); ++i) {
      const auto found = models[i]->answers.find(set.id);
      const StoredAnswers answers = found == models[i]->answers.end() ? StoredAnswers() : found->second;
      Predictions given =
          answers.file.empty() ? Predictions(old.questions.size()) : load_predictions(answers.file, old);
      import.models[i].answers.predictions.push_back(still_asked(std::move(given), old, labels));
      if (const auto warning = accepted_label_warning(sources, set.dataset, workspace.steps(), answers.step,
                                                      unversioned(models[i]->name)))
        import.models[i].warnings.push_back({warning->text, warning->dataset});
    }
    import.datasets.push_back(std::move(now));
  }
  if (import.datasets.empty()) throw InputError("Every question is excluded, so there is nothing to score.");
  return import;
}

}  // namespace outspan
