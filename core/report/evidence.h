#pragma once

#include <map>
#include <optional>

#include "core/report/accepted_labels.h"
#include "core/report/selection_scores.h"
#include "core/report/step_specs.h"
#include "core/store/answers/index.h"

namespace outspan {

// What finished steps say about themselves. They never change, so each thing is read once. For core/report only.
class Evidence {
 public:
  explicit Evidence(const Workspace& workspace) : workspace(workspace), specs(workspace.steps()), index(workspace) {}

  // Of a data or split step. These two give nothing if its questions cannot be read.
  std::optional<QuestionSet> questions(const PlannedData& data);
  const QuestionKeys* keys(const StepId& data);

  const SourceCounts& label_sources(const PlannedData& data);

  // What a step logged before its first update, which is when it loads its model.
  const Names& opening_notes(const StepId& step);

  std::vector<SelectionScore> choices(const Result& result);

  const Workspace workspace;
  StepSpecs specs;
  AnswerIndex index;

 private:
  std::map<StepId, QuestionSet> questions_;
  std::map<StepId, QuestionKeys> keys_;
  std::map<StepId, SourceCounts> sources_;
  std::map<StepId, Names> notes_;
  std::map<StepId, std::optional<Choice>> choices_;
};

}  // namespace outspan
