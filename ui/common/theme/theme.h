#pragma once

#include <QColor>

#include "core/base/names.h"

namespace outspan {

enum class Theme { system, light, dark };
inline Names names_of(Theme) {
  return {"system", "light", "dark"};
}

// Restyles the application. Widgets that paint from colors() are repainted; one that stores a colour or an icon
// renews it on QEvent::PaletteChange.
void apply_theme(Theme theme);

struct Colors {
  bool dark = false;
  QColor window;   // behind everything
  QColor surface;  // lists, cards, charts
  QColor border;
  QColor text;
  QColor muted;  // secondary text
  QColor accent;
  QColor right;  // these three are legible as text; pair each with a shape or a word
  QColor partial;
  QColor wrong;
  QColor gold;  // the gold answer, and stars
};

// Of the theme in force.
const Colors& colors();
const Colors& colors(bool dark);

constexpr int series_colors = 8;

// A different colour for each index, for the theme in force. Colour-blind readers can tell the first eight apart.
QColor series_color(int index);
QColor series_color(int index, bool dark);

// `share` of `color` over `ground`, opaque.
QColor blend(const QColor& color, const QColor& ground, double share);

// Black or white, whichever reads better on `ground`.
QColor ink_on(const QColor& ground);

}  // namespace outspan
