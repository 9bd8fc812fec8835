#include "ui/compare/import_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "core/analysis/scoring/language.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"
#include "ui/session/file_options.h"

namespace outspan {
namespace {

QString report_of(const PendingImport& pending, bool lacks_language) {
  QStringList lines = qs_list(pending.warnings);
  for (const Dataset& dataset : pending.datasets) {
    const auto warning = lacks_language ? language_warning(dataset, "the Language list") : std::nullopt;
    if (warning) lines << qs(*warning);
  }
  for (const PendingImport::Model& model : pending.models) {
    for (const std::string& warning : model.answers.report.warnings()) lines << qs(model.name + ": " + warning);
  }
  return lines.isEmpty() ? "Every answer has its question and one place in its passage." : lines.join('\n');
}

// The split that a stored import went to: the one named, unless the workspace already had its questions.
std::string split_of(const Workspace& workspace, const Snapshot& snapshot, const std::string& id) {
  const Catalogue catalogue = list_answers(workspace, snapshot);
  const StoredModel* model = catalogue.find_model(id);
  for (const Split& split : catalogue.splits) {
    const auto answered = [&](const QuestionSet& set) { return model->answers.contains(set.id); };
    if (model && split.sets.size() == model->answers.size() && std::ranges::all_of(split.sets, answered))
      return split.name;
  }
  return {};
}

}  // namespace

ImportDialog::ImportDialog(Compared& compared, QWidget* parent)
    : QDialog(parent),
      compared_(compared),
      files_(new QListWidget),
      source_(new QComboBox),
      split_(new QLineEdit),
      language_(new QComboBox),
      models_(new QTreeWidget),
      report_(new QPlainTextEdit),
      notice_(new Notice),
      import_(new QPushButton("Import")) {
  setWindowTitle("Import predictions");
  setAttribute(Qt::WA_DeleteOnClose);
  for (const Split& split : compared.catalogue().splits) add_source(qs(split.name) + ", in this workspace", {split});
  for (const auto& [group, paths] : compared.session().data()) add_source(qs(group) + ", opened in Data", {{}, paths});
  add_source("In the first file, a wide table", {});

  models_->setAccessibleName("Models");
  models_->setRootIsDecorated(false);
  models_->setHeaderLabels(
      {"Model (double-click to rename)", "Matched", "Missing", "Unknown ids", "Not in passage", "Ambiguous"});
  models_->header()->setStretchLastSection(false);
  models_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  models_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  models_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  report_->setAccessibleName("Report");
  report_->setReadOnly(true);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(import_, QDialogButtonBox::AcceptRole);
  auto* column = new QVBoxLayout(this);
  column->addLayout(make_form());
  column->addWidget(models_, 3);
  column->addWidget(report_, 2);
  column->addWidget(notice_);
  column->addWidget(buttons);
  resize(820, 600);

  connect(models_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) { models_->editItem(item); });
  connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(source_, &QComboBox::activated, this, [this] {
    source_chosen_ = true;
    check();
  });
  connect(language_, &QComboBox::currentIndexChanged, this, &ImportDialog::show_report);
  connect(&worker_, &Background::failed, this, [this](const QString& message) {
    notice_->say(message);
    import_->setEnabled(pending_ != nullptr);
  });
  check();
}

QLayout* ImportDialog::make_form() {
  files_->setMaximumHeight(70);
  files_->setTextElideMode(Qt::ElideLeft);
  files_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  source_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* grid = new QGridLayout;
  grid->addWidget(plain_label("Predictions"), 0, 0, Qt::AlignTop);
  grid->addWidget(files_, 0, 1);
  grid->addWidget(button("Add…", [this] { add_files({}); }), 0, 2, Qt::AlignTop);
  const auto remove = [this] {
    delete files_->currentItem();
    check();
  };
  grid->addWidget(button("Remove", remove), 0, 3, Qt::AlignTop);
  grid->addWidget(plain_label("Questions"), 1, 0);
  grid->addWidget(source_, 1, 1);
  const auto use = [this](const std::vector<Path>& paths) { use_data(paths); };
  const auto use_folder = [this](const Path& folder) { use_data({folder}); };
  grid->addWidget(button("Files…", [=, this] { ask_files(this, "Questions", {}, use); }), 1, 2);
  grid->addWidget(button("Folder…", [=, this] { ask_folder(this, "Questions", use_folder); }), 1, 3);
  grid->addWidget(plain_label("Call them"), 2, 0);
  grid->addWidget(split_, 2, 1);
  language_->setObjectName("language");
  language_->setAccessibleName("Language");
  language_->addItem("As in Data, or else SQuAD's rules");
  for (const Language& language : languages()) language_->addItem(qs(caption_of(language)), qs(language.code));
  grid->addWidget(plain_label("Language"), 3, 0);
  grid->addWidget(language_, 3, 1);
  return grid;
}

void ImportDialog::add_source(const QString& caption, Source source) {
  sources_.push_back(std::move(source));
  source_->addItem(caption);
}

void ImportDialog::add_files(const std::vector<Path>& files) {
  if (files.empty()) {
    ask_files(
        this, "Predictions",
        {"Tables and JSON (*.csv *.tsv *.json *.jsonl *.gz *.xlsx *.xls *.parquet *.arrow *.feather)", "All files (*)"},
        [this](const std::vector<Path>& chosen) { add_files(chosen); });
    return;
  }
  for (const Path& file : files) {
    if (files_->findItems(qs(file.string()), Qt::MatchExactly).isEmpty()) files_->addItem(qs(file.string()));
  }
  files_->setCurrentRow(files_->count() - 1);
  check();
}

void ImportDialog::use_data(const std::vector<Path>& paths) {
  add_source(qs(join(Names(paths.begin(), paths.end()), "and")), {.data = paths});
  source_->setCurrentIndex(source_->count() - 1);
  source_chosen_ = true;
  check();
}

void ImportDialog::check() {
  pending_.reset();
  worker_.cancel();
  show_pending();
  Names files;
  for (int item = 0; item < files_->count(); ++item) files.push_back(files_->item(item)->text().toStdString());
  notice_->say(files.empty()
                   ? "Add the course's CSV, id → answer JSON, n-best JSON, or a table with a column for each model."
                   : "Reading…",
               Notice::Tone::info);
  if (files.empty()) return;

  // Until the user says where the questions are, the first source that has any of the ids is taken.
  const int first = source_chosen_ ? source_->currentIndex() : 0;
  const int last = source_chosen_ ? first : source_->count() - 1;
  worker_.run(
      [files, first, last, sources = sources_, workspace = compared_.session().workspace()] {
        for (int index = first;; ++index) {
          const auto& [split, data] = sources[index];
          try {
            return std::pair(index, split ? prepare_import(files, workspace, *split)
                                          : prepare_import(files, data, {}, load_file_options(workspace)));
          } catch (const InputError&) {
            if (index == last) throw;
          }
        }
      },
      [this](std::pair<int, PendingImport> found) {
        source_->setCurrentIndex(found.first);
        pending_ = std::make_shared<const PendingImport>(std::move(found.second));
        notice_->say({});
        show_pending();
      });
}

void ImportDialog::show_report() {
  const bool lacks_language = language_->isEnabled() && !chosen_language();
  report_->setPlainText(pending_ ? report_of(*pending_, lacks_language) : QString());
}

std::optional<std::string> ImportDialog::chosen_language() const {
  if (!language_->isEnabled() || language_->currentIndex() == 0) return std::nullopt;
  return language_->currentData().toString().toStdString();
}

void ImportDialog::show_pending() {
  models_->clear();
  import_->setEnabled(pending_ != nullptr);
  split_->setEnabled(pending_ && !sources_[source_->currentIndex()].split);
  language_->setEnabled(!sources_[source_->currentIndex()].split);
  split_->setText(pending_ ? qs(pending_->split) : QString());
  show_report();
  if (!pending_) return;
  for (const auto& [name, answers, carried] : pending_->models) {
    const ImportReport& report = answers.report;
    QStringList cells{qs(name)};
    for (const std::size_t count : {report.matched, report.missing.size(), report.unknown.size(),
                                    report.not_in_passage.size(), report.ambiguous.size()}) {
      cells << QString::number(count);
    }
    auto* item = new QTreeWidgetItem(models_, cells);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(0, Qt::Checked);
    for (int cell = 1; cell < cells.size(); ++cell) item->setTextAlignment(cell, Qt::AlignRight | Qt::AlignVCenter);
  }
  import_->setDefault(true);
}

void ImportDialog::accept() {
  std::map<std::size_t, std::string> names;
  for (int index = 0; index < models_->topLevelItemCount(); ++index) {
    const QTreeWidgetItem* item = models_->topLevelItem(index);
    if (item->checkState(0) == Qt::Checked) names[index] = item->text(0).trimmed().toStdString();
  }
  if (names.empty()) {
    notice_->say("Tick the models to import.");
    return;
  }
  import_->setEnabled(false);
  notice_->say("Importing…", Notice::Tone::info);
  const Session& session = compared_.session();
  worker_.run(
      [pending = pending_, names, language = chosen_language(), split = split_->text().trimmed().toStdString(),
       workspace = session.workspace(), snapshot = session.snapshot()] {
        PendingImport chosen{.split = split.empty() ? pending->split : split, .datasets = pending->datasets};
        for (Dataset& dataset : chosen.datasets) dataset.language = language.value_or(dataset.language);
        for (const auto& [index, name] : names) {
          chosen.models.push_back({name.empty() ? pending->models[index].name : name, pending->models[index].answers});
        }
        const Names ids = store_import(workspace, chosen);
        return std::pair(split_of(workspace, *snapshot, ids.front()), ids);
      },
      [this](const std::pair<std::string, Names>& stored) {
        // The new models come first; those already shown stay beside them if they answered the same questions.
        Names ids = stored.second;
        for (const std::size_t model : compared_.shown()) ids.push_back(compared_.comparison().model(model).id);
        compared_.choose_split(stored.first, ids);
        compared_.session().notify("Imported " + counted(stored.second.size(), "model") + ".");
        QDialog::accept();
      });
}

}  // namespace outspan
