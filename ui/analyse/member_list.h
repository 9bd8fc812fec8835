#pragma once

#include <set>

#include "core/analysis/comparison.h"
#include "ui/common/widgets.h"

class QListWidget;

namespace outspan {

class Compared;

// Every model of the split, to tick for an ensemble. Until the user ticks any, those shown are the members.
class MemberList : public Card {
  Q_OBJECT

 public:
  explicit MemberList(Compared& compared, QWidget* parent = nullptr);

  Models members() const;

 Q_SIGNALS:
  void changed();
  void keep_requested();

 private:
  void fill();

  Compared& compared_;
  QListWidget* list_;
  QPushButton* keep_;
  std::set<std::string> ticked_;  // ids
};

}  // namespace outspan
