#include "ui/launch/launch_view.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>

#include "core/base/hash.h"
#include "core/store/runs/queue.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/launch/draft_editor.h"
#include "ui/launch/edits.h"
#include "ui/launch/opened_options.h"
#include "ui/launch/recipe_dialog.h"
#include "ui/launch/start_panel.h"

namespace outspan {
namespace {

constexpr auto file_filter = "Experiments (*.json)";

void write_draft(const Draft& draft, const Path& file) {
  write_json(file, with_absolute_paths(draft.for_saving(), fs::current_path()));
}

}  // namespace

LaunchView::LaunchView(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), editor_(new DraftEditor(draft_, session)), panel_(new StartPanel) {
  auto* splitter = new QSplitter;
  splitter->setObjectName("launch_splitter");
  splitter->setChildrenCollapsible(false);
  splitter->setHandleWidth(10);
  splitter->addWidget(editor_);
  splitter->addWidget(panel_);
  splitter->setSizes({1300, 700});
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(make_toolbar());
  layout->addWidget(splitter, 1);

  pause_.setSingleShot(true);
  pause_.setInterval(300);
  connect(&pause_, &QTimer::timeout, this, &LaunchView::check);
  connect(&draft_, &Draft::changed, this, [this] {
    checker_.cancel();
    start_when_checked_ = false;
    pause_.start();
    panel_->show_checking();
    undo_->setEnabled(draft_.can_undo());
    all_settings_->setEnabled(fits_short_form(draft_));
    show_command();
  });
  connect(&checker_, &Background::failed, this, [this](const QString& message) { accept({message.toStdString()}); });
  connect(&opener_, &Background::failed, this, [this](const QString& message) {
    cloned_ = 0;
    waiting_rates_.clear();
    session_.report_error(message);
  });
  connect(editor_, &DraftEditor::form_changed, this,
          [this] { all_settings_->setChecked(!editor_->shows_short_form()); });
  connect(panel_, &StartPanel::start_clicked, this, &LaunchView::start);
  connect(panel_, &StartPanel::copy_clicked, this, &LaunchView::copy_command);
  connect(panel_, &StartPanel::placement_changed, this, &LaunchView::show_command);
  connect(panel_, &StartPanel::problem_clicked, this, [this] { editor_->go_to(problem_place_); });
  connect(&session, &Session::data_changed, this, &LaunchView::follow_data);
  connect(&session, &Session::clone_requested, this, &LaunchView::clone);
  connect(&session, &Session::rate_requested, this, &LaunchView::use_rate);
  connect(&session, &Session::results_changed, this, [this] {
    if (isVisible()) check();
  });
  connect(&session, &Session::training_requested, this, &LaunchView::train_on);
  start_afresh();
  kept_ = draft_.document();
  restore_draft();
}

LaunchView::~LaunchView() {
  keep_draft();
}

void LaunchView::start_afresh() {
  adopt({starter_experiment(session_.data())}, Origin::starter);
}

void LaunchView::restore_draft() {
  Json stored = Json::parse(session_.workspace().setting("draft"), nullptr, /*allow_exceptions=*/false);
  if (!stored.is_object()) return;
  adopt({stored["document"]}, Origin::other);
  origin_ = stored.value("origin", Origin::other);
  kept_ = draft_.document();
  // Data may have been opened before this view was made.
  if (origin_ == Origin::starter && fits_short_form(draft_)) follow_data();
}

void LaunchView::keep_draft() {
  if (kept_ == draft_.document()) return;
  kept_ = draft_.document();
  const Json stored{{"document", kept_}, {"origin", origin_}};
  const std::string text = stored.dump(-1, ' ', false, Json::error_handler_t::replace);
  session_.change([workspace = session_.workspace(), text] { workspace.set_setting("draft", text); });
}

void LaunchView::train_on(const Names& datasets) {
  if (origin_ != Origin::starter || !fits_short_form(draft_)) start_afresh();
  train_starter_on(draft_, datasets);
  editor_->use_short_form(true);
}

QLayout* LaunchView::make_toolbar() {
  auto* bar = new QHBoxLayout;
  bar->addWidget(button("Fine-tune a model", [this] { start_afresh(); }));
  bar->addWidget(button("Recipes…", [this] {
    (new RecipeDialog(session_, [this](const std::string& name) { open_recipe(name); }, this))->open();
  }));
  bar->addWidget(menu_button("Clone a run", [this](QMenu& menu) { fill_clone_menu(menu); }));
  bar->addWidget(button("Open…", [this] { choose_file(); }));
  bar->addWidget(button("Save…", [this] { save(); }));
  bar->addWidget(undo_ = button("Undo", [this] {
                   cloned_ = 0;
                   draft_.undo();
                 }));
  undo_->setToolTip("Take back the last thing that was opened, added or removed");
  bar->addSpacing(16);
  bar->addWidget(all_settings_ =
                     button("All settings", [this] { editor_->use_short_form(!all_settings_->isChecked()); }));
  all_settings_->setCheckable(true);
  all_settings_->setToolTip("More models, stages, augmentation, sweeps and ensembles");
  bar->addStretch();
  return bar;
}

void LaunchView::fill_clone_menu(QMenu& menu) {
  constexpr int most = 25;
  for (const Run& run : session_.snapshot()->runs | std::views::reverse) {
    if (run.archived) continue;
    if (menu.actions().size() == most) {
      menu.addAction("Older runs are in Queue", this, [this] { session_.show(View::queue); });
      break;
    }
    menu.addAction(plain_caption(qs(strf("{} (run {})", run.name, run.id))), this, [this, id = run.id] { clone(id); });
  }
  if (menu.isEmpty()) menu.addAction("There are no runs yet")->setEnabled(false);
}

void LaunchView::showEvent(QShowEvent* event) {
  check();
  QWidget::showEvent(event);
}

void LaunchView::adopt(const ExperimentFile& experiment, Origin origin) {
  const Json document = origin == Origin::recipe
                            ? with_opened_data(experiment.document, session_.data(), /*shipped_too=*/false)
                            : experiment.document;
  origin_ = origin;
  cloned_ = 0;
  const Json placed = with_absolute_paths(document, experiment.folder);
  draft_.replace(origin == Origin::other ? placed : with_opened_options(placed, session_));
  editor_->set_problem("", "");
  editor_->go_to("");
  editor_->use_short_form(true);
  check();
}

void LaunchView::open(const Path& file) {
  opener_.run([file] { return open_experiment(fs::absolute(file)); },
              [this, file](const ExperimentFile& experiment) {
                if (!experiment.document.is_object()) {
                  throw InputError(strf("{} is not an experiment, which is a JSON object in {{ }}.", file.string()));
                }
                adopt(experiment, Origin::other);
                saved_file_ = fs::absolute(file);
                saved_document_ = draft_.document();
                show_command();
              });
}

void LaunchView::open_recipe(const std::string& name) {
  opener_.run([name] { return open_experiment(name); },
              [this](const ExperimentFile& recipe) { adopt(recipe, Origin::recipe); });
}

void LaunchView::clone(RunId run) {
  cloned_ = run;
  waiting_rates_.clear();
  opener_.run([workspace = session_.workspace(), run] { return experiment_of(workspace, run); },
              [this, run](const ExperimentFile& experiment) {
                adopt(experiment, Origin::other);
                cloned_ = run;
                apply_rates();
              });
}

void LaunchView::use_rate(const RateRequest& request) {
  if (cloned_ != request.run) clone(request.run);
  waiting_rates_.push_back(request);
  if (!opener_.busy()) attempt(this, [this] { apply_rates(); });
}

void LaunchView::apply_rates() {
  for (const RateRequest& request : std::exchange(waiting_rates_, {})) {
    editor_->go_to(apply_rate(draft_, request).to_string());
    session_.notify("Set the learning rate of " + qs(request.model) + " to " + number_text(request.lr));
  }
}

void LaunchView::follow_data() {
  if (origin_ == Origin::starter && fits_short_form(draft_)) {
    renew_starter_data(draft_, session_.data());
  } else if (origin_ != Origin::other) {
    draft_.replace(with_opened_data(draft_.document(), session_.data(), origin_ == Origin::starter));
  }
  if (origin_ == Origin::other) return;
  const Json datasets = with_opened_options(draft_.document(), session_).value("datasets", Json());
  if (datasets != draft_.at(Place("/datasets"))) draft_.set(Place("/datasets"), datasets);
}

void LaunchView::choose_file() {
  ask_file(this, "Open an experiment", {file_filter, "All files (*)"}, [this](const Path& file) { open(file); });
}

void LaunchView::save() {
  ask_file_to_save(this, "Save the experiment", saved_file_.empty() ? "experiment.json" : qs(saved_file_.string()),
                   {file_filter}, [this](const Path& file) { save_as(file); });
}

void LaunchView::save_as(const Path& file) {
  editor_->commit();
  if (!attempt(this, [&] { write_draft(draft_, file); })) return;
  saved_file_ = fs::absolute(file);
  saved_document_ = draft_.document();
  show_command();
  session_.notify("Saved " + qs(file.string()));
}

void LaunchView::check() {
  pause_.stop();
  checker_.run(
      [document = draft_.document(), workspace = session_.workspace(), snapshot = session_.snapshot()] {
        return preview_experiment(document, fs::current_path(), workspace, *snapshot);
      },
      [this](const Preview& preview) { accept(preview); });
}

void LaunchView::accept(const Preview& preview) {
  keep_draft();
  problem_place_ = preview.problem_place;
  panel_->show_preview(preview);
  editor_->set_problem(preview.problem_place, qs(preview.problem));
  if (!std::exchange(start_when_checked_, false)) return;
  if (preview.problem.empty()) {
    session_.launch({draft_.for_saving(), fs::current_path()}, panel_->placement());
  } else {
    editor_->go_to(preview.problem_place);
  }
}

void LaunchView::start() {
  editor_->commit();
  start_when_checked_ = true;
  check();
}

// A draft that is not saved is named after its contents, so that a command copied earlier keeps its meaning.
Path LaunchView::command_file() const {
  if (!saved_file_.empty() && saved_document_ == draft_.document()) return saved_file_;
  const std::string text = draft_.document().dump(-1, ' ', false, Json::error_handler_t::replace);
  return session_.workspace().folder() / "experiments" / (sha256(text).substr(0, 8) + ".json");
}

void LaunchView::show_command() {
  panel_->show_command(run_command(command_file(), session_.workspace(), panel_->placement()));
}

void LaunchView::copy_command() {
  editor_->commit();
  const Path file = command_file();
  if (file != saved_file_ && !attempt(this, [&] { write_draft(draft_, file); })) return;
  QGuiApplication::clipboard()->setText(qs(run_command(file, session_.workspace(), panel_->placement())));
  session_.notify("Copied the command; its experiment is " + qs(file.string()));
}

}  // namespace outspan
