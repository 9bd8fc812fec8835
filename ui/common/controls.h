#pragma once

#include <QComboBox>
#include <QPushButton>
#include <QToolButton>
#include <functional>
#include <vector>

#include "core/base/names.h"

class QMenu;

namespace outspan {

// Its caption is its object name too. In a dialog it never takes Enter from the default button.
QPushButton* button(const QString& caption, const std::function<void()>& action);

// A button that drops down a menu, which `fill` makes afresh each time.
QToolButton* menu_button(const QString& caption, std::function<void(QMenu&)> fill);

// A combo box for a page that scrolls.
QComboBox* choice_box(const Names& choices);

// The first widget takes the spare width.
QWidget* in_a_row(const std::vector<QWidget*>& widgets);

}  // namespace outspan
