#pragma once

#include <QTableWidget>

#include "ui/data/survey.h"

namespace outspan {

// A row for each opened dataset: its role, counts and typical lengths.
class DatasetTable : public QTableWidget {
  Q_OBJECT

 public:
  explicit DatasetTable(QWidget* parent = nullptr);

  void set_survey(const DataSurvey& survey);
  // Selects this row alone, whatever keys are held.
  void choose(std::size_t row);

 Q_SIGNALS:
  void role_chosen(std::size_t dataset, const std::string& role);
};

}  // namespace outspan
