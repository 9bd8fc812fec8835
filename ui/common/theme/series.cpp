#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ui/common/theme/paper.h"
#include "ui/common/theme/theme.h"

// The colours of models and lines.

namespace outspan {
namespace {

constexpr std::size_t most_colors = 512;

// One series' colour in each theme.
struct Shades {
  QColor on_light;
  QColor on_dark;
};

// Okabe and Ito's set. Its yellow is darkened to show on white, and its blues are lightened to show on black.
constexpr std::array<QRgb, series_colors> first_on_light{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                         0xe69f00, 0x56b4e9, 0x6b5d00, 0x30343b};
constexpr std::array<QRgb, series_colors> first_on_dark{0x4593f0, 0xf0732a, 0x1fbf92, 0xe08cbb,
                                                        0xe6a82a, 0x9fdcf8, 0xf5ee7e, 0xd0d3d8};

// The eye is most sensitive to green.
double difference(const QColor& first, const QColor& second) {
  return std::hypot(1.6 * (first.red() - second.red()), 2.0 * (first.green() - second.green()),
                    1.4 * (first.blue() - second.blue()));
}

// Bright greens are far lighter than their grey value says.
bool shows_on_white(const QColor& color) {
  return qGray(color.rgb()) < 150 && color.green() < 180;
}

// Hues all round the wheel, in the shades that show on both themes' surfaces.
std::vector<Shades> candidates() {
  std::vector<Shades> all;
  for (int hue = 0; hue < 360; hue += 5) {
    for (const int saturation : {60, 150, 230}) {
      for (const int lightness : {65, 90, 115, 140}) {
        const Shades shades{QColor::fromHsl(hue, saturation, lightness).toRgb(),
                            QColor::fromHsl(hue, saturation, lightness + 55).toRgb()};
        if (shows_on_white(shades.on_light) && qGray(shades.on_dark.rgb()) > 105) all.push_back(shades);
      }
    }
  }
  return all;
}

// After the first set, each colour is the candidate that lies farthest from all before it.
std::vector<Shades> further_colors() {
  const std::vector<Shades> pool = candidates();
  std::vector<double> nearest(pool.size(), INFINITY);
  const auto avoid = [&](const Shades& taken) {
    for (std::size_t i = 0; i < pool.size(); ++i) {
      nearest[i] = std::min(
          {nearest[i], difference(pool[i].on_light, taken.on_light), difference(pool[i].on_dark, taken.on_dark)});
    }
  };
  for (int index = 0; index < series_colors; ++index) avoid({first_on_light.at(index), first_on_dark.at(index)});
  std::vector<Shades> chosen;
  while (chosen.size() < std::min(most_colors, pool.size())) {
    const auto farthest = std::ranges::max_element(nearest) - nearest.begin();
    avoid(chosen.emplace_back(pool[farthest]));
  }
  return chosen;
}

}  // namespace

QColor series_color(int index) {
  constexpr std::array<QRgb, 4> greys{0x101010, 0x808080, 0x484848, 0x9c9c9c};
  const PaperColors* paper = PaperColors::current();
  return paper && paper->grey() ? greys.at(index % greys.size()) : series_color(index, colors().dark);
}

QColor series_color(int index, bool dark) {
  if (index < series_colors) return (dark ? first_on_dark : first_on_light).at(index);
  static const std::vector<Shades> further = further_colors();
  const Shades& shades = further[(index - series_colors) % further.size()];
  return dark ? shades.on_dark : shades.on_light;
}

}  // namespace outspan
