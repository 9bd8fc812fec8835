#include "core/experiment/plan/plan.h"

#include "core/experiment/record_json.h"

namespace outspan {

OUTSPAN_RECORD(PlannedStep, id, kind, title, needs, train_tokens, predict_tokens, models_kept, base_model)
OUTSPAN_RECORD(PlannedData, id, dataset, split, carved)
OUTSPAN_RECORD(Trial, log, model, stage, tuned_on, label, settings, start, selector, fold)
OUTSPAN_RECORD(PlannedResult, model, seed, data, answers, selection, trials, members)
OUTSPAN_RECORD(PlannedProbe, model, test, data, before, edited, after)
OUTSPAN_RECORD(PublishedScore, em, f1)
OUTSPAN_RECORD(PublishedLoss, source, on, before, after)
OUTSPAN_RECORD(Published, source, scores, pretraining)
OUTSPAN_RECORD(Plan, name, scale, course_data, steps, data, trials, results, published, submit, probes)

void save_plan(const Plan& plan, const Path& file) {
  write_json(file, plan);
}

Plan load_plan(const Path& file) {
  try {
    return read_json(file).get<Plan>();
  } catch (const Json::exception&) {
    throw Error(strf("{} is damaged; run the experiment again to make it anew.", file.string()));
  }
}

}  // namespace outspan
