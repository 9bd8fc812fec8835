#include "ui/compare/reader/asker.h"

#include "core/analysis/scoring/ensemble.h"
#include "core/experiment/steps/step_files.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

using Source = Asker::Source;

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

Asker::Asker(Compared& compared, QObject* parent) : QObject(parent), compared_(compared) {}

void Asker::ask(Row row, Reading edited) {
  dismiss();
  original_has_unanswerable_ = has_unanswerable(compared_.comparison().dataset(row));
  query_ = {edited.question.text, edited.passage};
  for (const Answer& gold : edited.question.answers) query_.gold.push_back(gold.span.value_or(Span{}));
  for (ModelAnswer& answer : edited.answers) {
    sources_.push_back(source_of(compared_, answer, row));
    answer = {.model = answer.model, .mark = answer.mark, .name = answer.name};
  }
  reading_ = std::move(edited);
  show_answers();
}

void Asker::dismiss() {
  if (!replies_.empty()) compared_.session().model_servers().cancel(this);
  replies_.clear();
  sources_.clear();
  reading_.reset();
}

void Asker::ask_step(const StepId& step, PredictSettings settings) {
  const std::optional<std::string> model = model_of(compared_.session().workspace().steps(), step);
  if (!model) throw Error("Its weights are not in this workspace; to ask it, run its experiment in a new one.");
  // The stored answers settled `auto` by the labels of the whole dataset.
  if (settings.no_answer == NoAnswer::automatic)
    settings.no_answer = original_has_unanswerable_ ? NoAnswer::allow : NoAnswer::never;
  query_.settings = settings;
  replies_[step] = std::nullopt;
  compared_.session().model_servers().ask(*model, query_, this, [this, step](ServerReply<Prediction> reply) {
    replies_[step] = std::move(reply);
    show_answers();
  });
}

std::optional<Prediction> Asker::answer_of(const Source& source) {
  if (const auto* ensemble = std::get_if<EnsembleSpec>(&source)) {
    std::vector<Member> members;
    for (std::size_t i = 0; i < ensemble->members.size(); ++i) {
      if (const auto own = answer_of(ensemble->members[i])) members.push_back({ensemble->labels[i], {*own}});
    }
    if (members.size() < ensemble->members.size()) return std::nullopt;
    return (ensemble->by == Combine::vote ? majority_vote(members, language_of(reading_.value().dataset()))
                                          : sum_probabilities(members))
        .front();
  }
  const auto* step = std::get_if<StepId>(&source);
  if (!step) throw Error("The workspace has its answers but not its weights, so it cannot be asked.");
  if (!replies_.contains(*step)) {
    const Spec spec = load_spec(compared_.session().workspace().steps(), *step);
    if (const auto* ensemble = std::get_if<EnsembleSpec>(&spec)) return answer_of(*ensemble);
    ask_step(*step, std::get<PredictSpec>(spec).settings);
  }
  const std::optional<ServerReply<Prediction>>& reply = replies_.at(*step);
  if (reply && !reply->error.isEmpty()) throw Error(reply->error.toStdString());
  return reply ? std::optional(reply->value) : std::nullopt;
}

void Asker::show_answers() {
  Reading& reading = reading_.value();
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    try {
      reading.answers[i].remark = "Asking…";
      if (auto prediction = answer_of(sources_[i])) reading.set_prediction(i, std::move(*prediction));
    } catch (const Error& error) {
      reading.answers[i].remark = qs(error.what());
    }
  }
  Q_EMIT changed();
}

}  // namespace outspan
