#include "ui/label/tune_button.h"

#include <QMessageBox>

#include "core/experiment/steps/step_folder.h"
#include "core/report/tuning.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {

TuneButton::TuneButton(Session& session, std::function<std::pair<Dataset, std::string>()> inputs, QWidget* parent)
    : QPushButton("Tune and compare…", parent), session_(session), inputs_(std::move(inputs)), background_(this) {
  setObjectName("tune");
  setToolTip("Tune a model on most of the labelled questions, and compare it before and after on the rest");
  connect(this, &QPushButton::clicked, this, [this] { attempt(this, [this] { offer(); }); });
  connect(&session, &Session::runs_changed, this, &TuneButton::open_finished);
}

void TuneButton::offer() {
  const auto [labelled, model] = inputs_();
  const Tuning tuning = plan_tuning(labelled);
  auto* box = new QMessageBox(
      tuning.resolution.too_few ? QMessageBox::Warning : QMessageBox::Question, "Tune and compare",
      qs(strf("This tunes {} with the recipe recommended. {}", model, tuning.summary())), QMessageBox::Cancel, this);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  QPushButton* start = box->addButton("Start", QMessageBox::AcceptRole);
  start->setObjectName("start tuning");
  box->setDefaultButton(start);
  connect(start, &QPushButton::clicked, this, [this, tuning, model] {
    const std::string note = tuning.resolution.too_few ? tuning.resolution.sentence : "";
    background_.run(
        [workspace = session_.workspace(), tuning, model] { return tuning_experiment(workspace, tuning, model); },
        [this, note](const ExperimentFile& experiment) {
          session_.launch(experiment, {}, [this, note](RunId run) {
            awaited_[run] = note;
            open_finished();
          });
        });
  });
  box->open();
}

void TuneButton::open_finished() {
  for (const auto& [id, too_few] : std::map(awaited_)) {
    const Run* run = session_.snapshot()->find(id);
    if (!run || run->state != RunState::done) continue;
    awaited_.erase(id);
    const std::optional<Choice> choice = read_choice(session_.workspace().steps(), run->plan->trials.back().selector);
    const bool kept = choice && choice->log.empty();
    const std::string note =
        (kept ? "Cross-validation showed no gain from tuning, so both models are the starting one. " : "") + too_few;
    session_.show_in_compare({.run = id, .split = "ood_val", .note = note});
  }
}

}  // namespace outspan
