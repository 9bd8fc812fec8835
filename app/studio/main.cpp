#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QImageWriter>
#include <QRegularExpression>
#include <QThread>
#include <clocale>
#include <iostream>

#include "core/base/clock.h"
#include "core/base/install.h"
#include "core/base/out_of_memory.h"
#include "ui/common/text.h"
#include "ui/shell/main_window.h"
#include "ui/shell/preferences.h"

namespace outspan {
namespace {

struct StudioOptions {
  Path workspace;
  std::optional<View> view;
  std::optional<QSize> size;
  Theme theme = preferred_theme();
  Path screenshot;
};

StudioOptions parse_options() {
  QCommandLineParser parser;
  parser.setApplicationDescription("Launch, follow and compare question-answering models.");
  const QCommandLineOption help = parser.addHelpOption();
  const QCommandLineOption version = parser.addVersionOption();
  parser.addPositionalArgument("WORKSPACE", "Its folder (default: the last one, or else a copy of the sample).",
                               "[WORKSPACE]");
  parser.addOptions({{"view", qs("Start in " + join(names_of(View{})) + "."), "NAME"},
                     {"screenshot", "Save a picture of the window once it has loaded, and exit.", "FILE"},
                     {"size", "The window's size, such as 1366x768.", "WxH"},
                     {"theme", qs("The colours: " + join(names_of(Theme{})) + "."), "NAME"}});
  if (!parser.parse(QCoreApplication::arguments())) throw InputError(parser.errorText().toStdString() + " See --help.");
  if (parser.isSet(help) || parser.isSet("help-all")) parser.showHelp();
  if (parser.isSet(version)) parser.showVersion();
  if (parser.positionalArguments().size() > 1) throw InputError("Name one workspace; quote a path that holds spaces.");

  StudioOptions options{.workspace = parser.positionalArguments().value(0).toStdString(),
                        .screenshot = parser.value("screenshot").toStdString()};
  if (parser.isSet("view")) options.view = named<View>(parser.value("view").toLower().toStdString());
  if (parser.isSet("theme")) options.theme = named<Theme>(parser.value("theme").toLower().toStdString());
  if (parser.isSet("size")) {
    const auto size = QRegularExpression("^([1-9]\\d{2,3})[x×]([1-9]\\d{2,3})$").match(parser.value("size"));
    if (!size.hasMatch()) throw InputError("--size takes a width and a height, such as 1366x768.");
    options.size = QSize(size.captured(1).toInt(), size.captured(2).toInt());
  }
  return options;
}

// A remembered workspace that no longer opens must not lock the user out, so its problem is only shown.
Workspace first_workspace(const Path& named, QString& problem) {
  if (!named.empty()) return open_or_start_workspace(named);
  try {
    if (const std::vector<Path> recent = recent_workspaces(); !recent.empty()) return Workspace::open(recent.front());
  } catch (const Error& error) {
    problem = qs(error.what());
  }
  return sample_workspace();
}

void save_screenshot(MainWindow& window, const Path& file) {
  // One load may start the next after a pause, so it waits for a quiet spell. A live run may never leave one.
  const Stopwatch waited;
  for (Stopwatch quiet; window.busy() || (quiet.seconds() < 0.6 && waited.seconds() < 10);) {
    if (window.busy()) quiet = {};
    QThread::msleep(10);
    QCoreApplication::processEvents();
  }
  if (file.has_parent_path()) make_folder(file.parent_path());
  QImageWriter writer(qs(file.string()));
  if (!writer.write(window.grab().toImage())) {
    throw InputError(strf("{} cannot be written ({}); name a .png file in a folder that you can write to.",
                          file.string(), writer.errorString().toStdString()));
  }
}

// Qt's off-screen platform complains of each window that has a least size.
void print_qt_message(QtMsgType type, const QMessageLogContext& context, const QString& text) {
  if (!text.contains("propagateSizeHints")) std::cerr << qFormatLogMessage(type, context, text).toStdString() << '\n';
}

int run_studio(bool has_display) {
  const StudioOptions options = parse_options();
  const bool interactive = options.screenshot.empty();
  if (interactive && !has_display) {
    throw Error("There is no display; start this on a desktop or over ssh -X, or use the outspan command instead.");
  }
  apply_theme(options.theme);
  QString problem;
  MainWindow window(first_workspace(options.workspace, problem), /*remember=*/interactive);
  if (!problem.isEmpty()) window.session().report_error(problem);
  if (options.view) window.show_view(*options.view);
  if (options.size) window.resize(*options.size);
  window.show();
  if (interactive) return QApplication::exec();
  save_screenshot(window, options.screenshot);
  return 0;
}

}  // namespace
}  // namespace outspan

int main(int argc, char** argv) {
  using namespace outspan;
  explain_out_of_memory();
  const bool has_display =
      !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty);
  if (!has_display) qputenv("QT_QPA_PLATFORM", "offscreen");
  qInstallMessageHandler(print_qt_message);
  const QApplication application(argc, argv);
  // Qt has just adopted the user's locale, in which C's functions may read and write decimal commas.
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setOrganizationName("outspan");
  QApplication::setApplicationName("outspan-studio");
  QApplication::setApplicationVersion(qs(version()));
  QApplication::setDesktopFileName("outspan");
  QApplication::setWindowIcon(QIcon(qs(resource("icons/outspan.svg").string())));
  try {
    return run_studio(has_display);
  } catch (const std::exception& error) {
    std::cerr << "outspan-studio: " << error.what() << '\n';
    return dynamic_cast<const InputError*>(&error) ? 2 : 1;
  }
}
