#include <algorithm>
#include <set>

#include "core/experiment/steps/step_folder.h"
#include "core/store/answers/imports.h"
#include "core/store/answers/index.h"

namespace outspan {
namespace {

bool share_questions(const StoredModel& a, const StoredModel& b) {
  return std::ranges::any_of(a.answers, [&](const auto& entry) { return b.answers.contains(entry.first); });
}

// Runs share equal steps, so two of them often hold the very same model.
bool same_answers(const StoredModel& a, const StoredModel& b) {
  return share_questions(a, b) && std::ranges::all_of(a.answers, [&](const auto& entry) {
           const auto other = b.answers.find(entry.first);
           return other == b.answers.end() || other->second.file == entry.second.file;
         });
}

class Cataloguer {
 public:
  explicit Cataloguer(const Workspace& workspace) : workspace_(workspace), index_(workspace) {}

  void add_run(const Run& run, const std::vector<Result>& results) {
    add_splits(*run.plan);
    std::vector<StoredModel> models;
    for (const Result& result : results) {
      const auto set =
          result.run == run.id ? describe(result.questions_file(workspace_), result.data->dataset) : std::nullopt;
      if (!set) continue;
      const std::string label = result.planned->label();
      auto model = std::ranges::find(models, label, &StoredModel::name);
      if (model == models.end()) {
        model = models.insert(
            model, {.id = result_model_id(run.id, label), .name = label, .run = run.id, .results = {{run.id, label}}});
      }
      model->answers[set->id] = {result.predictions_file(workspace_), result.score.decoder, result.planned->answers,
                                 result.data->id, result.planned->members.empty() ? result.planned->trials : Names{}};
    }
    for (StoredModel& model : models) add_model(std::move(model));
  }

  void add_import(const StoredImport& import) {
    Split split{import.split};
    StoredModel model{.id = import.id, .name = import.name, .source = StoredModel::Source::import};
    for (const StoredImport::Part& part : import.parts) {
      const auto set = describe(part.questions, part.dataset);
      if (!set) return;
      split.sets.push_back(*set);
      model.answers[set->id] = {part.answers};
    }
    add_split(std::move(split));
    add_model(std::move(model));
  }

  Catalogue finish(const Names& problems) {
    catalogue_.problems.insert(catalogue_.problems.end(), problems.begin(), problems.end());
    std::ranges::stable_partition(catalogue_.splits, [&](const Split& split) { return catalogue_.has_answers(split); });
    return std::move(catalogue_);
  }

 private:
  std::optional<QuestionSet> describe(const Path& file, const std::string& name) {
    const auto [known, fresh] = described_.try_emplace(file);
    try {
      if (fresh) known->second = index_.describe(file, name);
    } catch (const Error& error) {
      catalogue_.problems.emplace_back(error.what());
    }
    if (known->second) known->second->dataset = name;
    return known->second;
  }

  void add_splits(const Plan& plan) {
    std::vector<Split> splits;
    std::set<std::string> unready;
    for (const PlannedData& data : plan.data) {
      const std::string name = data.carved ? data.split + " (carved)" : data.split;
      auto split = std::ranges::find(splits, name, &Split::name);
      if (split == splits.end()) split = splits.insert(split, {name});
      if (step_state(workspace_.steps(), data.id) != StepState::done) {
        unready.insert(name);
      } else if (const auto set = describe(data_file(workspace_.steps(), data.id), data.dataset)) {
        split->sets.push_back(*set);
      }
    }
    for (Split& split : splits) {
      if (!split.sets.empty() && !unready.contains(split.name)) add_split(std::move(split));
    }
  }

  void add_split(Split split) {
    if (std::ranges::any_of(catalogue_.splits, [&](const Split& other) { return other.same_questions(split); })) return;
    const std::string wanted = split.name;
    for (int number = 2; catalogue_.find_split(split.name); ++number) split.name = strf("{} ({})", wanted, number);
    catalogue_.splits.push_back(std::move(split));
  }

  void add_model(StoredModel model) {
    for (StoredModel& earlier : catalogue_.models) {
      if (model.results.empty() || earlier.name != model.name || !same_answers(earlier, model)) continue;
      earlier.answers.merge(model.answers);
      earlier.results.push_back(model.results.front());
      return;
    }
    catalogue_.models.push_back(std::move(model));
  }

  const Workspace& workspace_;
  AnswerIndex index_;
  std::map<Path, std::optional<QuestionSet>> described_;
  Catalogue catalogue_;
};

}  // namespace

Names Split::dataset_names() const {
  Names names;
  for (const QuestionSet& set : sets) add_once(names, set.dataset);
  return names;
}

bool Split::same_questions(const Split& other) const {
  return std::ranges::is_permutation(sets, other.sets, {}, &QuestionSet::id, &QuestionSet::id);
}

bool StoredModel::answered(const Split& split) const {
  return std::ranges::any_of(split.sets, [&](const QuestionSet& set) { return answers.contains(set.id); });
}

const StoredModel* Catalogue::find_model(const std::string& id) const {
  const auto found = std::ranges::find(models, id, &StoredModel::id);
  return found == models.end() ? nullptr : &*found;
}

const StoredModel* Catalogue::find_result(RunId run, const std::string& label) const {
  if (run == 0) return find_model(label);
  for (const StoredModel& model : models) {
    if (std::ranges::count(model.results, std::pair(run, label)) > 0) return &model;
  }
  return nullptr;
}

const Split* Catalogue::find_split(const std::string& name) const {
  const auto found = std::ranges::find(splits, name, &Split::name);
  return found == splits.end() ? nullptr : &*found;
}

bool Catalogue::has_answers(const Split& split) const {
  return std::ranges::any_of(models, [&](const StoredModel& model) { return model.answered(split); });
}

Catalogue list_answers(const Workspace& workspace, const Snapshot& snapshot) {
  Cataloguer cataloguer(workspace);
  for (const Run& run : snapshot.runs) {
    if (!run.archived) cataloguer.add_run(run, snapshot.results);
  }
  Names problems;
  for (const StoredImport& import : list_imports(workspace, problems)) cataloguer.add_import(import);
  return cataloguer.finish(problems);
}

}  // namespace outspan
