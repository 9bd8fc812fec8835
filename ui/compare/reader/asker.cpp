#include "ui/compare/reader/asker.h"

#include <QProcess>
#include <QTemporaryDir>
#include <atomic>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/base/install.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/experiment/steps/step_files.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

// The step that gave a model's answers, a vote among such steps, or nothing.
using Source = std::variant<std::monostate, StepId, EnsembleSpec>;

Source source_of(const Compared& compared, const ModelAnswer& answer, Row row) {
  const auto step_of = [&](std::size_t model) {
    const StoredAnswers* answers = compared.stored_answers(model, row);
    return answers ? answers->step : StepId();
  };
  if (StepId step = step_of(answer.model); !step.empty()) return step;
  if (compared.stored(answer.model)) return {};

  // A vote that was made in Analyse.
  const Comparison& comparison = compared.comparison();
  const Models models = comparison.all_models();
  EnsembleSpec vote;
  for (const Vote& given : comparison.prediction(answer.model, row).votes) {
    const auto member =
        std::ranges::find(models, given.member, [&](std::size_t model) { return comparison.model(model).name; });
    if (member == models.end() || step_of(*member).empty()) return {};
    vote.members.push_back(step_of(*member));
    vote.labels.push_back(given.member);
  }
  return vote.members.empty() ? Source() : vote;
}

}  // namespace

// One edited question. Only `cancelled` is touched by more than one thread.
class Asker::Job {
 public:
  Job(Path steps, Dataset dataset) : steps_(std::move(steps)), dataset_(std::move(dataset)) {}

  std::vector<Source> sources;  // for each answer
  bool original_has_unanswerable = false;
  std::atomic<bool> cancelled = false;

  Predictions answer(const Source& source) {
    if (const auto* ensemble = std::get_if<EnsembleSpec>(&source)) return combine(*ensemble);
    const auto& step = std::get<StepId>(source);
    if (const auto known = known_.find(step); known != known_.end()) return known->second;
    const Spec spec = load_spec(steps_, step);
    const auto* ensemble = std::get_if<EnsembleSpec>(&spec);
    Predictions predictions = ensemble ? combine(*ensemble) : predict(step, std::get<PredictSpec>(spec).settings);
    return known_[step] = std::move(predictions);
  }

 private:
  Predictions combine(const EnsembleSpec& ensemble) {
    std::vector<Member> members;
    members.reserve(ensemble.members.size());
    for (std::size_t i = 0; i < ensemble.members.size(); ++i) {
      members.push_back({ensemble.labels[i], answer(ensemble.members[i])});
    }
    return ensemble.by == Combine::vote ? majority_vote(members, language_of(dataset_)) : sum_probabilities(members);
  }

  Predictions predict(const StepId& step, const PredictSettings& settings) const {
    const std::optional<std::string> model = model_of(steps_, step);
    if (!model) throw Error("Its weights are not in this workspace; to ask it, run its experiment in a new one.");
    const QTemporaryDir temporary;
    if (!temporary.isValid()) throw Error("No temporary folder could be made; check TMPDIR and the free disk space.");
    const Path folder = temporary.path().toStdString();
    write_squad(folder / "question.json", dataset_);

    // The stored answers settled `auto` by the labels of the whole dataset.
    const NoAnswer by_labels = original_has_unanswerable ? NoAnswer::allow : NoAnswer::never;
    const NoAnswer no_answer = settings.no_answer == NoAnswer::automatic ? by_labels : settings.no_answer;
    QProcess process;
    process.start(
        qs(outspan_program().string()),
        qs_list({"predict", "--model", *model, folder / "question.json", "--candidates-file",
                 folder / "candidates.json", "--decoder", name_of(settings.decoder), "--max-length",
                 std::to_string(settings.max_length), "--overlap", std::to_string(settings.overlap), "--candidates",
                 std::to_string(settings.candidates), "--max-answer-tokens", std::to_string(settings.max_answer_tokens),
                 "--no-answer", name_of(no_answer), strf("--no-answer-threshold={}", settings.no_answer_threshold)}));
    if (!process.waitForStarted())
      throw Error(strf("{} does not start; reinstall Outspan.", outspan_program().string()));
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(50)) {
      if (cancelled) process.kill();
    }
    if (process.exitStatus() != QProcess::NormalExit) throw Error("The model stopped abruptly; memory may be short.");
    if (process.exitCode() != 0) throw Error(process.readAllStandardError().trimmed().split('\n').last().toStdString());
    return load_predictions(folder / "candidates.json", read_dataset(folder / "question.json"));
  }

  Path steps_;
  Dataset dataset_;
  std::map<StepId, Predictions> known_;
};

Asker::Asker(Compared& compared, QObject* parent) : QObject(parent), compared_(compared) {
  connect(&worker_, &Background::failed, this, [this](const QString& message) {
    reading_->answers[next_++].remark = message;
    ask_next();
  });
}

Asker::~Asker() {
  if (job_) job_->cancelled = true;
}

void Asker::ask(Row row, Reading edited) {
  dismiss();
  auto job = std::make_shared<Job>(compared_.session().workspace().steps(), edited.dataset());
  job->original_has_unanswerable = has_unanswerable(compared_.comparison().dataset(row));
  for (ModelAnswer& answer : edited.answers) {
    job->sources.push_back(source_of(compared_, answer, row));
    const bool askable = !std::holds_alternative<std::monostate>(job->sources.back());
    answer = {
        .model = answer.model,
        .mark = answer.mark,
        .name = answer.name,
        .remark = askable ? "Waiting…" : "The workspace has its answers but not its weights, so it cannot be asked."};
  }
  job_ = std::move(job);
  reading_ = std::move(edited);
  next_ = 0;
  ask_next();
}

void Asker::dismiss() {
  if (job_) job_->cancelled = true;
  worker_.cancel();
  job_.reset();
  reading_.reset();
}

void Asker::ask_next() {
  while (next_ < job_->sources.size() && std::holds_alternative<std::monostate>(job_->sources[next_])) ++next_;
  if (next_ < job_->sources.size()) {
    reading_->answers[next_].remark = "Asking…";
    worker_.run([job = job_, answer = next_] { return job->answer(job->sources[answer]).front(); },
                [this](Prediction prediction) {
                  reading_->set_prediction(next_, std::move(prediction));
                  ++next_;
                  ask_next();
                });
  }
  Q_EMIT changed();
}

}  // namespace outspan
