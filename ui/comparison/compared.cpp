#include "ui/comparison/compared.h"

#include "core/analysis/filter/wording.h"
#include "core/experiment/steps/step_folder.h"
#include "core/experiment/steps/steps.h"
#include "core/report/step_specs.h"
#include "core/store/answers/annotations.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

const std::string split_setting = "compare.split";
const std::string models_setting = "compare.models";  // ids, one a line

}  // namespace

Compared::Compared(Session& session, QObject* parent) : QObject(parent), session_(session) {
  wish_.split = session.workspace().setting(split_setting);
  wish_.remembered = true;
  for (const QString& id : qs(session.workspace().setting(models_setting)).split('\n', Qt::SkipEmptyParts)) {
    wish_.models.push_back(id.toStdString());
  }
  connect(&loader_, &Background::busy_changed, this, &Compared::loading_changed);
  connect(&loader_, &Background::failed, this, [this](const QString& message) {
    session_.report_error(message);
    if (std::exchange(wish_.request, std::nullopt)) load();
  });
  connect(&session, &Session::results_changed, this, &Compared::load);
  connect(&session, &Session::compare_requested, this, [this](const CompareRequest& request) {
    wish_.request = request;
    if (!request.points.empty()) {
      wish_.models.clear();
      for (const std::size_t model : shown()) wish_.models.push_back(comparison().model(model).id);
    }
    load();
  });
  load();
}

ModelMark Compared::mark(std::size_t model) const {
  return session_.marks().of(comparison().model(model).name);
}

const StoredModel* Compared::stored(std::size_t model) const {
  const auto found = loaded_.stored.find(comparison().model(model).id);
  return found == loaded_.stored.end() ? nullptr : &found->second;
}

const StoredAnswers* Compared::stored_answers(std::size_t model, Row row) const {
  const StoredModel* source = stored(model);
  if (!source) return nullptr;
  const auto found = source->answers.find(split().sets[comparison().facts(row).dataset].id);
  return found == source->answers.end() ? nullptr : &found->second;
}

Names Compared::warnings() const {
  std::vector<const ModelScores*> rows;
  for (const std::size_t model : shown()) {
    if (const ModelScores* row = session_.report()->find(comparison().model(model).id, split())) rows.push_back(row);
  }
  return comparison_warnings(rows);
}

std::string Compared::filter() const {
  return search_.empty() ? typed_ : filter_both(typed_, filter_text(search_));
}

void Compared::choose_split(const std::string& name, const Names& models) {
  wish_ = {.split = name, .models = models.empty() ? wish_.models : models};
  remember();
  load();
}

void Compared::show_models(const Models& models) {
  if (models.empty()) return;
  wish_.models.clear();
  for (const std::size_t model : models) wish_.models.push_back(comparison().model(model).id);
  remember();
  show_wished_models();
}

void Compared::add_model(ComparedModel model) {
  Models models = shown();
  const Models all = comparison().all_models();
  const auto same = std::ranges::find(all, model.id, [&](std::size_t index) { return comparison().model(index).id; });
  const std::size_t index = same != all.end() ? *same : loaded_.comparison.add(std::move(model));
  std::erase(models, index);
  if (models.size() == most_shown) models.pop_back();
  models.push_back(index);
  show_models(models);
  if (loader_.busy()) load();  // the load under way began without it
}

void Compared::set_filter(const std::string& typed, const std::string& search) {
  // Alone first, so that an error's place counts in what was typed.
  Rows rows = filter_rows(comparison(), typed, context_);
  if (!search.empty()) {
    Rows both;
    std::ranges::set_intersection(rows, filter_rows(comparison(), filter_text(search), context_),
                                  std::back_inserter(both));
    rows = std::move(both);
  }
  rows_ = std::move(rows);
  typed_ = typed;
  search_ = search;
  Q_EMIT changed();
}

void Compared::narrow(const std::string& filter) {
  try {
    set_filter(filter_both(typed_, filter), search_);
  } catch (const FilterError& error) {
    session_.report_error(qs(error.what()));
  }
}

void Compared::open_in_compare(const std::string& filter) {
  typed_.clear();
  search_.clear();
  narrow(filter);
  session_.show(View::compare);
}

void Compared::name_list(const std::string& name, Rows rows) {
  context_.lists[name] = std::move(rows);
}

const Marks& Compared::marks(Row row) const {
  static const Marks none;
  const auto found = context_.marks.find(row);
  return found == context_.marks.end() ? none : found->second;
}

void Compared::set_marks(const Question& question, const Marks& marks) {
  save_marks(session_.workspace(), question, marks);
  context_.marks = load_marks(session_.workspace(), comparison());
  Q_EMIT marks_changed();
}

void Compared::load() {
  if (!session_.loaded()) return;
  loader_.run(
      [workspace = session_.workspace(), snapshot = session_.snapshot(), before = loaded_, wish = wish_]() mutable {
        LoadedSplit loaded = load_split(workspace, *snapshot, before, wish);
        return std::pair(std::move(loaded), wish);
      },
      [this](std::pair<LoadedSplit, ComparisonWish> result) {
        if (const auto& request = result.second.request) {
          if (!request->filter.empty()) {
            typed_ = request->filter;
            search_.clear();
          }
          note_ = {result.second.split, request->note};
          wish_ = {.split = result.second.split, .models = result.second.models};
          remember();
        }
        accept(std::move(result.first));
      });
}

void Compared::accept(LoadedSplit loaded) {
  context_.marks = load_marks(session_.workspace(), loaded.comparison);
  if (loaded.split != loaded_.split) {
    context_.lists.clear();
    context_.wordings.reset();
  }
  loaded_ = std::move(loaded);
  // A split that appears later must not take this one's place while it is being read.
  if (comparison().model_count() > 0 && (std::exchange(wish_.remembered, false) || wish_.split.empty()))
    wish_.split = split().name;
  show_wished_models();
}

void Compared::show_wished_models() {
  context_.shown = models_to_show(comparison(), wish_.models);
  if (context_.shown.size() > most_shown) context_.shown.resize(most_shown);
  renew_wordings();
  context_.letters.clear();
  // Those shown come first, so that in a new workspace they get colours that differ.
  for (const Models& models : {shown(), comparison().all_models()}) {
    for (const std::size_t model : models) context_.letters[mark(model).letter().toStdString()] = model;
  }
  try {
    rows_ = filter_rows(comparison(), filter(), context_);
  } catch (const FilterError& error) {
    session_.notify(qs(strf("The filter was cleared. {}", error.what())));
    typed_.clear();
    rows_ = filter_rows(comparison(), filter(), context_);
  }
  Q_EMIT models_changed();
  Q_EMIT changed();
}

void Compared::renew_wordings() {
  std::set<std::string> trials;
  for (const std::size_t model : shown()) {
    const StoredModel* source = stored(model);
    if (!source) continue;
    for (const auto& [set, answers] : source->answers) trials.insert(answers.trials.begin(), answers.trials.end());
  }
  if (std::exchange(trials_, trials) == trials && context_.wordings) return;
  context_.wordings = std::make_shared<const Wordings>(comparison(), [steps = session_.workspace().steps(), trials] {
    std::vector<Dataset> training;
    for (const StepId& data : StepSpecs(steps).training_data({trials.begin(), trials.end()}, /*with_labels=*/false)) {
      if (fs::exists(data_file(steps, data))) training.push_back(load_questions(steps, data));
    }
    return training;
  });
}

void Compared::remember() const {
  if (session_.workspace().read_only()) return;
  session_.change([workspace = session_.workspace(), wish = wish_] {
    workspace.set_setting(split_setting, wish.split);
    workspace.set_setting(models_setting, qs_list(wish.models).join('\n').toStdString());
  });
}

}  // namespace outspan
