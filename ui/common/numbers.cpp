#include "ui/common/numbers.h"

#include <QLocale>
#include <QStringList>
#include <cmath>

namespace outspan {

QString grouped(std::size_t count) {
  return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

QString grouped(double value, int decimals) {
  return QLocale(QLocale::English).toString(value, 'f', decimals);
}

QString number_text(double value, int digits) {
  if (value == 0 || std::abs(value) >= 0.00999) return QString::number(value, 'g', digits);
  const QStringList parts = QString::number(value, 'e', digits - 1).split('e');
  return QString::number(parts[0].toDouble(), 'g', digits) + "e" + QString::number(parts[1].toInt());
}

}  // namespace outspan
