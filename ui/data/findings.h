#pragma once

#include <QTabWidget>
#include <memory>

#include "ui/data/survey.h"

class QComboBox;

namespace outspan {

class ChartView;
class DataBrowser;
class RowsModel;

// The tabs below the table of datasets: the browser, lengths, problems and shared passages.
class Findings : public QTabWidget {
  Q_OBJECT

 public:
  explicit Findings(QWidget* parent = nullptr);

  void set_survey(std::shared_ptr<const DataSurvey> survey);
  void browse(std::size_t dataset);

 Q_SIGNALS:
  // The user followed a finding into another dataset.
  void dataset_followed(std::size_t dataset);

 private:
  struct Finding {
    std::size_t dataset = 0;
    const Problem* problem = nullptr;  // null for what concerns the whole file
    std::string_view message;
  };

  void follow(std::size_t dataset, std::size_t question);
  void draw_lengths();

  std::shared_ptr<const DataSurvey> survey_;
  std::vector<Finding> problems_;
  DataBrowser* browser_;
  QComboBox* length_of_;
  ChartView* lengths_;
  RowsModel* problem_rows_;
  RowsModel* shared_rows_;
};

}  // namespace outspan
