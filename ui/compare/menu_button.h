#pragma once

#include <QString>
#include <functional>

class QMenu;
class QToolButton;

namespace outspan {

// A button that drops down a menu, which `fill` makes afresh each time.
QToolButton* menu_button(const QString& caption, std::function<void(QMenu&)> fill);

}  // namespace outspan
