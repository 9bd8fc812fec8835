#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QIconEngine>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

class PaintedIcon : public QIconEngine {
 public:
  explicit PaintedIcon(std::function<void(QPainter&, const QRectF&)> paint) : paint_(std::move(paint)) {}

  QIconEngine* clone() const override { return new PaintedIcon(paint_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State /*state*/) override {
    const int side = std::min(area.width(), area.height());
    QRectF square(0, 0, side, side);
    square.moveCenter(QRectF(area).center());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (mode == QIcon::Disabled) painter->setOpacity(0.4);
    paint_(*painter, square);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

 private:
  std::function<void(QPainter&, const QRectF&)> paint_;
};

void paint_panel(QWidget& widget, const QColor& fill, const QColor& border) {
  QPainter painter(&widget);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(border);
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

}  // namespace

QLabel* plain_label(const QString& text, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* muted_label(const QString& text, QWidget* parent) {
  QLabel* label = plain_label(text, parent);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* heading_label(const QString& text, QWidget* parent) {
  QLabel* label = plain_label(text, parent);
  label->setFont(scaled_font(label->font(), 1.15, /*bold=*/true));
  return label;
}

QFont scaled_font(QFont font, double factor, bool bold) {
  font.setPointSizeF(QFontInfo(font).pointSizeF() * factor);
  font.setBold(bold);
  return font;
}

QIcon painted_icon(std::function<void(QPainter&, const QRectF&)> paint) {
  return QIcon(new PaintedIcon(std::move(paint)));
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  paint_panel(*this, colors().surface, colors().border);
}

Notice::Notice(QWidget* parent) : QLabel(parent) {
  setTextFormat(Qt::PlainText);
  setTextInteractionFlags(Qt::TextSelectableByMouse);
  setWordWrap(true);
  setContentsMargins(10, 6, 10, 6);
  hide();
}

void Notice::say(const QString& text, Tone tone) {
  tone_ = tone;
  setText(text);
  setVisible(!text.isEmpty());
  update();
}

void Notice::paintEvent(QPaintEvent* event) {
  const Colors& theme = colors();
  const QColor tint = tone_ == Tone::error ? theme.wrong : tone_ == Tone::warning ? theme.gold : theme.accent;
  paint_panel(*this, blend(tint, theme.surface, 0.12), blend(tint, theme.surface, 0.5));
  QLabel::paintEvent(event);
}

EmptyState::EmptyState(const QString& title, const QString& advice, QWidget* parent)
    : QWidget(parent), title_(heading_label(title)), advice_(muted_label(advice)), buttons_(new QHBoxLayout) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(24, 24, 24, 24);
  layout->setSpacing(10);
  layout->addStretch(2);
  for (QLabel* label : {title_, advice_}) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    layout->addWidget(label);
  }
  buttons_->setAlignment(Qt::AlignHCenter);
  layout->addLayout(buttons_);
  layout->addStretch(3);
}

void EmptyState::set_text(const QString& title, const QString& advice) {
  title_->setText(title);
  advice_->setText(advice);
}

QPushButton* EmptyState::add_button(const QString& caption, const std::function<void()>& action) {
  auto* button = new QPushButton(caption);
  connect(button, &QPushButton::clicked, this, action);
  buttons_->addWidget(button);
  return button;
}

void show_error(QWidget* parent, const QString& message) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Outspan", message, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

bool attempt(QWidget* parent, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    show_error(parent, qs(error.what()));
    return false;
  }
}

}  // namespace outspan
