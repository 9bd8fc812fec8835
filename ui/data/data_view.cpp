#include "ui/data/data_view.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTimer>
#include <utility>

#include "core/analysis/scoring/language.h"
#include "core/base/install.h"
#include "core/data/read.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/data/column_picker.h"
#include "ui/data/dataset_table.h"
#include "ui/data/findings.h"
#include "ui/data/mrqa_bar.h"
#include "ui/data/roles.h"
#include "ui/session/sample.h"

namespace outspan {
namespace {

std::vector<Path> dropped_paths(const QDropEvent& event) {
  std::vector<Path> paths;
  for (const QUrl& url : event.mimeData()->urls()) {
    if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
  }
  return paths;
}

// Whatever was proposed: to accept a move would tell the file manager that it may remove the originals.
void accept_as_copy(QDropEvent& event) {
  event.setDropAction(Qt::CopyAction);
  event.setAccepted(event.dropAction() == Qt::CopyAction);
}

}  // namespace

DataView::DataView(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      totals_(muted_label()),
      failure_(new Notice),
      remark_(new Notice),
      mrqa_(new MrqaBar),
      table_(new DatasetTable),
      findings_(new Findings),
      pages_(new QStackedWidget) {
  auto* empty = new EmptyState(
      "No data is open",
      "Open or drop JSON, CSV, Excel or Parquet files. The course's datasets/ folder sets every role at once.");
  empty->add_button("Open a folder…", [this] { choose_folder(); });
  empty->add_button("Open the sample", [this] { open({resource("sample")}); });
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(table_);
  splitter->addWidget(findings_);
  splitter->setSizes({750, 1250});
  pages_->addWidget(empty);
  pages_->addWidget(splitter);
  failure_->setObjectName("failure");
  remark_->setObjectName("remark");
  auto* column = new QVBoxLayout(this);
  column->addLayout(make_toolbar());
  for (QWidget* widget : std::initializer_list<QWidget*>{mrqa_, failure_, remark_}) column->addWidget(widget);
  column->addWidget(pages_, 1);
  setAcceptDrops(true);

  const auto fail = [this](const QString& message) { failure_->say(message); };
  connect(&reader_, &Background::failed, this, fail);
  connect(mrqa_, &MrqaBar::failed, this, fail);
  connect(mrqa_, &MrqaBar::finished, this, [this](const Path& folder) { open({folder}); });
  connect(table_, &DatasetTable::role_chosen, this, &DataView::set_role);
  connect(table_, &QTableWidget::currentCellChanged, this, [this](int row) {
    if (row >= 0) findings_->browse(row);
  });
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
    const auto chosen = table_->selectionModel()->selectedRows().size();
    to_launch_->setText(chosen > 1 ? "Train on these " + QString::number(chosen) + "…" : "Train on it…");
  });
  connect(findings_, &Findings::dataset_followed, this, [this](std::size_t row) { table_->choose(row); });
  connect(&session, &Session::data_changed, this, &DataView::survey);
  // Looking works on network drives, and for editors that save by replacing the file, where a watcher would not.
  auto* watch = new QTimer(this);
  connect(watch, &QTimer::timeout, this, [this] {
    if (isVisible() && !reader_.busy() && !is_current(*survey_)) survey();
  });
  watch->start(std::chrono::seconds(1));
  survey();
}

QLayout* DataView::make_toolbar() {
  auto* bar = new QHBoxLayout;
  bar->addWidget(button("Open files…", [this] { choose_files(); }));
  bar->addWidget(button("Open a folder…", [this] { choose_folder(); }));
  QPushButton* mrqa = button("Get the MRQA data…", [this] { choose_mrqa_folder(); });
  mrqa->setToolTip("Download the public files that the course drew on, and split them to about its sizes");
  bar->addWidget(mrqa);
  bar->addWidget(columns_ = button("Columns…", [this] { choose_columns(); }));
  columns_->setToolTip("Say which columns of the chosen dataset hold its passages, questions and answers");
  bar->addWidget(language_ = make_language_button());
  bar->addWidget(close_ = button("Close", [this] { close_chosen(); }));
  close_->setToolTip("Take the chosen datasets off the list. Their files stay.");
  bar->addStretch();
  bar->addWidget(totals_);
  bar->addWidget(to_launch_ = button("Train on it…", [this] { train_on_chosen(); }));
  return bar;
}

void DataView::open(const std::vector<Path>& paths) {
  Names warnings;
  try {
    // The sample gives way to the user's own files.
    const bool only_sample = is_sample(session_.workspace()) && session_.data() == with_paths({}, {resource("sample")});
    const Reporter reporter{.warn = [&](const std::string& warning) { warnings.push_back(warning); }};
    session_.set_data(with_paths(only_sample ? DataGroups() : session_.data(), paths, reporter));
    passed_over_ = std::move(warnings);
  } catch (const InputError& error) {
    failure_->say(qs(error.what()));
  }
}

void DataView::choose_files() {
  ask_files(this, "Open data files", {}, [this](const std::vector<Path>& files) { open(files); });
}

void DataView::choose_folder() {
  ask_folder(this, "Open a folder of data", [this](const Path& folder) { open({folder}); });
}

void DataView::choose_mrqa_folder() {
  double bytes = 0;
  for (const MrqaFile& file : mrqa_files()) bytes += static_cast<double>(file.bytes);
  ask_folder(this, qs(strf("Choose where to put the MRQA data (a download of {})", size_text(bytes))),
             [this](const Path& folder) { fetch_mrqa(is_mrqa_split(folder) ? folder : folder / "mrqa-datasets"); });
}

void DataView::fetch_mrqa(const Path& folder, const std::vector<MrqaFile>& files) {
  failure_->say("");
  mrqa_->start(folder, files);
}

void DataView::set_role(std::size_t dataset, const std::string& role) {
  const OpenedDataset& opened = survey_->datasets.at(dataset);
  if (role == opened.role) return;
  attempt(this, [&] { session_.set_data(with_role(shown_data(), opened.file, opened.role, role)); });
}

void DataView::choose_columns() {
  if (table_->currentRow() < 0) return;
  const Path file = survey_->datasets.at(table_->currentRow()).file;
  auto* picker = new ColumnPicker(file, options_of(load_file_options(session_.workspace()), file), this);
  picker->setAttribute(Qt::WA_DeleteOnClose);
  connect(picker, &QDialog::accepted, this, [this, picker, file] {
    Session* session = &session_;
    // Setting the same data tells every view to read it again.
    session->change([workspace = session->workspace(), file,
                     options = picker->options()] { save_file_options(workspace, file, options); },
                    [session] { session->set_data(session->data()); });
  });
  picker->open();
}

QPushButton* DataView::make_language_button() {
  auto* opener = new QPushButton("Language");
  opener->setObjectName(opener->text());
  opener->setToolTip("Choose the rules by which answers to the chosen datasets are scored");
  auto* menu = new QMenu(opener);
  for (const Language& language : languages()) {
    menu->addAction(qs(caption_of(language)), this, [this, code = language.code] { set_language(code); });
  }
  opener->setMenu(menu);
  return opener;
}

void DataView::set_language(const std::string& code) {
  std::vector<Path> files;
  for (const QModelIndex& row : table_->selectionModel()->selectedRows()) {
    files.push_back(survey_->datasets.at(row.row()).file);
  }
  const auto save = [workspace = session_.workspace(), files, code] {
    for (const Path& file : files) {
      DatasetOptions options = options_of(load_file_options(workspace), file);
      options.language = code;
      save_file_options(workspace, file, options);
    }
  };
  session_.change(save, [session = &session_] { session->set_data(session->data()); });
}

bool DataView::shows_sample() const {
  return session_.data().empty() && is_sample(session_.workspace());
}

DataGroups DataView::shown_data() const {
  return shows_sample() ? with_paths({}, {resource("sample")}) : session_.data();
}

void DataView::train_on_chosen() {
  Names datasets;
  for (const QModelIndex& row : table_->selectionModel()->selectedRows()) {
    const OpenedDataset& opened = survey_->datasets.at(row.row());
    datasets.push_back(opened.role + "/" + dataset_name(opened.file));
  }
  if (shows_sample()) session_.set_data(shown_data());
  session_.train_in_launch(datasets);
}

void DataView::close_chosen() {
  attempt(this, [this] {
    DataGroups groups = shown_data();
    for (const QModelIndex& row : table_->selectionModel()->selectedRows()) {
      const OpenedDataset& opened = survey_->datasets.at(row.row());
      groups = with_role(std::move(groups), opened.file, opened.role, "");
    }
    session_.set_data(std::move(groups));
  });
}

void DataView::survey() {
  totals_->setText(shown_data().empty() ? "" : "Reading…");
  // Its rows describe the data as it was until the reading ends.
  table_->setEnabled(false);
  for (QPushButton* action : {columns_, language_, close_}) action->setEnabled(false);
  reader_.run(
      [groups = shown_data(), workspace = session_.workspace(), earlier = survey_] {
        return std::make_shared<const DataSurvey>(survey_data(groups, load_file_options(workspace), *earlier));
      },
      [this](std::shared_ptr<const DataSurvey> survey) { present(std::move(survey)); });
}

void DataView::present(std::shared_ptr<const DataSurvey> survey) {
  const Path chosen = table_->currentRow() < 0 ? Path() : survey_->datasets[table_->currentRow()].file;
  table_->setCurrentItem(nullptr);
  survey_ = std::move(survey);
  const std::vector<OpenedDataset>& datasets = survey_->datasets;
  findings_->set_survey(survey_);
  table_->set_survey(*survey_);
  table_->setEnabled(true);
  const auto same = std::ranges::find(datasets, chosen, &OpenedDataset::file);
  table_->choose(same == datasets.end() ? 0 : same - datasets.begin());

  std::size_t questions = 0;
  QStringList failures;
  for (const OpenedDataset& dataset : datasets) {
    if (dataset.contents) questions += dataset.contents->checked.dataset.questions.size();
    if (!dataset.contents) failures << qs(dataset.failure);
  }
  totals_->setText(datasets.empty() ? "" : counted(datasets.size(), "dataset") + ", " + counted(questions, "question"));
  failure_->say(failures.mid(0, 2).join('\n'));
  QStringList remarks = qs_list(std::exchange(passed_over_, {})) + qs_list(survey_->warnings);
  constexpr qsizetype most_named = 3;
  if (const qsizetype more = remarks.size() - most_named; more > 0) {
    remarks.resize(most_named);
    remarks << "Also passed over: " + counted(more, "more file") + ".";
  }
  for (const OpenedDataset& dataset : datasets) {
    if (!dataset.contents || dataset.contents->checked.report.warnings.empty()) continue;
    remarks << qs(dataset.title() + ": " + dataset.contents->checked.report.warnings.back());
    break;  // Problems has them all
  }
  if (shows_sample()) remarks << "These are the sample's model-labelled files. Opening your own takes their place.";
  if (survey_->own_split) {
    remarks << "This split was made from the public MRQA files. It is not the course's own, so its scores do not "
               "compare with the papers'.";
  }
  remark_->say(remarks.join('\n'), Notice::Tone::info);
  for (QPushButton* action : {columns_, language_, close_, to_launch_}) action->setEnabled(!datasets.empty());
  pages_->setCurrentIndex(datasets.empty() ? 0 : 1);
}

void DataView::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_paths(*event).empty()) accept_as_copy(*event);
}

void DataView::dropEvent(QDropEvent* event) {
  accept_as_copy(*event);
  open(dropped_paths(*event));
}

}  // namespace outspan
