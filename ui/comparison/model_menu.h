#pragma once

#include <QPoint>

class QWidget;

namespace outspan {

class Compared;

// A chip's menu: filters by that model, Hide, and for an import Rename and Remove. It returns at once.
void open_model_menu(QWidget* parent, QPoint place, Compared& compared, std::size_t model);

}  // namespace outspan
