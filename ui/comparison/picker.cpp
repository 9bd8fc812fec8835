#include "ui/comparison/picker.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QListWidget>
#include <QToolButton>

#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/model_chip.h"
#include "ui/comparison/model_menu.h"

namespace outspan {
namespace {

// A drop-down list that stays open while models are ticked.
class ModelList : public QListWidget {
 public:
  ModelList(Compared& compared, QWidget* parent) : QListWidget(parent), compared_(compared) {
    setObjectName("models");
    setSpacing(2);
    fill();
    setCurrentRow(0);
    setFixedSize(std::min(480, sizeHintForColumn(0) + 40), std::min(count(), 16) * (sizeHintForRow(0) + 4) + 6);
    connect(&compared, &Compared::models_changed, this, &ModelList::fill);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    if (const QModelIndex index = indexAt(event->pos()); index.isValid()) {
      setCurrentIndex(index);
      toggle(index.row());
    }
  }
  void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }

  // The keys are this list's while it is open, not the shortcuts of the view under it.
  bool event(QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride) return QListWidget::event(event);
    event->accept();
    return true;
  }

  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Space && currentRow() >= 0) {
      toggle(currentRow());
    } else if (event->key() == Qt::Key_Escape || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      window()->close();
    } else {
      QListWidget::keyPressEvent(event);
    }
  }

 private:
  void fill() {
    const Comparison& comparison = compared_.comparison();
    while (std::cmp_greater(count(), comparison.model_count())) delete takeItem(count() - 1);
    for (const std::size_t model : comparison.all_models()) {
      QListWidgetItem* entry =
          std::cmp_less(model, count()) ? item(static_cast<int>(model)) : new QListWidgetItem(this);
      entry->setText(qs(comparison.model(model).name));
      entry->setIcon(compared_.mark(model).icon());
      entry->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
      entry->setCheckState(std::ranges::count(compared_.shown(), model) > 0 ? Qt::Checked : Qt::Unchecked);
    }
  }

  void toggle(std::size_t model) {
    Models shown = compared_.shown();
    if (std::erase(shown, model) == 0) shown.push_back(model);
    if (shown.size() > Compared::most_shown) {
      compared_.session().notify("Eight models can be shown at once; untick one first.");
    } else {
      compared_.show_models(shown);
    }
  }

  Compared& compared_;
};

}  // namespace

ComparedPicker::ComparedPicker(Compared& compared, QWidget* parent)
    : QWidget(parent),
      compared_(compared),
      splits_(new QComboBox),
      models_(new QToolButton),
      chips_(new QHBoxLayout),
      warnings_(new Notice) {
  splits_->setAccessibleName("Data");
  splits_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  splits_->setMaximumWidth(200);
  models_->setToolTip("Choose up to eight models");
  auto* row = new QHBoxLayout;
  row->addWidget(splits_);
  row->addWidget(models_);
  row->addLayout(chips_);
  row->addStretch();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(row);
  column->addWidget(warnings_);

  connect(splits_, &QComboBox::textActivated, this,
          [this](const QString& name) { compared_.choose_split(name.toStdString()); });
  connect(models_, &QToolButton::clicked, this, &ComparedPicker::choose_models);
  connect(&compared, &Compared::changed, this, &ComparedPicker::show_choice);
  show_choice();
}

void ComparedPicker::choose_models() {
  if (compared_.comparison().model_count() == 0) return;
  auto* popup = new QWidget(this, Qt::Popup);
  popup->setAttribute(Qt::WA_DeleteOnClose);
  auto* list = new ModelList(compared_, popup);
  popup->resize(list->size());
  popup->move(models_->mapToGlobal(models_->rect().bottomLeft()));
  popup->show();
  list->setFocus();
}

void ComparedPicker::show_choice() {
  splits_->clear();
  for (const Split& split : compared_.catalogue().splits) {
    if (split != compared_.split() && !compared_.catalogue().has_answers(split)) continue;
    splits_->addItem(qs(split.name));
    splits_->setItemData(splits_->count() - 1, plain_tip(qs(join(split.dataset_names(), "and"))), Qt::ToolTipRole);
  }
  splits_->setCurrentText(qs(compared_.split().name));
  models_->setText(qs(strf("{} of {} models", compared_.shown().size(), compared_.comparison().model_count())));
  warnings_->say(qs_list(compared_.warnings()).join(' '), Notice::Tone::warning);

  qDeleteAll(findChildren<QAbstractButton*>("chip"));
  for (const std::size_t model : compared_.shown()) {
    auto* chip = new ModelChip(compared_.mark(model), qs(compared_.comparison().model(model).name),
                               chip_scores(compared_, model));
    chip->setObjectName("chip");
    connect(chip, &ModelChip::clicked, this, [this, chip, model] {
      open_model_menu(this, chip->mapToGlobal(chip->rect().bottomLeft()), compared_, model);
    });
    chips_->addWidget(chip);
  }
}

}  // namespace outspan
