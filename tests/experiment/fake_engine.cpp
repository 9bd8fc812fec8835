#include "tests/experiment/fake_engine.h"

#include <cmath>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/score.h"
#include "core/data/write.h"
#include "core/experiment/executors/runner.h"
#include "core/experiment/plan/planner.h"
#include "core/experiment/steps/events.h"

namespace outspan::test {
namespace {

double skill_of(const std::string& model) {
  return model == "org/base" ? 0.3 : read_json(Path(model) / "model.safetensors").get<double>();
}

Predictions answers(const Dataset& dataset, double skill) {
  Predictions predictions;
  for (const Question& question : dataset.questions) {
    const bool right = static_cast<double>(predictions.size()) < skill * static_cast<double>(dataset.questions.size());
    const Span span = right ? *question.answers[0].span : Span{0, 4};
    predictions.push_back({{{std::string(span.of(dataset.passage_of(question))), span, 0.9F}}});
  }
  return predictions;
}

Dataset numbered(const std::string& tag) {
  Dataset dataset;
  for (std::uint32_t i = 0; i < 40; ++i) {
    dataset.passages.push_back({"", strf("Room {} of {} is green.", 10 + i, tag)});
    dataset.questions.push_back({strf("{}-{}", tag, i), "Which room?", i, {{std::to_string(10 + i), Span{5, 7}}}});
  }
  return dataset;
}

}  // namespace

TrainOutcome FakeEngine::train(const TrainJob& job, const Reporter&) {
  jobs.push_back(job);
  const double lr = job.settings.lr;
  if (lr >= 1) throw Diverged("The loss is not finite; lower the rate.");
  const std::int64_t total = job.settings.updates.value_or(40);
  const auto last =
      std::max<std::int64_t>(1, static_cast<std::int64_t>(job.pause_at_share * static_cast<double>(total)));
  const auto skill = [&, start = skill_of(job.model)](std::int64_t update) {
    return start + 0.6 * (1 - std::abs(std::log10(lr) + 5) * 0.6) * std::pow(static_cast<double>(update) / 40, 0.25);
  };
  for (auto update = std::ssize(read_history(job.folder).updates) + 1; update <= last; ++update) {
    if (updates == interrupt_at) throw Interrupted();
    ++updates;
    append_event(job.folder, Updated{update, total});
  }
  for (const Evaluation& evaluation : job.evaluations) {
    const Predictions predictions = answers(evaluation.dataset, skill(last));
    const Scores scores = score(evaluation.dataset, predictions);
    const std::string file = strf("predictions/{}/{}.json", last, evaluation.key);
    save_predictions(job.folder / file, evaluation.dataset, predictions);
    append_event(job.folder, Evaluated{last,
                                       evaluation.key,
                                       evaluation.dataset.name,
                                       scores.questions,
                                       scores.em(),
                                       scores.f1(),
                                       {},
                                       job.predict.decoder,
                                       file});
  }
  write_json(job.folder / "model.safetensors", skill(last));
  return {last, last};
}

Predictions FakeEngine::predict(const std::string& model, const Dataset& dataset, const PredictSettings&,
                                const Reporter&) {
  ++predictions[strf("{} {}{}", model, dataset.name, dataset.questions.size())];
  return answers(dataset, skill_of(model));
}

void FakeEngine::average(const std::vector<std::string>& models, const Path& folder, const Reporter&) {
  averages.push_back(models);
  double sum = 0;
  for (const std::string& model : models) sum += skill_of(model);
  write_json(folder / "model.safetensors", sum / static_cast<double>(models.size()));
}

Dataset FakeEngine::augment(const Dataset& dataset, const AugmentSettings& settings, const Reporter&) {
  Dataset copies = dataset;
  copies.questions.resize(static_cast<std::size_t>(settings.passages * static_cast<double>(copies.questions.size())));
  for (Question& question : copies.questions) question.source_id = std::exchange(question.id, question.id + "-copy");
  return copies;
}

std::string tuned(const std::string& settings, const std::string& name) {
  return strf(R"({{"name": "{}", "from": "org/base", "stages": [{{"data": ["train"], {}}}]}})", name, settings);
}

Study::Study() {
  for (const char* name : {"train/a", "train/b", "val/a", "val/b"}) write_squad(folder / name, numbered(name));
}

Json Study::document(const std::string& models) const {
  return Json::parse(R"({"version": 1, "data": {"train": "train", "val": "val"}, "evaluate": ["val"], "models": [)" +
                     models + "]}");
}

Plan Study::plan(const std::string& models) const {
  return plan_experiment(parse_experiment(document(models), folder.path()));
}

Plan Study::run(const std::string& models) {
  Plan planned = plan(models);
  stage_plan(planned, steps(), {});
  run_plan(planned, steps(), engine, {});
  return planned;
}

double Study::f1(const PlannedResult& result) const {
  return *read_history(steps() / result.answers).evaluations.at(0).f1;
}

}  // namespace outspan::test
