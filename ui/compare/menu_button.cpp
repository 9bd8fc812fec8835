#include "ui/compare/menu_button.h"

#include <QMenu>
#include <QToolButton>

namespace outspan {

QToolButton* menu_button(const QString& caption, std::function<void(QMenu&)> fill) {
  auto* button = new QToolButton;
  button->setText(caption + " ▾");
  button->setAccessibleName(caption);
  QObject::connect(button, &QToolButton::clicked, button, [button, fill = std::move(fill)] {
    auto* menu = new QMenu(button);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    fill(*menu);
    menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
  });
  return button;
}

}  // namespace outspan
