#include "ui/common/theme/theme.h"

#include <QApplication>
#include <QStyle>
#include <QStyleHints>
#include <QToolTip>
#include <array>
#include <cmath>

#include "ui/common/theme/paper.h"
#include "ui/common/theme/style.h"

namespace outspan {
namespace {

const Colors light_colors{.dark = false,
                          .window = 0xf3f4f6,
                          .surface = 0xffffff,
                          .border = 0xd5d9e0,
                          .text = 0x1b2029,
                          .muted = 0x5f6877,
                          .accent = 0x2563c9,
                          .right = 0x0b7a55,
                          .partial = 0x9a6400,
                          .wrong = 0xc0362c,
                          .gold = 0xb98900};

const Colors dark_colors{.dark = true,
                         .window = 0x22262d,
                         .surface = 0x181b20,
                         .border = 0x3b424d,
                         .text = 0xe4e7ec,
                         .muted = 0x9aa3b1,
                         .accent = 0x6ea8fe,
                         .right = 0x4cc79a,
                         .partial = 0xe3b04b,
                         .wrong = 0xf58379,
                         .gold = 0xf2c94c};

const Colors grey_colors{.dark = false,
                         .window = 0xf4f4f4,
                         .surface = 0xffffff,
                         .border = 0xd0d0d0,
                         .text = Qt::black,
                         .muted = 0x606060,
                         .accent = 0x404040,
                         .right = Qt::black,
                         .partial = 0x404040,
                         .wrong = Qt::black,
                         .gold = 0x404040};

QPalette palette_of(const Colors& theme) {
  const QColor button = theme.dark ? blend(theme.text, theme.window, 0.06) : theme.surface;
  QPalette palette(button, theme.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, blend(theme.text, theme.window, 0.4));
  }
  palette.setColor(QPalette::Base, theme.surface);
  palette.setColor(QPalette::Disabled, QPalette::Base, theme.window);
  palette.setColor(QPalette::AlternateBase, blend(theme.text, theme.surface, 0.03));
  palette.setColor(QPalette::ToolTipBase, theme.surface);
  palette.setColor(QPalette::PlaceholderText, theme.muted);
  palette.setColor(QPalette::Mid, theme.border);
  // A pale selection keeps the colours of marks and scores legible in the selected row.
  palette.setColor(QPalette::Highlight, blend(theme.accent, theme.surface, theme.dark ? 0.32 : 0.24));
  palette.setColor(QPalette::Accent, theme.accent);
  palette.setColor(QPalette::Link, theme.accent);
  palette.setColor(QPalette::LinkVisited, theme.accent);
  return palette;
}

void use_colors(const Colors& theme) {
  QApplication::setPalette(palette_of(theme));
  QToolTip::setPalette(palette_of(theme));
}

void follow_system() {
  use_colors(QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark ? dark_colors : light_colors);
}

}  // namespace

void apply_theme(Theme theme) {
  if (!QApplication::style()->inherits("QProxyStyle")) QApplication::setStyle(make_style());
  QStyleHints* hints = QGuiApplication::styleHints();
  QObject::disconnect(hints, &QStyleHints::colorSchemeChanged, qApp, nullptr);
  if (theme == Theme::system) {
    QObject::connect(hints, &QStyleHints::colorSchemeChanged, qApp, follow_system);
    follow_system();
  } else {
    use_colors(theme == Theme::dark ? dark_colors : light_colors);
  }
}

const Colors& colors() {
  if (const PaperColors* paper = PaperColors::current()) return paper->grey() ? grey_colors : light_colors;
  return colors(QGuiApplication::palette().color(QPalette::Window).lightness() < 128);
}

const Colors& colors(bool dark) {
  return dark ? dark_colors : light_colors;
}

QColor blend(const QColor& color, const QColor& ground, double share) {
  const auto mix = [share](float over, float under) { return static_cast<float>(under + (over - under) * share); };
  return QColor::fromRgbF(mix(color.redF(), ground.redF()), mix(color.greenF(), ground.greenF()),
                          mix(color.blueF(), ground.blueF()));
}

QColor ink_on(const QColor& ground) {
  const auto linear = [](double channel) { return std::pow(channel, 2.2); };
  const double luminance =
      0.2126 * linear(ground.redF()) + 0.7152 * linear(ground.greenF()) + 0.0722 * linear(ground.blueF());
  return luminance > 0.27 ? QColor(0x121212) : QColor(Qt::white);
}

}  // namespace outspan
