#include "ui/results/answer_menu.h"

#include <QMenu>
#include <QPointer>

#include "core/analysis/io/answer_file.h"
#include "core/data/read.h"
#include "core/store/runs/queue.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/forms/draft.h"

namespace outspan {
namespace {

// The groups that are open in Data, and the run's own.
std::vector<QuestionsToAnswer> splits_on_offer(const Session& session, RunId run) {
  Draft groups;
  groups.replace(experiment_of(session.workspace(), run).document);
  for (const auto& [role, paths] : session.data()) groups.set(Place("/data") / role, Names(paths.begin(), paths.end()));
  std::vector<QuestionsToAnswer> splits;
  for (const std::string& group : groups.keys_at(Place("/data"))) {
    if (const Json& paths = groups.at(Place("/data") / group); !paths.empty()) splits.push_back({group, paths});
  }
  return splits;
}

}  // namespace

AnswerMenu::AnswerMenu(Session& session, QWidget* owner)
    : QObject(owner), session_(session), owner_(owner), planner_(owner) {
  connect(&planner_, &Background::failed, &session, &Session::report_error);
  connect(&session, &Session::runs_changed, this,
          [this] { std::erase_if(awaited_, [this](const Awaited& awaited) { return deliver(awaited); }); });
}

void AnswerMenu::fill(QMenu& menu, const ModelScores& model) {
  qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  menu.clear();
  using Use = std::function<void(const QuestionsToAnswer&)>;
  const Use compare = [this, run = model.run, name = model.model](const QuestionsToAnswer& questions) {
    answer(run, name, questions);
  };
  const Use save = [this, run = model.run, name = model.model](const QuestionsToAnswer& questions) {
    ask_file_to_save(owner_, "Save the answers", "submission", {"The course's CSV (*.csv)", "JSON (*.json)"},
                     [=, this](const Path& file) { answer(run, name, questions, file); });
  };
  const std::vector<QuestionsToAnswer> splits = splits_on_offer(session_, model.run);
  for (const auto& [caption, use] : {std::pair("Save a submission for", save), std::pair("Show in Compare", compare)}) {
    QMenu* choices = menu.addMenu(caption);
    for (const QuestionsToAnswer& split : splits) {
      choices->addAction(plain_caption(qs(split.group)), this, [use, split] { use(split); });
    }
    choices->addSeparator();
    choices->addAction("A file…", this, [this, use] {
      ask_file(owner_, "Choose the questions", {}, [use](const Path& file) { use({dataset_name(file), Names{file}}); });
    });
  }
}

void AnswerMenu::answer(RunId run, const std::string& model, const QuestionsToAnswer& questions, const Path& file) {
  const auto plan = [=, workspace = session_.workspace(), original = *session_.snapshot()->find(run)] {
    if (!file.empty()) check_answer_file_name(file);
    return answering_run(workspace, original, model, questions);
  };
  planner_.run(plan, [this, run, model, file](const AnsweringRun& planned) {
    const auto await = [self = QPointer(this), model, split = planned.split, file](RunId answering) {
      const Awaited awaited{answering, model, split, file};
      if (self && !self->deliver(awaited)) self->awaited_.push_back(awaited);
    };
    planned.answered ? await(run) : session_.launch(planned.experiment, {}, await);
  });
}

bool AnswerMenu::deliver(const Awaited& awaited) {
  const Run* run = session_.snapshot()->find(awaited.run);
  // One that failed or was stopped may yet be resumed.
  if (!run || run->state != RunState::done) return run == nullptr;
  const auto row = std::ranges::find_if(session_.report()->rows, [&](const ModelScores& it) {
    return it.run == awaited.run && it.model == awaited.model && it.split.name == awaited.split;
  });
  if (row == session_.report()->rows.end() || row->seeds.empty()) return false;
  const std::vector<Result>& first_seed = row->seeds.front();
  const std::string label = first_seed.front().planned->label();
  if (awaited.file.empty()) {
    session_.show_in_compare({.run = awaited.run, .split = awaited.split, .models = {{awaited.run, label}}});
    return true;
  }
  const QString saved = qs(strf("Saved the answers of {} in {}", label, awaited.file.string()));
  session_.change([workspace = session_.workspace(), first_seed,
                   file = awaited.file] { save_answers(workspace, first_seed, file); },
                  [&session = session_, saved] { session.notify(saved); });
  return true;
}

}  // namespace outspan
