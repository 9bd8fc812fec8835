#include "ui/forms/form.h"

#include <QGridLayout>
#include <QPainter>
#include <QToolButton>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/forms/editors.h"

namespace outspan {

namespace {

// In the dark theme fields have no outline to speak of, so the card has to be lighter than they are.
class FieldCard : public Card {
 protected:
  void paintEvent(QPaintEvent* event) override {
    Card::paintEvent(event);
    if (!colors().dark) return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(blend(colors().text, colors().window, 0.05));
    painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 5, 5);
  }
};

}  // namespace

Form::Form(Draft& draft) : draft(draft), cards_(new QVBoxLayout(this)) {
  cards_->setContentsMargins(0, 0, 4, 0);
  cards_->setSpacing(8);
  cards_->addStretch();
}

void Form::add_card(const QString& title, const std::optional<Place>& place, const std::vector<QWidget*>& buttons) {
  auto* card = new FieldCard;
  cards_->insertWidget(cards_->count() - 1, card);
  card_ = new QVBoxLayout(card);
  card_->setContentsMargins(14, 10, 14, 12);
  QLabel* heading = heading_label(title);
  heading->setWordWrap(true);
  std::vector<QWidget*> head{heading};
  head.insert(head.end(), buttons.begin(), buttons.end());
  card_->addWidget(in_a_row(head));
  if (place) card_->addWidget(notice_for(*place));
  add_rows();
}

void Form::add_rows() {
  auto* holder = new QWidget;
  card_->addWidget(holder);
  rows_ = new QGridLayout(holder);
  rows_->setContentsMargins({});
  rows_->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance("    relation_extraction") + 4);
  rows_->setColumnStretch(1, 1);
}

void Form::add_row(const QString& label, QWidget* editor, const std::optional<Place>& place, const QString& help) {
  QLabel* name = plain_label(fontMetrics().elidedText(label, Qt::ElideMiddle, rows_->columnMinimumWidth(0)));
  name->setMinimumHeight(fontMetrics().height() + 8);
  name->setToolTip(plain_tip(help));
  editor->setToolTip(plain_tip(help));
  (editor->focusProxy() ? editor->focusProxy() : editor)->setAccessibleName(label);
  const int row = rows_->rowCount();
  rows_->addWidget(name, row, 0, Qt::AlignTop);
  rows_->addWidget(editor, row, 1);
  if (place) rows_->addWidget(notice_for(*place), row + 1, 1);
}

void Form::add_setting(const Place& parent, const Setting& setting, bool sweeps) {
  const Place place = parent / setting.key;
  add_row(setting.label(), setting_editor(draft, place, setting, sweeps), place, setting.help);
}

void Form::add_wide(QWidget* widget) {
  rows_->addWidget(widget, rows_->rowCount(), 0, 1, 2);
}

void Form::add_text(const QString& text) {
  QLabel* label = muted_label(text);
  label->setWordWrap(true);
  add_wide(label);
}

void Form::add_buttons(const std::vector<QWidget*>& buttons) {
  auto* row = new QHBoxLayout;
  for (QWidget* widget : buttons) row->addWidget(widget);
  row->addStretch();
  rows_->addLayout(row, rows_->rowCount(), 0, 1, 2);
}

void Form::fold(const QString& caption) {
  auto* toggle = new QToolButton;
  toggle->setText(caption);
  toggle->setArrowType(Qt::RightArrow);
  toggle->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toggle->setAutoRaise(true);
  card_->addWidget(toggle);
  add_rows();
  QWidget* folded = rows_->parentWidget();
  folded->hide();
  connect(toggle, &QToolButton::clicked, folded, [toggle, folded] {
    folded->setVisible(folded->isHidden());
    toggle->setArrowType(folded->isHidden() ? Qt::RightArrow : Qt::DownArrow);
  });
}

Notice* Form::notice_for(const Place& place) {
  auto* notice = new Notice;
  notice->setObjectName(qs("problem:" + place.to_string()));
  return notices_[place.to_string()] = notice;
}

QWidget* Form::show_problem(const std::string& place, const QString& problem) {
  Notice* nearest = nullptr;
  for (const auto& [own, notice] : notices_) {  // a place sorts after those above it
    if (!problem.isEmpty() && (place == own || place.starts_with(own + "/"))) nearest = notice;
  }
  for (const auto& [own, notice] : notices_) notice->say(notice == nearest ? problem : "");
  if (nearest) nearest->parentWidget()->show();
  return nearest;
}

}  // namespace outspan
