#include "ui/data/dataset_table.h"

#include <QHeaderView>

#include "core/analysis/scoring/language.h"
#include "ui/common/controls.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/data/roles.h"

namespace outspan {
namespace {

constexpr int role_column = 1;

QString count_text(std::size_t count) {
  return count == 0 ? "–" : grouped(count);
}

QString median_text(const std::vector<int>& sorted) {
  return sorted.empty() ? "–" : QString::number((sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2.0);
}

std::string reading_of(const DataReport& report) {
  return strf("{}{}\n{}", report.format, report.layout.empty() ? "" : ", from " + report.layout,
              describe(report.columns));
}

std::string name_text(const OpenedDataset& dataset) {
  std::string name = dataset_name(dataset.file);
  if (!dataset.contents || dataset.contents->checked.dataset.language.empty()) return name;
  return strf("{} ({})", name, language_of(dataset.contents->checked.dataset).name);
}

// Those after the role.
QStringList cells_of(const OpenedDataset& dataset) {
  if (!dataset.contents) return {"unreadable"};
  const DataReport& report = dataset.contents->checked.report;
  const DataCounts& counts = report.counts;
  const Lengths& lengths = dataset.contents->lengths;
  return {count_text(counts.questions),
          count_text(counts.passages),
          count_text(counts.unanswerable),
          count_text(counts.unlabelled),
          median_text(lengths.passages),
          median_text(lengths.answers),
          count_text(report.problems.size() + report.warnings.size()),
          count_text(dataset.shared)};
}

}  // namespace

DatasetTable::DatasetTable(QWidget* parent) : QTableWidget(parent) {
  const QStringList headers{"Dataset",    "Role",          "Questions",    "Passages", "Unanswerable",
                            "Unlabelled", "Passage words", "Answer words", "Problems", "Shared"};
  setColumnCount(static_cast<int>(headers.size()));
  setHorizontalHeaderLabels(headers);
  horizontalHeaderItem(role_column)
      ->setToolTip("The group that recipes know it by: in-domain (id) or out-of-domain (ood)");
  for (const int column : {6, 7}) horizontalHeaderItem(column)->setToolTip("The median");
  horizontalHeaderItem(9)->setToolTip("Passages that a dataset of another role has too");
  horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeaderItem(0)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
  setAccessibleName("Opened datasets");
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setEditTriggers(NoEditTriggers);
  setSelectionBehavior(SelectRows);
  setSelectionMode(ExtendedSelection);
}

void DatasetTable::choose(std::size_t row) {
  setCurrentCell(static_cast<int>(row), 0, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void DatasetTable::set_survey(const DataSurvey& survey) {
  setRowCount(0);
  setRowCount(static_cast<int>(survey.datasets.size()));
  for (int row = 0; row < rowCount(); ++row) {
    const OpenedDataset& dataset = survey.datasets[row];
    setItem(row, 0, new QTableWidgetItem(qs(name_text(dataset))));
    const std::string about = dataset.contents ? reading_of(dataset.contents->checked.report) : dataset.failure;
    item(row, 0)->setToolTip(plain_tip(qs(dataset.file.string() + "\n" + about)));
    QComboBox* role = choice_box(data_roles());
    role->setAccessibleName("Role");
    role->setCurrentText(qs(dataset.role));
    connect(role, &QComboBox::textActivated, this,
            [this, row](const QString& text) { Q_EMIT role_chosen(row, text.toStdString()); });
    setCellWidget(row, role_column, role);
    int column = role_column;
    for (const QString& text : cells_of(dataset)) {
      setItem(row, ++column, new QTableWidgetItem(text));
      item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
  }
}

}  // namespace outspan
