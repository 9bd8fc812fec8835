#include "ui/shell/preferences.h"

#include <QSettings>
#include <QStandardPaths>

#include "core/base/install.h"
#include "core/base/lock.h"
#include "ui/common/text.h"
#include "ui/session/sample.h"

namespace outspan {

std::vector<Path> recent_workspaces() {
  std::vector<Path> folders;
  for (const QString& folder : QSettings().value("recent").toStringList()) {
    if (Workspace::exists(folder.toStdString())) folders.emplace_back(folder.toStdString());
  }
  return folders;
}

void add_recent_workspace(const Path& folder) {
  QSettings settings;
  QStringList folders = settings.value("recent").toStringList();
  folders.prepend(qs(folder.string()));
  folders.removeDuplicates();
  settings.setValue("recent", folders.mid(0, 10));
}

Theme preferred_theme() {
  const auto place = qs_list(names_of(Theme{})).indexOf(QSettings().value("theme").toString());
  return place < 0 ? Theme::system : static_cast<Theme>(place);
}

void set_preferred_theme(Theme theme) {
  QSettings().setValue("theme", qs(name_of(theme)));
}

Workspace sample_workspace() {
  const Path home =
      Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString()) / "outspan";
  const Path copy = home / "sample";
  const Path shipped = resource("sample/workspace");
  const FileLock lock = FileLock::take(home / "sample.lock");
  if (!fs::exists(copy) && fs::exists(shipped)) {
    // File by file, since an installed sample may be read-only and its copy must not be.
    const Path draft = home / "sample.partial";
    fs::remove_all(draft);
    for (const auto& entry : fs::recursive_directory_iterator(shipped)) {
      if (entry.is_regular_file()) append_file(draft / entry.path().lexically_relative(shipped), read_file(entry));
    }
    fs::rename(draft, copy);
  }
  Workspace sample = Workspace::create(copy);
  mark_as_sample(sample);
  return sample;
}

Workspace open_or_start_workspace(const Path& folder) {
  return !fs::exists(folder) || fs::is_empty(folder) ? Workspace::create(folder) : Workspace::open(folder);
}

}  // namespace outspan
