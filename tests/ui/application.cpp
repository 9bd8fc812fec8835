#include <QApplication>

#include "tests/support/test.h"

// Widgets need a QApplication, where the other test programs make do with a QCoreApplication.
static const auto maker =
    outspan::test::application_maker() = [](int& argc, char** argv) -> std::unique_ptr<QCoreApplication> {
  return std::make_unique<QApplication>(argc, argv);
};
