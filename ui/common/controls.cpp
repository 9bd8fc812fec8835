#include "ui/common/controls.h"

#include <QBoxLayout>
#include <QMenu>
#include <QWheelEvent>

#include "ui/common/text.h"

namespace outspan {
namespace {

// The wheel scrolls the form past it, where a plain combo box would change a setting unnoticed.
class ChoiceBox : public QComboBox {
 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace

QPushButton* button(const QString& caption, const std::function<void()>& action) {
  auto* made = new QPushButton(caption);
  made->setObjectName(caption);
  made->setAutoDefault(false);
  QObject::connect(made, &QPushButton::clicked, made, action);
  return made;
}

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

QComboBox* choice_box(const Names& choices) {
  auto* box = new ChoiceBox;
  box->setFocusPolicy(Qt::StrongFocus);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(8);
  box->setMaxVisibleItems(20);
  box->addItems(qs_list(choices));
  return box;
}

QWidget* in_a_row(const std::vector<QWidget*>& widgets) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  for (QWidget* widget : widgets) layout->addWidget(widget, widget == widgets.front() ? 1 : 0);
  row->setFocusProxy(widgets.front());
  return row;
}

}  // namespace outspan
