#include "ui/launch/preview.h"

#include <QRegularExpression>

#include "ui/common/text.h"

namespace outspan {
namespace {

std::string shell_word(const std::string& word) {
  static const QRegularExpression plain(R"(\A[\w@%+=:,./-]+\z)");
  QString text = qs(word);
  return plain.match(text).hasMatch() ? word : "'" + text.replace("'", R"('\'')").toStdString() + "'";
}

}  // namespace

std::string run_command(const Path& file, const Workspace& workspace, const Placement& placement) {
  Names words{"outspan", "run", file, "--workspace", workspace.folder()};
  if (placement.executor == Executor::slurm) {
    words.insert(words.end(), {"--executor", "slurm", "--gpus", std::to_string(placement.slurm.gpus), "--time-limit",
                               placement.slurm.time_limit});
    if (!placement.slurm.partition.empty()) words.insert(words.end(), {"--partition", placement.slurm.partition});
  } else if (placement.device != Placement().device) {
    words.insert(words.end(), {"--device", placement.device});
  }
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + shell_word(word);
  return command;
}

}  // namespace outspan
