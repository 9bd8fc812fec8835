#pragma once

#include <QTest>
#include <functional>
#include <memory>
#include <string>

#include "tests/support/paths.h"

namespace outspan::test {

// Adds a test class to its folder's program, under the name of its file less "_test.cpp".
bool add_test(const char* file, std::function<std::unique_ptr<QObject>()> make);

// How the program makes its application object. The window's tests replace it with one that makes a QApplication.
using ApplicationMaker = std::unique_ptr<QCoreApplication> (*)(int& argc, char** argv);
ApplicationMaker& application_maker();

// The message of the exception that `action` throws, or "" if it throws none.
std::string error_of(const std::function<void()>& action);

// "" if `text` holds `part`, else a message that shows both.
std::string absence(const std::string& text, const std::string& part);

}  // namespace outspan::test

#define OUTSPAN_TEST(Class) \
  static const bool added##Class = outspan::test::add_test(__FILE__, [] { return std::make_unique<Class>(); })

// Fails, showing both texts, unless `text` holds `part`.
#define VERIFY_CONTAINS(text, part)                                                            \
  do {                                                                                         \
    const std::string absence_ = outspan::test::absence(std::string(text), std::string(part)); \
    QVERIFY2(absence_.empty(), absence_.c_str());                                              \
  } while (false)

#define SKIP_WITHOUT_REAL_DATA() \
  if (outspan::test::real_data().empty()) QSKIP("Set OUTSPAN_TEST_DATA to the folder of real datasets.")
