#pragma once

#include <QDialog>
#include <memory>
#include <optional>
#include <vector>

#include "core/store/answers/imports.h"
#include "ui/common/background.h"

class QComboBox;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QTreeWidget;

namespace outspan {

class Compared;
class Notice;

// Checks files of predictions against their questions, shows what it found, and only then stores them.
// It deletes itself when closed.
class ImportDialog : public QDialog {
 public:
  explicit ImportDialog(Compared& compared, QWidget* parent = nullptr);

  // Asks for files if none are given.
  void add_files(const std::vector<Path>& files);
  // Takes the questions from these files or folders.
  void use_data(const std::vector<Path>& paths);
  // Stores the ticked models in the background, then shows them and closes.
  void accept() override;

 private:
  // A split of the workspace, data files, or neither: the first file is wide and holds the questions.
  struct Source {
    std::optional<Split> split;
    std::vector<Path> data;
  };

  QLayout* make_form();
  void add_source(const QString& caption, Source source);
  void check();
  void show_pending();
  void show_report();
  // None if the datasets keep their own.
  std::optional<std::string> chosen_language() const;

  Compared& compared_;
  std::vector<Source> sources_;  // for each entry of source_
  bool source_chosen_ = false;
  std::shared_ptr<const PendingImport> pending_;
  QListWidget* files_;
  QComboBox* source_;
  QLineEdit* split_;
  QComboBox* language_;
  QTreeWidget* models_;
  QPlainTextEdit* report_;
  Notice* notice_;
  QPushButton* import_;
  Background worker_;
};

}  // namespace outspan
