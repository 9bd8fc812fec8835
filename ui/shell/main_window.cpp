#include "ui/shell/main_window.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStatusBar>
#include <QTabBar>

#include "core/base/install.h"
#include "ui/common/captions.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/compare/compare_view.h"
#include "ui/data/data_view.h"
#include "ui/launch/launch_view.h"
#include "ui/results/results_view.h"
#include "ui/shell/doctor_dialog.h"
#include "ui/shell/fallback_offer.h"
#include "ui/shell/job_status.h"
#include "ui/shell/manual.h"
#include "ui/shell/preferences.h"
#include "ui/shell/views.h"
#include "ui/shell/welcome.h"

namespace outspan {

MainWindow::MainWindow(const Workspace& workspace, bool remember)
    : remember_(remember),
      tabs_(new QTabBar),
      problem_row_(new QWidget),
      problem_(new Notice),
      fallback_(new FallbackOffer([this] { check_machine(); })),
      status_(new JobStatus),
      opening_(this) {
  tabs_->setDocumentMode(true);
  tabs_->setExpanding(false);
  tabs_->setFocusPolicy(Qt::TabFocus);
  for (const std::string& name : names_of(View{})) {
    const int tab = tabs_->addTab(capitalised(name));
    tabs_->setTabToolTip(tab, qs(strf("Ctrl+{}", tab + 1)));
  }

  auto* dismiss = new QPushButton("Dismiss");
  connect(dismiss, &QPushButton::clicked, problem_row_, &QWidget::hide);
  auto* row = new QHBoxLayout(problem_row_);
  row->setContentsMargins(10, 8, 10, 0);
  row->addWidget(problem_, 1);
  row->addWidget(dismiss);

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins(0, 2, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(tabs_);
  layout->addWidget(problem_row_);
  layout->addWidget(fallback_);
  statusBar()->addPermanentWidget(status_);
  add_file_menu();
  add_view_menu();
  add_help_menu();

  resize(1366, 768);
  if (remember) {
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    tabs_->setCurrentIndex(static_cast<int>(qs_list(names_of(View{})).indexOf(settings.value("view").toString())));
  }
  use(workspace);
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int tab) { views_->show_view(static_cast<View>(tab)).setFocus(); });
  connect(status_, &JobStatus::clicked, this, [this] { show_view(View::queue); });
  connect(&opening_, &Background::failed, this, &MainWindow::show_problem);
}

Session& MainWindow::session() const {
  return views_->session();
}

QWidget& MainWindow::show_view(View view) {
  tabs_->setCurrentIndex(static_cast<int>(view));
  return views_->show_view(view);
}

bool MainWindow::busy() const {
  return session().busy() || status_->busy();
}

void MainWindow::change_workspace(const std::function<Workspace()>& open) {
  opening_.run(open, [this](const Workspace& workspace) { use(workspace); });
}

void MainWindow::use(const Workspace& workspace) {
  auto* views = new Views(workspace, remember_);
  delete findChild<QWidget*>("welcome");
  delete std::exchange(views_, views);
  if (Welcome::is_due(workspace)) {
    auto* welcome = new Welcome(session(), [this] { show_manual("docs/first-study.md"); });
    centralWidget()->layout()->addWidget(welcome);
    const auto follow = [welcome](int tab) { welcome->setVisible(static_cast<View>(tab) == View::results); };
    connect(tabs_, &QTabBar::currentChanged, welcome, follow);
    follow(tabs_->currentIndex());
  }
  centralWidget()->layout()->addWidget(views_);
  problem_row_->hide();
  fallback_->forget();
  const Path& folder = workspace.folder();
  setWindowTitle(qs(strf("{}{} – Outspan", folder.filename().string(), workspace.read_only() ? " (read-only)" : "")));
  statusBar()->showMessage(qs(folder.string()), remember_ ? 6000 : 1);
  if (remember_) add_recent_workspace(folder);

  connect(&session(), &Session::view_requested, this, [this](View view) { show_view(view); });
  connect(&session(), &Session::error_reported, this, &MainWindow::show_problem);
  connect(&session(), &Session::notified, this, [this](const QString& text) { statusBar()->showMessage(text, 8000); });
  connect(&session(), &Session::runs_changed, this, [this] {
    status_->show_jobs(*session().snapshot());
    fallback_->show_runs(*session().snapshot());
  });
  views_->show_view(static_cast<View>(tabs_->currentIndex())).setFocus();
}

void MainWindow::show_problem(const QString& message) {
  statusBar()->clearMessage();
  problem_->say(message);
  problem_row_->show();
}

void MainWindow::check_machine() {
  auto* dialog = findChild<DoctorDialog*>();
  if (!dialog) dialog = new DoctorDialog(this);
  dialog->show();
  dialog->raise();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (remember_) {
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("view", qs(name_of(static_cast<View>(tabs_->currentIndex()))));
  }
  QMainWindow::closeEvent(event);
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  const auto open = [this](const Path& folder) {
    change_workspace([folder] { return open_or_start_workspace(folder); });
  };
  menu->addAction("&New workspace…", QKeySequence("Ctrl+Shift+N"), this, [this, open] {
    ask_file_to_save(this, "Name a new folder for the workspace", "workspace", {}, open);
  });
  menu->addAction("Open &workspace…", QKeySequence("Ctrl+Shift+O"), this,
                  [this, open] { ask_folder(this, "Open a workspace", open); });
  QMenu* recent = menu->addMenu("&Recent workspaces");
  connect(recent, &QMenu::aboutToShow, this, [this, recent, open] {
    recent->clear();
    for (const Path& folder : recent_workspaces()) {
      recent->addAction(plain_caption(qs(folder.string())), this, [open, folder] { open(folder); });
    }
  });
  menu->addAction("Open the sa&mple", this, [this] { change_workspace(sample_workspace); });

  // The rest are done by a view, which comes to the front for it.
  const auto add = [&]<class Page>(const char* caption, const char* keys, View view, void (Page::*act)()) {
    menu->addAction(caption, QKeySequence(keys), this,
                    [this, view, act] { (static_cast<Page&>(show_view(view)).*act)(); });
  };
  menu->addSeparator();
  add("&Open data files…", "Ctrl+O", View::data, &DataView::choose_files);
  add("Open a &folder of data…", "", View::data, &DataView::choose_folder);
  menu->addAction("&Import predictions…", QKeySequence("Ctrl+I"), this,
                  [this] { static_cast<CompareView&>(show_view(View::compare)).import_predictions(); });
  menu->addSeparator();
  add("Open an e&xperiment…", "", View::launch, &LaunchView::choose_file);
  add("&Save the experiment…", "", View::launch, &LaunchView::save);
  menu->addSeparator();
  add("Export the &table of results…", "Ctrl+T", View::results, &ResultsView::choose_export);
  add("&Export questions…", "Ctrl+E", View::compare, &CompareView::export_questions);
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    menu->addAction(tabs_->tabText(tab), QKeySequence(tabs_->tabToolTip(tab)), this,
                    [this, tab] { tabs_->setCurrentIndex(tab); });
  }
  menu->addSeparator();
  QMenu* themes = menu->addMenu("&Theme");
  auto* group = new QActionGroup(this);
  for (const Theme theme : {Theme::system, Theme::light, Theme::dark}) {
    QAction* action = themes->addAction(capitalised(name_of(theme)), this, [theme] {
      apply_theme(theme);
      set_preferred_theme(theme);
    });
    action->setCheckable(true);
    action->setChecked(theme == preferred_theme());
    group->addAction(action);
  }
}

void MainWindow::show_manual(const QString& page) {
  auto* manual = static_cast<Manual*>(findChild<QDialog*>("manual"));
  (manual ? manual : new Manual(this))->show_page(page);
}

void MainWindow::add_help_menu() {
  QMenu* menu = menuBar()->addMenu("&Help");
  menu->addAction("&Manual", QKeySequence::HelpContents, this, [this] { show_manual("README.md#manual"); });
  menu->addAction("&Check this machine…", this, [this] { check_machine(); });
  menu->addAction("&About Outspan", this, [this] {
    const std::string text = strf("Outspan {}\nQuestion answering outside its training domain.\n\nWorkspace: {}",
                                  version(), session().workspace().folder().string());
    auto* box = new QMessageBox(QMessageBox::NoIcon, "About Outspan", qs(text), QMessageBox::Close, this);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
  });
}

}  // namespace outspan
