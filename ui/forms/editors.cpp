#include "ui/forms/editors.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/forms/model_editor.h"

namespace outspan {
namespace {

template <class Widget>
Widget* named_after(const Place& place, Widget* widget) {
  widget->setObjectName(qs(place.to_string()));
  return widget;
}

Json text_or_null(const QString& text) {
  return text.trimmed().isEmpty() ? Json() : Json(text.trimmed().toStdString());
}

}  // namespace

QLineEdit* text_editor(Draft& draft, const Place& place, const QString& placeholder) {
  auto* edit = named_after(place, new QLineEdit(typed(draft.at(place))));
  edit->setPlaceholderText(placeholder);
  QObject::connect(edit, &QLineEdit::textEdited, &draft, [&draft, place](const QString& text) {
    // Removing a list's item would move the items after it from under their editors.
    const bool item = draft.at(place.parent_pointer()).is_array();
    draft.set(place, item ? Json(text.trimmed().toStdString()) : text_or_null(text));
  });
  return edit;
}

QWidget* value_editor(Draft& draft, const Place& place, const QString& placeholder) {
  auto* edit = named_after(place, new QLineEdit(typed(draft.at(place))));
  edit->setPlaceholderText(placeholder);
  QLabel* count = muted_label();
  QWidget* row = in_a_row({edit, count});
  const auto show_count = [count](const Json& value) {
    count->setText(counted(value.size(), "value"));
    count->setVisible(value.is_array());
  };
  show_count(draft.at(place));
  QObject::connect(edit, &QLineEdit::textEdited, &draft, [&draft, place, show_count](const QString& text) {
    draft.set(place, value_of_typed(text));
    show_count(draft.at(place));
  });
  return row;
}

QComboBox* choice_editor(Draft& draft, const Place& place, const Names& choices, const QString& fallback,
                         Typing typing) {
  QComboBox* box = named_after(place, choice_box(choices));
  const QString current = draft.at(place).is_null() ? fallback : typed(draft.at(place));
  // A default that is no value of its own, such as "automatic", heads the list and removes the key.
  const bool described = !fallback.isEmpty() && box->findText(fallback) < 0;
  if (described) box->insertItem(0, fallback);
  if (box->findText(current) < 0 && !current.isEmpty()) box->addItem(current);
  box->setCurrentIndex(box->findText(current));
  if (typing != Typing::none) {
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setCompleter(nullptr);
    box->lineEdit()->setPlaceholderText(fallback);
  }
  QObject::connect(box, &QComboBox::currentTextChanged, &draft, [=, &draft](const QString& text) {
    draft.set(place, described && text == fallback ? Json()
                     : typing == Typing::list      ? value_of_typed(text)
                                                   : text_or_null(text));
  });
  return box;
}

QWidget* setting_editor(Draft& draft, const Place& place, const Setting& setting, bool sweeps) {
  const QString fallback = typed(setting.fallback);
  if (setting.key == "mlm_head") return model_editor(draft, place, {}, fallback);
  const QString placeholder = fallback.isEmpty() ? setting.unset : fallback;
  if (setting.text) return text_editor(draft, place, placeholder);
  if (setting.choices.empty()) return value_editor(draft, place, placeholder);
  return choice_editor(draft, place, setting.choices, fallback, sweeps ? Typing::list : Typing::none);
}

QCheckBox* flag_editor(Draft& draft, const Place& place, const QString& caption, bool fallback) {
  auto* box = named_after(place, new QCheckBox(caption));
  box->setChecked(draft.at(place).is_boolean() ? draft.at(place).get<bool>() : fallback);
  QObject::connect(box, &QCheckBox::toggled, &draft,
                   [&draft, place, fallback](bool on) { draft.set(place, on == fallback ? Json() : Json(on)); });
  return box;
}

QWidget* names_editor(Draft& draft, const Place& place, Names choices, const Names& fallback) {
  const Names ticked = draft.at(place).is_null() ? fallback : draft.texts_at(place);
  std::size_t longest = 0;
  for (const std::string& name : ticked) {
    add_once(choices, name);
  }
  for (const std::string& name : choices) longest = std::max(longest, name.size());
  const int columns = longest > 18 ? 1 : longest > 10 ? 2 : 4;

  auto* holder = named_after(place, new QWidget);
  auto* grid = new QGridLayout(holder);
  grid->setContentsMargins(0, 2, 0, 2);
  grid->setColumnStretch(columns, 1);
  const auto store = [&draft, place, holder] {
    Names names;
    for (const QCheckBox* box : holder->findChildren<QCheckBox*>()) {
      if (box->isChecked()) names.push_back(box->objectName().toStdString());
    }
    draft.set(place, names);
  };
  for (int i = 0; i < std::ssize(choices); ++i) {
    auto* box = new QCheckBox(plain_caption(holder->fontMetrics().elidedText(qs(choices[i]), Qt::ElideMiddle, 280)));
    box->setObjectName(qs(choices[i]));
    box->setChecked(std::ranges::count(ticked, choices[i]) > 0);
    QObject::connect(box, &QCheckBox::toggled, &draft, store);
    grid->addWidget(box, i / columns, i % columns);
  }
  return holder;
}

}  // namespace outspan
