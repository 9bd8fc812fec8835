#pragma once

#include <QString>
#include <QStringList>
#include <string>
#include <string_view>

#include "core/base/names.h"

namespace outspan {

// UTF-8 to Qt's text. The way back is QString::toStdString().
inline QString qs(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QStringList qs_list(const Names& names);

// For setToolTip and Qt::ToolTipRole, which would otherwise read a user's text as HTML. Long lines wrap.
QString plain_tip(const QString& text);

// For buttons, tabs and menus, which would otherwise take a user's '&' for a shortcut.
QString plain_caption(QString text);

// "1 question", "12,345 questions".
QString counted(std::size_t count, const QString& noun);

}  // namespace outspan
