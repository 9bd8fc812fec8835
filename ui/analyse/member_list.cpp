#include "ui/analyse/member_list.h"

#include <QBoxLayout>
#include <QListWidget>
#include <QPushButton>

#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {

MemberList::MemberList(Compared& compared, QWidget* parent)
    : Card(parent), compared_(compared), list_(new QListWidget), keep_(new QPushButton("Add to the models")) {
  list_->setAccessibleName("Members");
  list_->setFrameShape(QFrame::NoFrame);
  list_->setSpacing(2);
  list_->setIconSize({17, 17});
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setTextElideMode(Qt::ElideMiddle);
  keep_->setToolTip("Show this vote beside the other models, here and in Compare");
  auto* column = new QVBoxLayout(this);
  column->addWidget(heading_label("Members"));
  column->addWidget(list_, 1);
  column->addWidget(keep_);
  setFixedWidth(fontMetrics().averageCharWidth() * 34);

  connect(list_, &QListWidget::itemChanged, this, [this] {
    ticked_.clear();
    for (const std::size_t model : members()) ticked_.insert(compared_.comparison().model(model).id);
    keep_->setEnabled(ticked_.size() > 1);
    Q_EMIT changed();
  });
  connect(keep_, &QPushButton::clicked, this, &MemberList::keep_requested);
  connect(&compared, &Compared::models_changed, this, &MemberList::fill);
  fill();
}

Models MemberList::members() const {
  Models models;
  for (int i = 0; i < list_->count(); ++i) {
    if (list_->item(i)->checkState() == Qt::Checked) models.push_back(list_->item(i)->data(Qt::UserRole).toULongLong());
  }
  return models;
}

void MemberList::fill() {
  const Comparison& comparison = compared_.comparison();
  const Models all = comparison.all_models();
  const auto was_ticked = [&](std::size_t model) { return ticked_.contains(comparison.model(model).id); };
  const bool chosen = std::ranges::any_of(all, was_ticked);
  list_->clear();
  for (const std::size_t model : all) {
    if (!compared_.stored(model)) continue;  // a vote made here
    const QString name = qs(comparison.model(model).name);
    auto* item = new QListWidgetItem(compared_.mark(model).icon(), name);
    item->setToolTip(plain_tip(name));
    item->setData(Qt::UserRole, static_cast<qulonglong>(model));
    const bool ticked = chosen ? was_ticked(model) : std::ranges::count(compared_.shown(), model) > 0;
    item->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
    list_->addItem(item);
  }
  keep_->setEnabled(members().size() > 1);
}

}  // namespace outspan
