#include "app/teachers.h"

#include "app/terminal.h"
#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/base/hash.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/answering.h"
#include "core/experiment/field_json.h"
#include "core/experiment/plan/specs.h"

namespace outspan {
namespace {

// Named after all that decides the answers.
Path lesson_file(const TrainJob& job, const std::string& teacher, const Dataset& dataset,
                 const PredictSettings& settings) {
  Hasher hasher;
  hasher.add(fs::is_directory(teacher) ? model_contents(teacher) : teacher);
  hasher.add(settings_to_json(settings).dump());
  for (const Passage& passage : dataset.passages) hasher.add(strf("{}:{}", passage.text.size(), passage.text));
  for (const Question& question : dataset.questions)
    hasher.add(strf("{} {} {} {}\n", question.id, question.passage, question.unanswerable, question.text));
  return job.folder / "lessons" / (hasher.finish().substr(0, 16) + ".json");
}

}  // namespace

void add_lessons(TrainJob& job, const Names& teachers, Quantize quantize, const std::string& device) {
  if (facts_of(job.settings.method).has_teachers() == teachers.empty()) {
    throw InputError(teachers.empty() ? strf("{} needs a teacher; add --teacher MODEL.", name_of(job.settings.method))
                                      : "Only distillation has teachers; add --method distill.");
  }
  if (teachers.empty()) return;
  const PredictSettings settings = teacher_settings(job.predict, quantize);
  const auto engine = make_engine(device, Untrained::refuse);
  std::vector<std::vector<Member>> answers(job.data.size());
  for (const std::string& teacher : teachers) {
    for (std::size_t i = 0; i < job.data.size(); ++i) {
      const Dataset& dataset = job.data[i];
      const Path file = lesson_file(job, teacher, dataset, settings);
      if (!fs::exists(file)) save_predictions(file, dataset, engine->predict(teacher, dataset, settings, terminal()));
      answers[i].push_back({teacher, load_predictions(file, dataset)});
    }
  }
  for (const std::vector<Member>& members : answers) job.lessons.push_back(sum_probabilities(members));
}

}  // namespace outspan
