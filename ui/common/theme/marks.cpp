#include "ui/common/theme/marks.h"

#include <QPainter>
#include <algorithm>
#include <set>

#include "core/base/letters.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"

namespace outspan {

QColor ModelMark::color() const {
  return series_color(index);
}

QString ModelMark::letter() const {
  return QString::fromStdString(letters_for(index));
}

void ModelMark::paint(QPainter& painter, const QRectF& area) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(color());
  painter.drawRoundedRect(area, area.height() / 4, area.height() / 4);
  QFont font = painter.font();
  font.setBold(true);
  font.setItalic(false);
  font.setPixelSize(std::max(1, qRound(area.height() * (letter().size() > 1 ? 0.5 : 0.7))));
  painter.setFont(font);
  painter.setPen(ink_on(color()));
  painter.drawText(area, Qt::AlignCenter, letter());
  painter.restore();
}

QIcon ModelMark::icon() const {
  return painted_icon([mark = *this](QPainter& painter, const QRectF& area) { mark.paint(painter, area); });
}

ModelMarks::ModelMarks(Names order, std::function<void(const Names&)> keep)
    : order_(std::move(order)), keep_(std::move(keep)) {}

void ModelMarks::adopt(const Names& order, std::map<std::string, std::string> stand_ins) {
  stand_ins_ = std::move(stand_ins);
  const std::set<std::string> known(order_.begin(), order_.end());
  const std::size_t before = order_.size();
  for (const std::string& name : order) {
    if (!known.contains(name)) order_.push_back(name);
  }
  if (order_.size() > before && keep_) keep_(order_);
}

ModelMark ModelMarks::of(const std::string& model) {
  if (const auto other = stand_ins_.find(model); other != stand_ins_.end()) return of(other->second);
  const auto index = std::ranges::find(order_, model) - order_.begin();
  if (index == std::ssize(order_)) {
    order_.push_back(model);
    if (keep_) keep_(order_);
  }
  return {static_cast<int>(index)};
}

void ModelMarks::rename(const std::string& from, const std::string& to) {
  if (from == to) return;
  // A deleted model of the new name leaves a gap, so that no other mark moves.
  std::ranges::replace(order_, to, std::string());
  std::ranges::replace(order_, from, to);
  while (!order_.empty() && order_.back().empty()) order_.pop_back();
  if (keep_) keep_(order_);
}

}  // namespace outspan
