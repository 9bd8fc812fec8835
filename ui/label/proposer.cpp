#include "ui/label/proposer.h"

#include <QMenu>

#include "core/analysis/scoring/score.h"
#include "core/experiment/file/paths.h"
#include "core/experiment/steps/step_folder.h"
#include "core/model/suggested.h"
#include "core/report/accepted_labels.h"
#include "core/report/tuning.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

const std::string models_setting = "label.models";

std::string last_part(const std::string& model) {
  return (Path(model) / "").parent_path().filename();
}

}  // namespace

Proposer::Proposer(Session& session, QObject* parent) : QObject(parent), session_(session) {
  const std::string stored = session.workspace().setting(models_setting);
  for (const Json& entry :
       stored.empty() ? Json::array({{{"model", recommended_model()}}}) : parse_json(stored, "The models of Label")) {
    const std::string model = entry.at("model");
    models_.push_back({entry.value("name", last_part(model)), model, entry.value("sources", Names{model}),
                       entry.value("trained_here", false)});
  }
}

std::vector<Proposer::Model> Proposer::offered() const {
  std::vector<Model> all = models_;
  const auto add = [&](Model model) {
    if (std::ranges::count(all, model.model, &Model::model) == 0) all.push_back(std::move(model));
  };
  const Path steps = session_.workspace().steps();
  for (const Result& result : session_.snapshot()->results) {
    const std::optional<std::string> model = model_of(steps, result.planned->answers);
    if (!model) continue;
    add({session_.report()->names.label(result.run, *result.planned), *model,
         label_sources_of(steps, result.planned->answers), model->starts_with(steps.string())});
  }
  for (const SuggestedModel& suggested : suggested_models()) {
    if (suggested.answers) add({last_part(suggested.name), suggested.name, {suggested.name}});
  }
  return all;
}

void Proposer::fill_menu(QMenu& menu) {
  for (const Model& model : offered()) {
    QAction* action = menu.addAction(plain_caption(qs(model.name)), this, [this, model] { toggle(model); });
    action->setCheckable(true);
    action->setChecked(std::ranges::count(models_, model.model, &Model::model) > 0);
  }
  menu.addSeparator();
  menu.addAction("Another model…", this, [this, window = menu.parentWidget()] {
    ask_text(window, "Another model", "Hub name or folder", "", [this](const QString& text) {
      const std::string model = resolve_model(text.toStdString(), fs::current_path());
      if (!model.empty() && std::ranges::count(models_, model, &Model::model) == 0)
        toggle({last_part(model), model, {model}});
    });
  });
}

void Proposer::toggle(const Model& model) {
  if (std::erase_if(models_, [&](const Model& other) { return other.model == model.model; }) == 0)
    models_.push_back(model);
  failures_.erase(model.model);
  Json stored = Json::array();
  for (const Model& it : models_)
    stored.push_back(
        {{"name", it.name}, {"model", it.model}, {"sources", it.sources}, {"trained_here", it.trained_here}});
  session_.change(
      [workspace = session_.workspace(), text = stored.dump()] { workspace.set_setting(models_setting, text); });
  Q_EMIT models_changed();
}

std::string Proposer::starting_model() const {
  const auto first = std::ranges::find(models_, false, &Model::trained_here);
  return first == models_.end() ? recommended_model() : first->model;
}

std::vector<Proposal> Proposer::proposals(const Question& question, const std::string& passage) {
  std::vector<Proposal> proposals;
  for (const Model& model : models_) {
    Proposal& proposal = proposals.emplace_back(session_.marks().of(model.name), qs(model.name), model.sources);
    if (const auto failure = failures_.find(model.model); failure != failures_.end() && !failure->second.isEmpty()) {
      proposal.remark = failure->second;
      continue;
    }
    const Key key{model.model, {question, passage}};
    const auto [entry, fresh] = replies_.try_emplace(key);
    const std::optional<ServerReply<Prediction>>& known = entry->second;
    proposal.remark = known                             ? known->error
                      : failures_.contains(model.model) ? "asking…"
                                                        : "loading the model, which is downloaded the first time…";
    if (known) proposal.prediction = known->value;
    if (!fresh) continue;
    ++waiting_;
    session_.model_servers().ask(model.model, {question.text, passage, {.candidates = 3, .spacing = Spacing::single}},
                                 this, [this, key](const ServerReply<Prediction>& reply) {
                                   --waiting_;
                                   replies_[key] = reply;
                                   // A model whose first reply is an error cannot be loaded, and is not tried again
                                   // until it is ticked anew.
                                   if (failures_.try_emplace(key.first, reply.error).second && !reply.error.isEmpty())
                                     replies_.erase(key);
                                   Q_EMIT answered();
                                 });
  }
  return proposals;
}

std::optional<double> Proposer::doubt(const Question& question, const std::string& passage) const {
  std::set<std::string> answers;
  double confidence = 0;
  for (const Model& model : models_) {
    if (const auto failure = failures_.find(model.model); failure != failures_.end() && !failure->second.isEmpty())
      continue;
    const auto entry = replies_.find({model.model, {question, passage}});
    const std::optional<ServerReply<Prediction>> reply = entry == replies_.end() ? std::nullopt : entry->second;
    if (!reply) return std::nullopt;
    if (reply->value.missing()) continue;
    answers.insert(normalize_answer(reply->value.candidates.front().text, languages().front()));
    confidence += reply->value.candidates.front().probability.value_or(0) / static_cast<double>(models_.size());
  }
  return (answers.size() > 1 ? 1 : 0) + 1 - confidence;
}

}  // namespace outspan
