#include "ui/comparison/loading.h"

#include <algorithm>
#include <cctype>

#include "core/analysis/filter/filter.h"
#include "core/report/model_names.h"

namespace outspan {
namespace {

using Stored = std::vector<StoredModel>;

Stored requested_models(const Catalogue& catalogue, const CompareRequest& request) {
  Stored models;
  for (const CompareRequest::Model& named : request.models) {
    if (const StoredModel* model = catalogue.find_result(named.run, named.label)) models.push_back(*model);
  }
  if (request.models.empty() && request.run != 0) {
    std::ranges::copy_if(catalogue.models, std::back_inserter(models),
                         [&](const StoredModel& model) { return model.run == request.run; });
  }
  return models;
}

// A point on a pooled curve may lie in another log for each dataset. They make one model.
StoredModel model_at(const Workspace& workspace, const Snapshot& snapshot, const CompareRequest& request) {
  StoredModel joined{.name = request.points.front().label, .source = StoredModel::Source::trial};
  for (const CompareRequest::Point& point : request.points) {
    const StoredModel trial = trial_model(workspace, snapshot, point.log, point.update);
    const auto answers = trial.answers.find(question_set_id(workspace, point.data));
    if (answers == trial.answers.end()) continue;
    joined.answers.insert(*answers);
    joined.id += trial.id + ":" + point.data + ";";
  }
  if (joined.answers.empty()) throw InputError("That evaluation kept no answers; choose a point on an EM or F1 curve.");
  return joined;
}

// The split named, if the models have answered it. Otherwise the one that they have answered most of, preferring
// one that the catalogue renamed to keep names apart, then one with anyone's answers, and then one with labels.
const Split* best_split(const Catalogue& catalogue, const std::string& name, const Stored& models) {
  const auto merit = [&](const Split& split) {
    const auto answered = std::ranges::count_if(split.sets, [&](const QuestionSet& set) {
      return std::ranges::any_of(models, [&](const StoredModel& model) { return model.answers.contains(set.id); });
    });
    return std::tuple(answered > 0, split.name == name, !name.empty() && split.name.starts_with(name),
                      catalogue.has_answers(split), std::ranges::any_of(split.sets, &QuestionSet::labelled), answered,
                      split.sets.size());
  };
  return catalogue.splits.empty() ? nullptr : &*std::ranges::max_element(catalogue.splits, {}, merit);
}

// Passes the datasets that the model has answered. It is empty if that is all of them.
std::string datasets_filter(const Split& split, const StoredModel& model) {
  Names answered;
  for (const QuestionSet& set : split.sets) {
    if (model.answers.contains(set.id)) add_once(answered, set.dataset);
  }
  if (answered.size() == split.dataset_names().size()) return "";
  std::string filter;
  for (const std::string& name : answered)
    filter += (filter.empty() ? "dataset = " : " or dataset = ") + filter_name(name);
  return filter;
}

// Whether the comparison holds nothing that has since changed or gone.
bool still_true(const LoadedSplit& before, const LoadedSplit& now) {
  return before.split == now.split && std::ranges::all_of(before.stored, [&](const auto& entry) {
           const StoredModel* model = now.catalogue.find_model(entry.first);
           return entry.second.source == StoredModel::Source::trial || (model && *model == entry.second);
         });
}

void add_models(const Workspace& workspace, const Stored& models, LoadedSplit& loaded) {
  for (const StoredModel& model : models) {
    if (!model.answered(loaded.split) || loaded.stored.contains(model.id)) continue;
    try {
      loaded.comparison.add(load_model(workspace, loaded.split, loaded.comparison, model));
      loaded.stored[model.id] = model;
    } catch (const Error& error) {
      loaded.problems.push_back(strf("{} is left out. {}", model.name, error.what()));
    }
  }
}

std::string letters_and_digits(const std::string& name) {
  std::string kept;
  for (const unsigned char letter : name) {
    if (std::isalnum(letter)) kept += static_cast<char>(std::tolower(letter));
  }
  return kept;
}

}  // namespace

LoadedSplit load_split(const Workspace& workspace, const Snapshot& snapshot, const LoadedSplit& before,
                       ComparisonWish& wish) {
  LoadedSplit loaded{.catalogue = list_models(workspace, snapshot)};
  loaded.problems = loaded.catalogue.problems;

  const bool from_curve = wish.request && !wish.request->points.empty();
  Stored requested;
  if (from_curve) {
    requested = {model_at(workspace, snapshot, *wish.request)};
    wish.models.insert(wish.models.begin(), requested.front().id);
  } else if (wish.request) {
    requested = requested_models(loaded.catalogue, *wish.request);
    if (!requested.empty()) wish.models.clear();
    for (const StoredModel& model : requested) wish.models.push_back(model.id);
  }
  // A curve's point is not kept, and it may be all that has answered the split.
  const auto worth_reopening = [&](const Split& it) {
    return it.name == wish.split && loaded.catalogue.has_answers(it);
  };
  if (wish.remembered && std::ranges::none_of(loaded.catalogue.splits, worth_reopening)) wish.split.clear();
  if (wish.request && !wish.request->split.empty()) wish.split = wish.request->split;

  const Split* split = best_split(loaded.catalogue, wish.split, requested);
  if (!split) return loaded;
  loaded.split = *split;
  if (wish.request) wish.split = split->name;
  if (from_curve && wish.request->filter.empty()) wish.request->filter = datasets_filter(*split, requested.front());

  if (still_true(before, loaded)) {
    loaded.comparison = before.comparison;
    loaded.stored = before.stored;
  } else if (before.split == loaded.split) {
    loaded.comparison = before.comparison.without_models();
  } else {
    try {
      loaded.comparison = load_comparison(workspace, *split, {});
    } catch (const Error& error) {
      loaded.problems.emplace_back(error.what());
      loaded.split.sets.clear();  // so that the next load tries again
      return loaded;
    }
  }
  add_models(workspace, loaded.catalogue.models, loaded);
  add_models(workspace, requested, loaded);
  return loaded;
}

Models models_to_show(const Comparison& comparison, const Names& wished) {
  Models shown;
  const auto add_if = [&](const auto& suits) {
    for (const std::size_t model : comparison.all_models()) {
      if (suits(comparison.model(model)) && std::ranges::count(shown, model) == 0) return shown.push_back(model);
    }
  };
  for (const std::string& id : wished) add_if([&](const ComparedModel& model) { return model.id == id; });
  if (!shown.empty()) return shown;

  const auto is_control = [&](std::size_t model) { return comparison.model(model).name == "control"; };
  const bool controlled = std::ranges::any_of(comparison.all_models(), is_control);
  const Names usual{controlled ? "control" : "baseline", "augmented", "mlmqalt", "ensemble"};
  for (const std::string& name : usual) {
    add_if([&](const ComparedModel& model) { return letters_and_digits(model.name) == name; });
  }
  while (shown.size() < std::min(usual.size(), comparison.model_count())) add_if([](const auto&) { return true; });
  return shown;
}

}  // namespace outspan
