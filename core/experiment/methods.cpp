#include "core/experiment/methods.h"

#include <algorithm>

namespace outspan {
namespace {

const std::vector<MethodFacts>& all_methods() {
  using enum TaskHead;
  static const Names masking = {"mask_share", "masking", "mlm_head"};
  static const Names inner_loop = {"inner_lr", "inner_steps", "tasks", "task_sampling"};
  static const std::vector<MethodFacts> table = {
      {"qa", Feed::questions, {span}, {}, {"qa_loss"}},
      {"mlm", Feed::passages, {masked_lm}, {"mask_share", "masking", "mlm_head", "long_passages"}, {"mlm_loss"}},
      {"mlm-qa", Feed::questions, {span, masked_lm}, masking, {"qa_loss", "mlm_loss"}},
      {"mlm-qalt", Feed::questions, {span, masked_lm}, masking, {"qa_loss", "mlm_loss"}},
      {"fomaml", Feed::episodes, {span}, inner_loop, {"qa_loss"}},
      {"maml", Feed::episodes, {span}, inner_loop, {"qa_loss"}, 3},  // it differentiates its inner steps again
      {"reptile", Feed::support, {span}, inner_loop, {"qa_loss"}},
      {"distill", Feed::lessons, {span}, {"temperature", "gold_weight", "agreement"}, {"gold_loss", "teacher_loss"}},
  };
  return table;
}

}  // namespace

const std::vector<MetricFacts>& all_metrics() {
  static const std::vector<MetricFacts> table = {
      {"qa_loss", "QA loss"},
      {"mlm_loss", "MLM loss"},
      {"gold_loss", "Gold loss"},
      {"teacher_loss", "Teacher loss"},
  };
  return table;
}

Names names_of(Method) {
  Names names;
  for (const MethodFacts& method : all_methods()) names.push_back(method.name);
  return names;
}

const MethodFacts& facts_of(Method method) {
  return all_methods().at(static_cast<std::size_t>(method));
}

bool MethodFacts::trains(TaskHead head) const {
  return std::ranges::count(heads, head) > 0;
}

}  // namespace outspan
