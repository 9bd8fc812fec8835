#pragma once

#include "ui/analyse/sheet.h"
#include "ui/common/widgets.h"

class QToolButton;

namespace outspan {

class SheetView;

// A sheet under its title and note, with a button that exports it.
class SheetCard : public Card {
 public:
  explicit SheetCard(QWidget* parent = nullptr);

  // Hides the card if the sheet has no title.
  void show_sheet(Sheet sheet);
  SheetView& view() const { return *view_; }

 private:
  QLabel* title_;
  QLabel* note_;
  QToolButton* export_;
  SheetView* view_;
};

}  // namespace outspan
