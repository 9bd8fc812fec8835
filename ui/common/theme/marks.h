#pragma once

#include <QColor>
#include <QIcon>
#include <QString>
#include <functional>
#include <map>
#include <string>

#include "core/base/names.h"

class QPainter;

namespace outspan {

// A model's colour and letter. Keep the mark and ask for the colour when painting, because themes change.
struct ModelMark {
  int index = 0;

  QColor color() const;
  QString letter() const;  // A to Z, then AA
  // The letter on a rounded square of the colour.
  void paint(QPainter& painter, const QRectF& area) const;
  // The same badge; it follows the theme by itself.
  QIcon icon() const;
  bool operator==(const ModelMark&) const = default;
};

// Gives each model's name one mark for good, in the order first asked. A window has one of these.
class ModelMarks {
 public:
  // `keep` is told the new order whenever it changes, so that it can be stored and passed as `order` next time.
  explicit ModelMarks(Names order = {}, std::function<void(const Names&)> keep = {});

  // Adds those of `order` that are new. A name in `stand_ins` has the mark of the name that it leads to.
  void adopt(const Names& order, std::map<std::string, std::string> stand_ins);
  ModelMark of(const std::string& model);
  void rename(const std::string& from, const std::string& to);

 private:
  Names order_;
  std::map<std::string, std::string> stand_ins_;
  std::function<void(const Names&)> keep_;
};

}  // namespace outspan
