#pragma once

#include <QProcess>
#include <QStandardPaths>
#include <string>

#include "tests/support/paths.h"

namespace outspan::test {

inline bool has_pdflatex() {
  return !QStandardPaths::findExecutable("pdflatex").isEmpty();
}

// Compiles an exported table in an article that has only the packages that its first line names. Gives pdflatex's
// output if that fails or the table is wider than the page, and otherwise "".
inline std::string latex_faults(const std::string& table) {
  const TempDir folder;
  const std::size_t start = table.find("\\usepackage");
  const std::string packages = table.substr(start, table.find('\n') - start);
  folder.write("paper.tex",
               "\\documentclass{article}" + packages + "\n\\begin{document}\n" + table + "\\end{document}");
  QProcess latex;
  latex.setWorkingDirectory(QString::fromStdString(folder.path()));
  latex.start("pdflatex", {"-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"});
  latex.waitForFinished(-1);
  const std::string output = latex.readAllStandardOutput().toStdString();
  const bool sound = latex.exitCode() == 0 && output.find("Overfull \\hbox") == std::string::npos;
  return sound && fs::exists(folder / "paper.pdf") ? "" : "pdflatex: " + output;
}

}  // namespace outspan::test
