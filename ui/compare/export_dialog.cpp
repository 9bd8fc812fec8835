#include "ui/compare/export_dialog.h"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

constexpr std::size_t previewed_rows = 12;

enum class Output { table, page, submission };

struct Format {
  const char* name;
  const char* extension;
  Output output;
  std::string (*text)(const Comparison&, const Excerpt&) = nullptr;
};

template <std::string (*write)(const TextTable&)>
std::string plain_table(const Comparison& comparison, const Excerpt& excerpt) {
  return write(excerpt_table(comparison, excerpt));
}

constexpr std::array formats{Format{"LaTeX table, a row for each question", "tex", Output::table, excerpt_latex_table},
                             Format{"LaTeX examples, a block for each", "tex", Output::table, excerpt_latex_examples},
                             Format{"Markdown table", "md", Output::table, plain_table<to_markdown>},
                             Format{"CSV for spreadsheets", "csv", Output::table, plain_table<to_csv>},
                             Format{"HTML page with highlights", "html", Output::page, excerpt_html},
                             Format{"Submission CSV (Id,Predicted)", "csv", Output::submission},
                             Format{"Submission JSON (id → answer)", "json", Output::submission}};

// More columns than this leave no room for words on a page.
constexpr std::size_t most_latex_columns = 7;

}  // namespace

ExportDialog::ExportDialog(const Compared& compared, Rows listed, Rows selected, QWidget* parent)
    : QDialog(parent),
      session_(compared.session()),
      comparison_(compared.comparison()),
      shown_(compared.shown()),
      annotations_(compared.context().marks),
      format_(new QComboBox),
      rows_(new QComboBox),
      models_(new QListWidget),
      caption_(new QLineEdit(qs(compared.filter()))),
      preview_(new QPlainTextEdit),
      notice_(new Notice),
      copy_(new QPushButton("Copy")),
      save_(new QPushButton("Save…")) {
  setWindowTitle("Export");
  setAttribute(Qt::WA_DeleteOnClose);
  Rows starred;
  std::ranges::copy_if(listed, std::back_inserter(starred), [&](Row row) { return compared.marks(row).starred; });
  const bool picked = selected.size() > 1;
  choices_ = {std::move(listed), std::move(selected), std::move(starred)};
  const QStringList words{"Listed", "Selected", "Starred among those listed"};
  for (int choice = 0; choice < words.size(); ++choice) {
    rows_->addItem(words[choice] + ": " + counted(choices_[choice].size(), "question"));
  }
  rows_->setCurrentIndex(picked ? 1 : 0);

  preview_->setReadOnly(true);
  preview_->setAccessibleName("Preview");
  preview_->setLineWrapMode(QPlainTextEdit::NoWrap);
  preview_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(copy_, QDialogButtonBox::ActionRole);
  buttons->addButton(save_, QDialogButtonBox::AcceptRole);
  auto* grid = new QGridLayout(this);
  grid->addLayout(make_form(compared), 0, 0);
  grid->addWidget(preview_, 0, 1);
  grid->addWidget(notice_, 1, 0, 1, 2);
  grid->addWidget(buttons, 2, 0, 1, 2);
  grid->setColumnStretch(1, 1);
  resize(1040, 540);
  recall();

  connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::show_preview);
  connect(rows_, &QComboBox::currentIndexChanged, this, &ExportDialog::show_preview);
  connect(models_, &QListWidget::itemChanged, this, &ExportDialog::show_preview);
  for (const auto& [box, column] : columns_) connect(box, &QCheckBox::toggled, this, &ExportDialog::show_preview);
  connect(caption_, &QLineEdit::textChanged, this, &ExportDialog::show_preview);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(save_, &QPushButton::clicked, this, &ExportDialog::choose_file);
  connect(copy_, &QPushButton::clicked, this, [this] {
    const std::string text = formats.at(format_->currentIndex()).text(comparison_, excerpt());
    QGuiApplication::clipboard()->setText(qs(text).remove(QChar::ByteOrderMark));
    session_.notify("Copied the table.");
    remember();
    accept();
  });
  connect(&writer_, &Background::failed, this, [this](const QString& message) { notice_->say(message); });
  show_preview();
}

QLayout* ExportDialog::make_form(const Compared& compared) {
  format_->setObjectName("format");
  for (const Format& format : formats) format_->addItem(format.name);
  for (const std::size_t model : shown_) {
    marks_.push_back(compared.mark(model));
    auto* item = new QListWidgetItem(marks_.back().icon(), qs(comparison_.model(model).name), models_);
    item->setCheckState(Qt::Checked);
  }
  auto* boxes = new QVBoxLayout;
  boxes->setSpacing(2);
  for (const auto& [caption, column] : {std::pair{"Id and dataset", &ExportColumns::id},
                                        {"Question", &ExportColumns::question},
                                        {"Snippet around the answers", &ExportColumns::snippet},
                                        {"Whole passage", &ExportColumns::passage},
                                        {"Gold answer", &ExportColumns::gold},
                                        {"F1 and kind of error", &ExportColumns::scores},
                                        {"Stars, tags and notes", &ExportColumns::marks}}) {
    auto* box = new QCheckBox(caption);
    boxes->addWidget(box);
    columns_.emplace_back(box, column);
  }
  auto* form = new QFormLayout;
  form->addRow("&Format", format_);
  form->addRow("&Questions", rows_);
  form->addRow("&Models", models_);
  form->addRow("Columns", boxes);
  form->addRow("Ca&ption", caption_);
  return form;
}

void ExportDialog::recall() {
  const QSettings settings;
  format_->setCurrentText(settings.value("questions/format").toString());
  for (const auto& [box, column] : columns_) {
    box->setChecked(settings.value("questions/columns/" + box->text(), ExportColumns().*column).toBool());
  }
}

void ExportDialog::remember() const {
  QSettings settings;
  settings.setValue("questions/format", format_->currentText());
  for (const auto& [box, column] : columns_) settings.setValue("questions/columns/" + box->text(), box->isChecked());
}

Excerpt ExportDialog::excerpt() const {
  Excerpt excerpt{
      .rows = choices_[rows_->currentIndex()], .title = caption_->text().toStdString(), .marks = annotations_};
  for (const auto& [box, column] : columns_) excerpt.columns.*column = box->isChecked();
  for (int item = 0; item < models_->count(); ++item) {
    if (models_->item(item)->checkState() != Qt::Checked) continue;
    excerpt.models.push_back(shown_[item]);
    excerpt.colours.push_back(series_color(marks_[item].index, /*dark=*/false).name().toStdString());
    excerpt.letters.push_back(marks_[item].letter().toStdString());
  }
  return excerpt;
}

void ExportDialog::show_preview() {
  const Format& format = formats.at(format_->currentIndex());
  const bool submission = format.output == Output::submission;
  const bool table = format.output == Output::table;
  Excerpt part = excerpt();
  rows_->setDisabled(submission);
  caption_->setDisabled(submission);
  for (const auto& [box, column] : columns_) box->setEnabled(table || (!submission && column == &ExportColumns::marks));

  QString problem;
  if (submission && part.models.size() != 1) problem = "A submission holds one model's answers; tick only that one.";
  if (!submission && part.rows.empty()) problem = "There are no such questions; choose others.";
  if (part.models.empty()) problem = "Tick a model.";
  const bool crowded =
      format.text == excerpt_latex_table && excerpt_columns(comparison_, part).size() > most_latex_columns;
  const QString advice = crowded ? "So many columns will be narrow on a page. LaTeX examples have room for them." : "";
  notice_->say(problem.isEmpty() ? advice : problem, Notice::Tone::info);
  save_->setEnabled(problem.isEmpty());
  copy_->setEnabled(problem.isEmpty() && table);

  if (table) {
    const std::size_t more = part.rows.size() - std::min(part.rows.size(), previewed_rows);
    part.rows.resize(part.rows.size() - more);
    preview_->setPlainText(qs(format.text(comparison_, part)) +
                           (more > 0 ? "\nThe file has " + counted(more, "more row") + "." : ""));
  } else if (submission) {
    preview_->setPlainText("The answers to all " + counted(comparison_.size(), "question") +
                           ",\nsorted by id, whatever the filter.");
  } else {
    preview_->setPlainText(
        "One page that needs no other file, with each passage,\nits gold answer and the models' spans.");
  }
}

void ExportDialog::choose_file() {
  const Format& format = formats.at(format_->currentIndex());
  const QString extension = format.extension;
  ask_file_to_save(this, "Export", (format.output == Output::submission ? "submission." : "questions.") + extension,
                   {extension.toUpper() + " (*." + extension + ")"}, [this](const Path& file) { save(file); });
}

void ExportDialog::save(const Path& file) {
  writer_.run(
      [file, comparison = comparison_, part = excerpt(), format = formats.at(format_->currentIndex())] {
        if (format.output == Output::submission) {
          write_submission(file, comparison, part.models.at(0));
        } else {
          write_file(file, format.text(comparison, part));
        }
      },
      [this, file] {
        session_.notify("Saved " + qs(file.string()));
        remember();
        accept();
      });
}

}  // namespace outspan
