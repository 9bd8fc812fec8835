#include "core/report/model_names.h"

#include <algorithm>
#include <set>

#include "core/report/model_facts.h"
#include "core/store/answers/imports.h"

namespace outspan {
namespace {

const std::string order_setting = "marks";

// Equal for the steps in which the same weights answer in the same way, whatever the questions.
std::string answerer(const StepId& answers, StepSpecs& specs) {
  if (const auto* predict = specs.find<PredictSpec>(answers)) {
    PredictSpec any_questions = *predict;
    any_questions.data.clear();
    return step_id(any_questions);
  }
  const auto* ensemble = specs.find<EnsembleSpec>(answers);
  if (!ensemble) return answers;
  std::string key = name_of(ensemble->by);
  for (const StepId& member : ensemble->members) key += answerer(member, specs);
  return key;
}

std::string identity_of(const PlannedModel& model, StepSpecs& specs) {
  const std::set<std::string> trials(model.trials.begin(), model.trials.end());
  return join({trials.begin(), trials.end()}) +
         (model.results.empty() ? "" : answerer(model.results.front()->answers, specs));
}

// A fact that only one has is told by another, such as the number of stages.
Names briefs_that_differ(const std::vector<ModelFact>& facts, const std::vector<ModelFact>& others) {
  Names briefs;
  for (const ModelFact& fact : facts) {
    const auto other = std::ranges::find(others, fact.title, &ModelFact::title);
    const bool differs = other != others.end() && other->value != fact.value;
    if (differs && !fact.brief.empty()) add_once(briefs, fact.brief);
  }
  return briefs;
}

class Namer {
 public:
  explicit Namer(StepSpecs& specs) : specs_(specs) {}

  std::string name(RunId run, const PlannedModel& model) {
    const auto [known, fresh] = given_.try_emplace({model.name, identity_of(model, specs_)});
    if (!fresh) return known->second;
    const PlannedModel& first = firsts_.try_emplace(model.name, model).first->second;
    Names choices{model.name};
    if (taken_.contains(model.name)) {
      constexpr std::size_t most_briefs = 3;
      const Names briefs = briefs_that_differ(planned_facts(model, specs_), planned_facts(first, specs_));
      std::string told;
      for (std::size_t i = 0; i < std::min(briefs.size(), most_briefs); ++i) {
        told += (i > 0 ? ", " : "") + briefs[i];
        choices.push_back(strf("{} ({})", model.name, told));
      }
      choices.push_back(strf("{} ({}run {})", model.name, briefs.empty() ? "" : briefs.front() + ", ", run));
    }
    const auto unused = std::ranges::find_if(choices, [&](const std::string& name) { return !taken_.contains(name); });
    const std::string wanted = unused == choices.end() ? choices.back() : *unused;
    known->second = numbered(wanted, [&](const std::string& name) { return taken_.contains(name); });
    taken_.insert(known->second);
    return known->second;
  }

  void reserve(const std::string& label) { taken_.insert(label); }

  // After the runs. Imports of one name are one model, such as on val and on test, unless they share questions.
  std::string name(const StoredImport& import) {
    const auto clashes = [&](const std::string& name) {
      return taken_.contains(name) || std::ranges::any_of(import.parts, [&](const StoredImport::Part& part) {
               return imported_.contains({name, part.questions});
             });
    };
    std::string name = numbered(taken_.contains(import.name) ? import.name + " (imported)" : import.name, clashes);
    for (const StoredImport::Part& part : import.parts) imported_.emplace(name, part.questions);
    return name;
  }

 private:
  static std::string numbered(const std::string& wanted, const auto& clashes) {
    std::string name = wanted;
    for (int number = 2; clashes(name); ++number) name = strf("{} ({})", wanted, number);
    return name;
  }

  StepSpecs& specs_;
  std::map<std::pair<std::string, std::string>, std::string> given_;  // by the experiment's name and the identity
  std::map<std::string, PlannedModel> firsts_;
  std::set<std::string> taken_;
  std::set<std::pair<std::string, Path>> imported_;
};

}  // namespace

const std::string& ModelNames::name(RunId run, const std::string& model) const {
  const auto found = of_runs.find({run, model});
  return found == of_runs.end() ? model : found->second;
}

std::string ModelNames::label(RunId run, const PlannedResult& result) const {
  return PlannedResult{.model = name(run, result.model), .seed = result.seed}.label();
}

ModelNames name_models(const Workspace& workspace, const Snapshot& snapshot, StepSpecs& specs) {
  ModelNames names{.order = stored_model_order(workspace)};
  std::set<std::string> ordered(names.order.begin(), names.order.end());
  const auto add_to_order = [&](const std::string& name) {
    if (ordered.insert(name).second) names.order.push_back(name);
  };
  // Archived runs count too, so that archiving one renames nothing.
  Namer namer(specs);
  for (const Run& run : snapshot.runs) {
    for (const PlannedModel& model : planned_models(*run.plan)) {
      const std::string& name = names.of_runs[{run.id, model.name}] = namer.name(run.id, model);
      add_to_order(name);
      if (model.results.empty() || !model.results.front()->seed) continue;
      names.first_seeds[names.label(run.id, *model.results.front())] = name;
      for (const PlannedResult* result : model.results) namer.reserve(names.label(run.id, *result));
    }
  }
  Names unreadable;  // reported by whoever lists their answers
  for (const StoredImport& import : list_imports(workspace, unreadable)) {
    add_to_order(names.of_imports[import.id] = namer.name(import));
  }
  return names;
}

Catalogue list_models(const Workspace& workspace, const Snapshot& snapshot) {
  Catalogue catalogue = list_answers(workspace, snapshot);
  StepSpecs specs(workspace.steps());
  const ModelNames names = name_models(workspace, snapshot, specs);
  for (StoredModel& model : catalogue.models) {
    if (model.source == StoredModel::Source::result) {
      const std::vector<PlannedResult>& results = snapshot.find(model.run)->plan->results;
      model.name = names.label(model.run, *std::ranges::find(results, model.name, &PlannedResult::label));
    } else if (const auto found = names.of_imports.find(model.id); found != names.of_imports.end()) {
      model.name = found->second;
    }
  }
  return catalogue;
}

Names stored_model_order(const Workspace& workspace) {
  const std::string text = workspace.setting(order_setting);
  return text.empty() ? Names() : parse_json(text, order_setting).get<Names>();
}

void store_model_order(const Workspace& workspace, const Names& order) {
  workspace.set_setting(order_setting, Json(order).dump());
}

}  // namespace outspan
