#include "ui/launch/dataset_ticks.h"

#include <QBoxLayout>
#include <QCheckBox>

#include "ui/common/text.h"
#include "ui/launch/edits.h"

namespace outspan {

QWidget* dataset_ticks(Draft& draft, const Place& stage) {
  Names uses;
  for (const Place& entry : draft.items_at(stage / "data")) uses.push_back(draft.text_at(entry / "use"));
  auto* holder = new QWidget;
  holder->setObjectName(qs((stage / "data").to_string()));
  auto* column = new QVBoxLayout(holder);
  column->setContentsMargins(0, 2, 0, 2);
  const auto store = [&draft, stage, holder] {
    Names ticked;
    for (const QCheckBox* box : holder->findChildren<QCheckBox*>()) {
      if (box->isChecked()) ticked.push_back(box->objectName().toStdString());
    }
    draft.set(stage / "data", data_uses(draft, ticked));
  };
  for (const std::string& choice : data_choices(draft)) {
    const std::string group = choice.substr(0, choice.find('/'));
    const bool used = std::ranges::count(uses, choice) + std::ranges::count(uses, group) > 0;
    const bool for_scoring = group.ends_with("_val") || group.ends_with("_test");
    if (choice == group || (for_scoring && !used)) continue;
    auto* box = new QCheckBox(plain_caption(holder->fontMetrics().elidedText(qs(choice), Qt::ElideMiddle, 400)));
    box->setObjectName(qs(choice));
    box->setChecked(used);
    QObject::connect(box, &QCheckBox::toggled, &draft, store);
    column->addWidget(box);
  }
  return holder;
}

}  // namespace outspan
