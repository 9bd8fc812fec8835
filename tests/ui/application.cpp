#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

#include "tests/support/test.h"

// Widgets need a QApplication, where the other test programs make do with a QCoreApplication.
static const auto maker =
    outspan::test::application_maker() = [](int& argc, char** argv) -> std::unique_ptr<QCoreApplication> {
  auto application = std::make_unique<QApplication>(argc, argv);
  // What dialogs remember must not reach the user's own settings, or the next run of the tests.
  static const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  QApplication::setOrganizationName("outspan-tests");
  return application;
};
