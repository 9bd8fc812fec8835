#include "ui/results/results_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QScrollBar>
#include <QStackedLayout>
#include <QToolButton>
#include <ranges>

#include "core/report/model_card.h"
#include "core/report/own_weights.h"
#include "core/store/runs/damage_report.h"
#include "core/text/unicode.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/results/answer_menu.h"
#include "ui/results/ensemble_card.h"
#include "ui/results/model_card_pane.h"
#include "ui/results/results_table.h"
#include "ui/session/run_actions.h"
#include "ui/session/session.h"

namespace outspan {
namespace {

constexpr qlonglong all_runs = -1;  // 0 is the imports

// Keeps the choice if it is still on offer.
void refill(QComboBox& box, const std::vector<std::pair<QString, QVariant>>& items) {
  const QVariant chosen = box.currentData();
  box.clear();
  for (const auto& [text, value] : items) box.addItem(text, value);
  box.setCurrentIndex(std::max(box.findData(chosen), 0));
}

QStringList damage_notes(const Snapshot& snapshot) {
  QStringList notes;
  for (const Run& run : snapshot.runs) {
    if (!run.archived && failed_from_damage(run)) notes << qs(strf("Run {}, {}: {}", run.id, run.name, run.failure));
  }
  return notes;
}

}  // namespace

ResultsView::ResultsView(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      model_(new ResultsModel(session, this)),
      table_(new ResultsTable(*model_)),
      actions_(new RunActions(session, this)),
      split_(new QComboBox),
      run_(new QComboBox),
      archived_(new QCheckBox("Show archived")),
      footnotes_(muted_label()),
      card_(new ModelCardPane(session)),
      ensemble_(new EnsembleCard),
      empty_(new EmptyState("", "")),
      pages_(new QStackedLayout),
      compare_(new QAction("Compare", this)),
      use_as_reference_(new QAction("Use as reference", this)),
      answer_(new QAction("Answer questions…", this)),
      export_model_(new QAction("Export model", this)),
      export_table_(new QAction("Export table…", this)),
      answers_(new AnswerMenu(session, this)),
      exporting_(this) {
  empty_->add_button("Launch an experiment", [this] { session_.show(View::launch); });
  empty_->add_button("See the queue", [this] { session_.show(View::queue); });
  footnotes_->setWordWrap(true);
  auto* filled = new QWidget;
  auto* column = new QVBoxLayout(filled);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(table_, 1);
  column->addWidget(footnotes_);
  column->addWidget(card_);
  column->addWidget(ensemble_);
  column->addLayout(make_actions());
  pages_->addWidget(filled);
  pages_->addWidget(empty_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(10, 8, 10, 8);
  layout->addLayout(make_toolbar());
  layout->addLayout(pages_, 1);
  setFocusProxy(table_);

  connect(&session, &Session::results_changed, this, &ResultsView::show_results);
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ResultsView::follow_selection);
  connect(table_, &QTableView::activated, compare_, &QAction::trigger);
  show_results();
}

QLayout* ResultsView::make_toolbar() {
  auto* bar = new QHBoxLayout;
  for (const auto& [caption, box, letters] : {std::tuple("Run", run_, 24), std::tuple("Split", split_, 12)}) {
    box->setObjectName(QString(caption).toLower());
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(letters);
    bar->addWidget(muted_label(caption));
    bar->addWidget(box);
    bar->addSpacing(12);
    connect(box, &QComboBox::activated, this, &ResultsView::show_results);
  }
  bar->addWidget(archived_);
  bar->addStretch();
  bar->addWidget(action_button(export_table_));
  connect(archived_, &QCheckBox::toggled, this, &ResultsView::show_results);
  connect(export_table_, &QAction::triggered, this, &ResultsView::choose_export);
  return bar;
}

QLayout* ResultsView::make_actions() {
  connect(compare_, &QAction::triggered, this, &ResultsView::compare_chosen);
  use_as_reference_->setObjectName("reference");
  use_as_reference_->setCheckable(true);
  connect(use_as_reference_, &QAction::triggered, this, [this](bool use) {
    reference_ = use ? model_->scores(table_->chosen_rows().front()).id : "";
    show_results();
  });
  auto* models = new QMenu(this);
  connect(models, &QMenu::aboutToShow, this, [this, models] { list_models_to_export(*models); });
  export_model_->setMenu(models);
  auto* questions = new QMenu(this);
  questions->setObjectName("questions_to_answer");
  connect(questions, &QMenu::aboutToShow, this, [this, questions] {
    attempt(this, [&] { answers_->fill(*questions, model_->scores(table_->chosen_rows().front())); });
  });
  answer_->setMenu(questions);

  const RunActions& can = *actions_;
  auto* bar = new QHBoxLayout;
  for (const auto& [caption, group] :
       {std::pair("Model", QList{compare_, use_as_reference_, answer_, export_model_}),
        std::pair("Its run", QList{can.curves, can.clone, can.rename, can.archive, can.remove})}) {
    bar->addWidget(muted_label(caption));
    for (QAction* action : group) {
      QToolButton* button = action_button(action);
      button->setPopupMode(QToolButton::InstantPopup);
      if (action->menu()) button->setMinimumWidth(button->sizeHint().width() + 14);  // for its arrow
      bar->addWidget(button);
    }
    bar->addSpacing(16);
    table_->addActions(group);
  }
  table_->setContextMenuPolicy(Qt::ActionsContextMenu);
  QLabel* disk = muted_label();
  connect(actions_, &RunActions::disk_use_changed, disk, &QLabel::setText);
  bar->addWidget(disk, 1);
  return bar;
}

void ResultsView::list_runs() {
  std::vector<std::pair<QString, QVariant>> runs{{"All runs", all_runs}};
  if (!session_.report()->names.of_imports.empty()) runs.emplace_back("Imported models", 0LL);
  for (const Run& run : session_.snapshot()->runs | std::views::reverse) {
    if (run.archived && !archived_->isChecked()) continue;
    runs.emplace_back(qs(strf("{}  {}", run.id, run.name)), static_cast<qlonglong>(run.id));
  }
  refill(*run_, runs);
}

// Offers the splits of the chosen runs too.
std::vector<ScoreLine> ResultsView::chosen_lines(const Report& report) {
  const RunId only = run_->currentData().toLongLong();
  std::vector<ScoreLine> lines;
  for (const ModelScores& row : report.rows) {
    const bool hidden = !row.is_import() && !archived_->isChecked() && session_.snapshot()->find(row.run)->archived;
    if (only == all_runs ? !hidden : row.run == only) lines.push_back({&row});
  }
  std::ranges::stable_sort(lines, std::greater(), [](const ScoreLine& line) { return line.scores->run; });

  std::vector<std::pair<QString, QVariant>> splits;
  std::set<std::string> listed;
  for (const bool labelled : {true, false}) {
    for (const ScoreLine& line : lines) {
      const std::string& name = line.scores->split.name;
      if (line.scores->datasets.empty() != labelled && listed.insert(name).second)
        splits.emplace_back(qs(name), qs(name));
    }
  }
  refill(*split_, splits);
  const std::string split = split_->currentText().toStdString();
  std::erase_if(lines, [&](const ScoreLine& line) { return line.scores->split.name != split; });

  refer_to_first(lines);
  // The chosen reference may belong to a run that is not shown.
  for (const ModelScores& row : report.rows) {
    if (row.id != reference_ || row.split.name != split) continue;
    for (ScoreLine& line : lines) line.reference = &row;
  }
  return lines;
}

void ResultsView::show_results() {
  Names chosen;
  for (const int row : table_->chosen_rows()) chosen.push_back(model_->scores(row).id);
  list_runs();
  const int scrolled = table_->verticalScrollBar()->value();
  model_->show(session_.report(), chosen_lines(*session_.report()));
  const QStringList problems = qs_list(session_.report()->problems) + damage_notes(*session_.snapshot());
  footnotes_->setText((qs_list(model_->footnotes()) + problems).join("  "));
  std::vector<int> again;
  for (const std::string& id : chosen) {
    if (const int row = model_->row_of(id); row >= 0) again.push_back(row);
  }
  if (again.empty() && model_->rowCount() > 0) again.push_back(table_->rows().front());
  table_->choose_rows(again);
  table_->verticalScrollBar()->setValue(scrolled);
  follow_selection();
  show_empty();
}

void ResultsView::show_empty() {
  const bool empty = model_->rowCount() == 0;
  pages_->setCurrentIndex(empty ? 1 : 0);
  export_table_->setEnabled(!empty);
  if (!session_.loaded()) {
    empty_->set_text("Reading the workspace…", "");
  } else if (const QStringList damage = damage_notes(*session_.snapshot()); !damage.isEmpty()) {
    empty_->set_text("No scores to show", damage.join("  "));
  } else if (session_.report()->rows.empty()) {
    empty_->set_text("No results yet", "A model's scores appear here as soon as it has answered a dataset.");
  } else {
    empty_->set_text("No scores to show", "Choose another run, or show archived runs.");
  }
}

void ResultsView::follow_selection() {
  const std::vector<int> rows = table_->chosen_rows();
  std::set<RunId> runs;
  for (const int row : rows) runs.insert(model_->scores(row).run);
  runs.erase(0);  // imports have none
  actions_->choose(std::move(runs));
  const ModelScores* one = rows.size() == 1 ? &model_->scores(rows.front()) : nullptr;
  compare_->setEnabled(!rows.empty());
  use_as_reference_->setEnabled(one != nullptr);
  use_as_reference_->setChecked(one && reference_ == one->id);
  answer_->setEnabled(one && !one->seeds.empty());
  export_model_->setEnabled(one && !one->seeds.empty() && !one->is_ensemble());
  // Beside any other model, the report is of its run's first ensemble.
  const ModelScores* reported = one;
  for (int row = 0; one && !reported->is_ensemble() && row < model_->rowCount(); ++row) {
    if (model_->scores(row).run == one->run) reported = &model_->scores(row);
  }
  ensemble_->show_model(session_.workspace(), reported);
  std::vector<ScoreLine> lines;
  lines.reserve(rows.size());
  for (const int row : rows) lines.push_back(model_->line(row));
  card_->show_models(model_->report(), lines);
}

// One model alone is shown with its reference. Of several seeds, the first stands for the model.
void ResultsView::compare_chosen() {
  const std::vector<int> rows = table_->chosen_rows();
  const ModelScores& first = model_->scores(rows.front());
  CompareRequest request{.run = first.run, .split = first.split.name};
  const auto add = [&](const ModelScores& model) {
    if (model.is_import()) request.models.push_back({0, model.id});
    if (!model.seeds.empty()) request.models.push_back({model.run, model.seeds.front().front().planned->label()});
  };
  const ModelScores& reference = model_->reference_of(rows.front());
  if (rows.size() == 1 && reference.id != first.id) add(reference);
  for (const int row : rows) add(model_->scores(row));
  session_.show_in_compare(request);
}

void ResultsView::list_models_to_export(QMenu& menu) {
  menu.clear();
  for (const OwnWeights& weights : own_weights(*model_->report(), model_->scores(table_->chosen_rows().front()))) {
    const QString name = qs(weights.name);
    const auto copy = [this, result = weights.result](const Path& folder) {
      session_.notify("Copying the model…");
      session_.change([workspace = session_.workspace(), report = session_.report(), result,
                       folder] { export_with_card(workspace, *report, result, folder); },
                      [&session = session_, folder] { session.notify(qs("Saved the model in " + folder.string())); });
    };
    menu.addAction(plain_caption(name) + "…", this, [this, name, copy] {
      ask_file_to_save(this, "Name a new folder for the model", QString(name).replace('/', '-'), {}, copy);
    });
  }
}

void ResultsView::choose_export() {
  if (model_->rowCount() == 0) return session_.notify("There are no results to export.");
  ask_file_to_save(this, "Export the table", "results", {"Markdown (*.md)", "CSV (*.csv)", "LaTeX (*.tex)"},
                   [this](const Path& file) { export_table(file); });
}

void ResultsView::export_table(const Path& file) {
  std::vector<ScoreLine> shown;
  for (const int row : table_->rows()) shown.push_back(model_->line(row));
  const auto write = [workspace = session_.workspace(), report = model_->report(), shown, file] {
    std::vector<ScoreLine> lines = shown;
    work_out_differences(workspace, lines);
    write_table(file, lowercase(file.extension().string()) == ".csv" ? data_table(lines) : reading_table(lines));
  };
  session_.notify("Exporting the table…");
  exporting_.run(write, [this, file] { session_.notify(qs("Saved " + file.string())); });
}

}  // namespace outspan
