#include "ui/compare/reader/explainer.h"

#include "core/experiment/steps/step_files.h"
#include "core/store/answers/explanations.h"
#include "core/text/offsets.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/session/model_servers.h"

namespace outspan {

Explainer::Explainer(Compared& compared, QObject* parent) : QObject(parent), compared_(compared) {}

void Explainer::next_model(bool over_gold) {
  const bool same_kind = std::exchange(over_gold_, over_gold) == over_gold;
  answer_ = !answer_ ? 0 : same_kind ? *answer_ + 1 : *answer_;
  if (*answer_ >= compared_.shown().size()) answer_.reset();
  Q_EMIT changed();
}

bool Explainer::stop() {
  if (!std::exchange(answer_, std::nullopt)) return false;
  Q_EMIT changed();
  return true;
}

void Explainer::follow(std::optional<Row> row, const Reading& reading) {
  const ModelAnswer* answer =
      row && answer_ && *answer_ < reading.answers.size() ? &reading.answers[*answer_] : nullptr;
  const Span own = answer ? answer->judged.place : Span{};
  const std::string subject =
      !answer ? ""
              : strf("{} {} {} {} {} {}\n{}", answer->name.toStdString(), answer->when.toStdString(),
                     answer->prediction.missing(), over_gold_, own.end, reading.question.text, reading.passage);
  if (std::exchange(subject_, subject) == subject) return;
  compared_.session().model_servers().cancel(this);
  explanation_.reset();
  status_.clear();
  if (!answer) return;
  query_ = {reading.question.text, reading.passage};
  target_ = {own};
  try {
    const std::vector<Answer>& gold = reading.question.answers;
    const auto placed = std::ranges::find_if(gold, [](const Answer& it) { return it.span.has_value(); });
    if (over_gold_ && placed == gold.end() && !reading.question.unanswerable)
      throw Error("No gold answer lies in this passage.");
    if (over_gold_ && answer->judged.correct()) throw Error("Its answer is the gold one.");
    if (over_gold_) target_.over = placed == gold.end() ? Span{} : placed->span;
    if (answer->prediction.missing()) throw Error("It has no answer here.");
    if (!answer->when.isEmpty()) throw Error("The weights of an earlier update are not kept.");
    const StoredAnswers* stored = compared_.stored_answers(answer->model, *row);
    start(stored ? stored->step : StepId(), *answer);
  } catch (const Error& error) {
    status_ = answer->name + " cannot be explained. " + qs(error.what());
  }
}

void Explainer::start(const StepId& step, const ModelAnswer& answer) {
  const Workspace& workspace = compared_.session().workspace();
  const Spec spec = step.empty() ? Spec() : load_spec(workspace.steps(), step);
  const auto* predict = std::get_if<PredictSpec>(&spec);
  if (!predict) throw Error("A vote or an import has no weights.");
  query_.settings = predict->settings;
  const QString what = QString(over_gold_ ? "%1's answer over the gold one" : "%1's answer").arg(answer.name);
  const QString meaning = "Blue words speak for " + what + ", and red ones against. Y: the next model. Esc: stop.";
  explanation_ = kept_explanation(workspace, step, query_, target_);
  status_ = explanation_ ? meaning : "Weighing the words for " + what + "… Esc cancels.";
  if (explanation_) return;
  const std::optional<std::string> model = model_of(workspace.steps(), step);
  if (!model) throw Error("Its weights are not in this workspace; run its experiment in a new one.");
  compared_.session().model_servers().explain(
      *model, query_, target_, this, [this, step, meaning](const ServerReply<Explanation>& reply) {
        status_ = reply.error.isEmpty() ? meaning : reply.error;
        if (reply.error.isEmpty()) {
          explanation_ = reply.value;
          compared_.session().change([workspace = compared_.session().workspace(), step, query = query_,
                                      made = reply.value] { keep_explanation(workspace, step, query, made); });
        }
        Q_EMIT changed();
      });
}

// The root lets the second-weightiest words show beside the answer's own.
std::vector<Shade> Explainer::shades_of(const std::vector<WordWeight>& words, const std::string& text) const {
  const Explanation& whole = explanation_.value();
  float largest = 1e-9F;
  for (const auto* part : {&whole.question, &whole.passage}) {
    for (const WordWeight& word : *part) largest = std::max(largest, std::abs(word.weight));
  }
  const Offsets offsets(text);
  std::vector<Shade> shades;
  for (const WordWeight& word : words) {
    const double share = std::abs(word.weight) / largest;
    if (share > 0.04)
      shades.push_back({utf16_range(offsets, word.span), std::copysign(std::pow(share, 0.7), word.weight)});
  }
  return shades;
}

std::vector<Shade> Explainer::passage_shades() const {
  return explanation_ ? shades_of(explanation_->passage, query_.passage) : std::vector<Shade>();
}

std::optional<QString> Explainer::shaded_question() const {
  if (!explanation_) return std::nullopt;
  const QString text = qs(query_.question);
  QString html;
  int copied = 0;
  for (const Shade& shade : shades_of(explanation_->question, query_.question)) {
    html += text.mid(copied, shade.range.begin - copied).toHtmlEscaped();
    html += QString("<span style='background-color: %1'>%2</span>")
                .arg(shade.color().name(), text.mid(shade.range.begin, shade.range.size()).toHtmlEscaped());
    copied = shade.range.end;
  }
  return html + text.mid(copied).toHtmlEscaped();
}

}  // namespace outspan
