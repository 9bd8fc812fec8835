#pragma once

#include <QMainWindow>
#include <functional>

#include "ui/common/background.h"
#include "ui/session/session.h"

class QTabBar;

namespace outspan {

class FallbackOffer;
class JobStatus;
class Notice;
class Views;

class MainWindow : public QMainWindow {
 public:
  // With `remember` it starts as it was last left, and keeps its layout and its recent workspaces.
  explicit MainWindow(const Workspace& workspace, bool remember = true);

  Session& session() const;
  QWidget& show_view(View view);

  // Shows the workspace that `open` returns in place of this one. `open` runs in the background.
  void change_workspace(const std::function<Workspace()>& open);

  // Whether anything that it shows is still being loaded.
  bool busy() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void use(const Workspace& workspace);
  void show_problem(const QString& message);
  void check_machine();
  void add_file_menu();
  void add_view_menu();
  void add_help_menu();
  void show_manual(const QString& page);

  bool remember_;
  QTabBar* tabs_;
  QWidget* problem_row_;
  Notice* problem_;
  FallbackOffer* fallback_;
  JobStatus* status_;
  Views* views_ = nullptr;
  Background opening_;
};

}  // namespace outspan
