#pragma once

#include <QWidget>
#include <memory>

#include "core/data/mrqa.h"
#include "ui/common/background.h"
#include "ui/data/survey.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace outspan {

class DatasetTable;
class Findings;
class MrqaBar;
class Notice;

// Opens data, gives it roles, and shows what is in it.
class DataView : public QWidget {
  Q_OBJECT

 public:
  explicit DataView(Session& session, QWidget* parent = nullptr);

  // Files, folders of files, or the course's datasets/ folder.
  void open(const std::vector<Path>& paths);
  void choose_files();
  void choose_folder();

  // Downloads into `folder`, and opens the result.
  void fetch_mrqa(const Path& folder, const std::vector<MrqaFile>& files = mrqa_files());

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QLayout* make_toolbar();
  void choose_mrqa_folder();
  void choose_columns();
  QPushButton* make_language_button();
  void set_language(const std::string& code);
  void close_chosen();
  void train_on_chosen();
  // In the sample's workspace its files are shown until others are opened.
  bool shows_sample() const;
  DataGroups shown_data() const;
  void survey();
  void present(std::shared_ptr<const DataSurvey> survey);
  void set_role(std::size_t dataset, const std::string& role);

  Session& session_;
  std::shared_ptr<const DataSurvey> survey_ = std::make_shared<DataSurvey>();
  Names passed_over_;  // warnings of the folders just opened, until their data is shown
  QLabel* totals_;
  QPushButton* columns_;
  QPushButton* language_;
  QPushButton* close_;
  QPushButton* to_launch_;
  Notice* failure_;
  Notice* remark_;
  MrqaBar* mrqa_;
  DatasetTable* table_;
  Findings* findings_;
  QStackedWidget* pages_;
  Background reader_{this};
};

}  // namespace outspan
