#include <QCoreApplication>
#include <iostream>
#include <map>

#include "tests/support/test.h"

namespace outspan::test {
namespace {

auto& tests() {
  static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
  return all;
}

}  // namespace

bool add_test(const char* file, std::function<std::unique_ptr<QObject>()> make) {
  const std::string name = Path(file).filename();
  return tests().emplace(name.substr(0, name.rfind("_test.cpp")), std::move(make)).second;
}

ApplicationMaker& application_maker() {
  static ApplicationMaker maker = [](int& argc, char** argv) { return std::make_unique<QCoreApplication>(argc, argv); };
  return maker;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

std::string absence(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos ? "" : "'" + part + "' not in: " + text;
}

}  // namespace outspan::test

// Usage: data_tests NAME [Qt Test options and functions]
int main(int argc, char** argv) {
  using namespace outspan::test;
  // Tests must not read or change the user's settings and workspaces.
  const TempDir home;
  qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
  qputenv("XDG_DATA_HOME", (home / "data").c_str());
  const auto application = application_maker()(argc, argv);
  const auto found = argc > 1 ? tests().find(argv[1]) : tests().end();
  if (found == tests().end()) {
    std::cerr << "Name one of these tests:\n";
    for (const auto& [name, make] : tests()) std::cerr << "  " << name << '\n';
    return 2;
  }
  return QTest::qExec(found->second().get(), argc - 1, argv + 1);
}
