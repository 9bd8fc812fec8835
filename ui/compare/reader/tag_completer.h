#pragma once

#include <QCompleter>

class QLineEdit;

namespace outspan {

// Completes the last of a line's comma-separated tags.
class TagCompleter : public QCompleter {
 public:
  // It installs itself in `line`.
  explicit TagCompleter(QLineEdit* line);

  void offer(const QStringList& tags);

  QStringList splitPath(const QString& path) const override;
  QString pathFromIndex(const QModelIndex& index) const override;

 private:
  QLineEdit* line_;
};

}  // namespace outspan
