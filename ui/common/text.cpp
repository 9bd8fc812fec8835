#include "ui/common/text.h"

#include "ui/common/numbers.h"

namespace outspan {

QStringList qs_list(const Names& names) {
  QStringList list;
  for (const std::string& name : names) list.push_back(qs(name));
  return list;
}

QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plain_caption(QString text) {
  return text.replace("&", "&&");
}

QString counted(std::size_t count, const QString& noun) {
  return grouped(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace outspan
