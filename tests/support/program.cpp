#include "tests/support/program.h"

#include "core/base/install.h"

namespace outspan::test {

std::unique_ptr<QProcess> start_outspan(const std::vector<std::string>& arguments) {
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);
  auto process = std::make_unique<QProcess>();
  process->start(QString::fromStdString(outspan_program()), words);
  process->waitForStarted();
  return process;
}

Outcome run_outspan(const std::vector<std::string>& arguments, const std::string& input) {
  const auto process = start_outspan(arguments);
  process->write(input.data(), std::ssize(input));
  process->closeWriteChannel();
  const bool exited = process->waitForFinished(-1) && process->exitStatus() == QProcess::NormalExit;
  return {exited ? process->exitCode() : -1, process->readAllStandardOutput().toStdString(),
          process->readAllStandardError().toStdString()};
}

}  // namespace outspan::test
