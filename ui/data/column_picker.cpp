#include "ui/data/column_picker.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QTreeView>
#include <algorithm>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/data/rows_model.h"

namespace outspan {
namespace {

constexpr std::size_t preview_rows = 30;

// In the order of ColumnRole.
constexpr std::array captions = {"Passage",      "Question", "Answer", "Answer's start",
                                 "Answer's end", "Id",       "Title",  "Unanswerable"};

}  // namespace

ColumnPicker::ColumnPicker(Path file, DatasetOptions options, QWidget* parent)
    : QDialog(parent),
      file_(std::move(file)),
      given_(std::move(options)),
      rows_(new RowsModel({}, this)),
      outcome_(new Notice) {
  setWindowTitle("Columns of " + qs(file_.filename().string()));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  use_ = buttons->addButton("Use these columns", QDialogButtonBox::AcceptRole);
  use_->setObjectName(use_->text());
  use_->setEnabled(false);
  outcome_->setObjectName("outcome");
  QTreeView* preview = rows_->make_view("First rows");
  preview->header()->setDefaultSectionSize(fontMetrics().horizontalAdvance('x') * 26);
  auto* column = new QVBoxLayout(this);
  column->addWidget(muted_label("Say what each column holds. The file is not changed, and this workspace remembers."));
  column->addLayout(make_roles());
  column->addWidget(preview, 1);
  column->addWidget(outcome_);
  column->addWidget(buttons);
  resize(fontMetrics().horizontalAdvance('x') * 140, fontMetrics().height() * 32);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&previewer_, &Background::failed, this, [this](const QString& message) { outcome_->say(message); });
  connect(&checker_, &Background::failed, this, [this](const QString& message) {
    outcome_->say(message);
    show_roles(this->options().columns);
  });
  previewer_.run([file = file_, options = given_] { return preview_source_table(file, preview_rows, options); },
                 [this](SourceTable table) { show_preview(std::move(table)); });
}

QLayout* ColumnPicker::make_roles() {
  constexpr int per_row = 4;
  auto* grid = new QGridLayout;
  for (int i = 0; i < std::ssize(captions); ++i) {
    const auto role = static_cast<ColumnRole>(i);
    QComboBox* box = boxes_[role] = choice_box({"Automatic"});
    box->setObjectName(qs(name_of(role)));
    box->setAccessibleName(captions.at(i));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(box, &QComboBox::activated, this, &ColumnPicker::check);
    grid->addWidget(plain_label(captions.at(i)), 2 * (i / per_row), i % per_row);
    grid->addWidget(box, 2 * (i / per_row) + 1, i % per_row);
    grid->setColumnStretch(i % per_row, 1);
  }
  return grid;
}

DatasetOptions ColumnPicker::options() const {
  DatasetOptions options = given_;
  options.columns.clear();
  for (const auto& [role, box] : boxes_) {
    for (const QString& path : box->currentData().toStringList()) options.columns[role].push_back(path.toStdString());
  }
  return options;
}

void ColumnPicker::show_preview(SourceTable preview) {
  preview_ = std::move(preview);
  for (const auto& [role, box] : boxes_) {
    for (const std::string& path : preview_.header) box->addItem(qs(path), QStringList{qs(path)});
    if (!given_.columns.contains(role)) continue;
    const QStringList paths = qs_list(given_.columns.at(role));
    if (box->findData(paths) < 0) box->addItem(paths.join(", "), paths);
    box->setCurrentIndex(box->findData(paths));
  }
  rows_->set_rows(preview_.rows.size(), [this](std::size_t row, int column) { return qs(preview_.rows[row][column]); });
  show_roles(given_.columns);
  check();
}

void ColumnPicker::check() {
  use_->setEnabled(false);
  outcome_->say("Reading…", Notice::Tone::info);
  checker_.run([file = file_, options = options()] { return check_dataset(file, options); },
               [this](const CheckedDataset& checked) { show_outcome(checked); });
}

void ColumnPicker::show_outcome(const CheckedDataset& checked) {
  const DataReport& report = checked.report;
  const std::size_t answered = report.counts.questions - report.counts.unlabelled - report.counts.unanswerable;
  QStringList lines{counted(report.counts.questions, "question") + " on " + counted(report.counts.passages, "passage") +
                    QString(", %1 with an answer.").arg(answered)};
  const std::vector<Question>& questions = checked.dataset.questions;
  const auto first = std::ranges::find_if(questions, [](const Question& one) { return !one.answers.empty(); });
  if (first != questions.end()) {
    const auto brief = [](const std::string& text) { return qs(text).left(120).simplified(); };
    lines << "The first: “" + brief(first->text) + "” has the answer “" + brief(first->answers.front().text) + "”.";
  }
  const Names problems = summarize_problems(report);
  outcome_->say((lines + qs_list(problems).mid(0, 2)).join('\n'),
                problems.empty() ? Notice::Tone::info : Notice::Tone::warning);
  show_roles(report.columns);
  use_->setEnabled(true);
}

void ColumnPicker::show_roles(const Columns& used) {
  QStringList headers = qs_list(preview_.header);
  for (const auto& [role, box] : boxes_) {
    const Names paths = used.contains(role) ? used.at(role) : Names();
    const bool found = box->currentIndex() == 0 && !paths.empty();
    box->setItemText(0, found ? "Automatic: " + qs_list(paths).join(", ") : "Automatic");
    for (qsizetype i = 0; i < headers.size(); ++i) {
      if (std::ranges::count(paths, preview_.header[i]) > 0) headers[i] += " → " + qs(name_of(role));
    }
  }
  rows_->set_headers(std::move(headers));
}

}  // namespace outspan
