#include "ui/common/theme/style.h"

#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include "ui/common/theme/theme.h"

namespace outspan {
namespace {

class FlatStyle : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
  }

  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
    switch (metric) {
      case PM_ListViewIconSize:
        return 16;
      case PM_ScrollBarExtent:
        return 12;
      default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
  }

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element == PE_FrameTabBarBase) {
      painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), colors().border);
      return;
    }
    if (element != PE_FrameLineEdit) QProxyStyle::drawPrimitive(element, option, painter, widget);
    // Fusion outlines these in a darker shade of the window, which a dark theme hides.
    if (element == PE_FrameLineEdit || element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton ||
        element == PE_PanelMenu) {
      const bool typing = element == PE_FrameLineEdit && option->state.testFlag(State_HasFocus);
      const double radius = element == PE_IndicatorRadioButton ? option->rect.height() / 2.0 : 2;
      painter->save();
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(typing ? colors().accent : blend(colors().muted, colors().border, 0.3));
      painter->setBrush(Qt::NoBrush);
      painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
      painter->restore();
    }
  }

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    if (element != CE_TabBarTabShape) {
      QProxyStyle::drawControl(element, option, painter, widget);
    } else if (option->state & (State_Selected | State_MouseOver)) {
      painter->fillRect(option->rect.adjusted(6, option->rect.height() - 3, -6, 0),
                        option->state & State_Selected ? colors().accent : colors().border);
    }
  }

  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override {
    if (control != CC_ScrollBar) {
      QProxyStyle::drawComplexControl(control, option, painter, widget);
      return;
    }
    const QColor ground = option->palette.color(QPalette::Window);
    painter->save();
    painter->fillRect(option->rect, ground);
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(
        blend(option->palette.color(QPalette::Text), ground, option->state & State_MouseOver ? 0.5 : 0.3));
    painter->drawRoundedRect(subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(3, 3, -3, -3), 3, 3);
    painter->restore();
  }
};

}  // namespace

QStyle* make_style() {
  return new FlatStyle;
}

}  // namespace outspan
