#pragma once

#include <QFrame>
#include <QIcon>
#include <QLabel>
#include <functional>

class QPushButton;

namespace outspan {

// These labels show their text as it is, never as HTML, and follow the theme.
QLabel* plain_label(const QString& text = {}, QWidget* parent = nullptr);
QLabel* muted_label(const QString& text = {}, QWidget* parent = nullptr);
QLabel* heading_label(const QString& text = {}, QWidget* parent = nullptr);

// `font`, larger or smaller by a factor.
QFont scaled_font(QFont font, double factor, bool bold = false);

// An icon drawn afresh whenever it is shown, so it is sharp at any size and follows the theme.
QIcon painted_icon(std::function<void(QPainter&, const QRectF&)> paint);

// A rounded surface with a thin border, to group widgets on.
class Card : public QFrame {
 public:
  using QFrame::QFrame;

 protected:
  void paintEvent(QPaintEvent* event) override;
};

// A tinted, wrapping line for an error or a warning. It is hidden while it has no text.
class Notice : public QLabel {
 public:
  enum class Tone { info, warning, error };

  explicit Notice(QWidget* parent = nullptr);
  void say(const QString& text, Tone tone = Tone::error);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Tone tone_ = Tone::error;
};

// Stands in for a view that has nothing to show, and says what to do next.
class EmptyState : public QWidget {
 public:
  EmptyState(const QString& title, const QString& advice, QWidget* parent = nullptr);
  void set_text(const QString& title, const QString& advice);
  QPushButton* add_button(const QString& caption, const std::function<void()>& action);

 private:
  QLabel* title_;
  QLabel* advice_;
  QLayout* buttons_;
};

// A message box with plain text. It returns at once.
void show_error(QWidget* parent, const QString& message);

// Runs `action`; if it throws, shows the message and returns false.
bool attempt(QWidget* parent, const std::function<void()>& action);

}  // namespace outspan
