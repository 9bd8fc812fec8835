#include "ui/compare/reader/tag_completer.h"

#include <QLineEdit>
#include <QStringListModel>

namespace outspan {

TagCompleter::TagCompleter(QLineEdit* line) : QCompleter(QStringList(), line), line_(line) {
  setCaseSensitivity(Qt::CaseInsensitive);
  line->setCompleter(this);
}

void TagCompleter::offer(const QStringList& tags) {
  static_cast<QStringListModel*>(model())->setStringList(tags);
}

QStringList TagCompleter::splitPath(const QString& path) const {
  return {path.section(',', -1).trimmed()};
}

QString TagCompleter::pathFromIndex(const QModelIndex& index) const {
  const QString earlier = line_->text().left(line_->text().lastIndexOf(',') + 1);
  const QString tag = index.data().toString();
  return earlier.isEmpty() ? tag : earlier + ' ' + tag;
}

}  // namespace outspan
