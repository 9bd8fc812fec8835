#pragma once

#include <QComboBox>

#include "ui/forms/draft.h"
#include "ui/forms/setting.h"

class QCheckBox;
class QLineEdit;

// Widgets that each edit one place of a draft, and have that place as their object name. An empty one removes its key.

namespace outspan {

QLineEdit* text_editor(Draft& draft, const Place& place, const QString& placeholder = {});

// For numbers. It says so when what is typed makes a list.
QWidget* value_editor(Draft& draft, const Place& place, const QString& placeholder);

enum class Typing { none, text, list };
QComboBox* choice_editor(Draft& draft, const Place& place, const Names& choices, const QString& fallback,
                         Typing typing = Typing::none);

// Whichever of those suits the setting. `sweeps` lets a choice be a list too.
QWidget* setting_editor(Draft& draft, const Place& place, const Setting& setting, bool sweeps);

QCheckBox* flag_editor(Draft& draft, const Place& place, const QString& caption, bool fallback);

// A tick for each choice. `fallback` is ticked while the place is empty.
QWidget* names_editor(Draft& draft, const Place& place, Names choices, const Names& fallback = {});

}  // namespace outspan
