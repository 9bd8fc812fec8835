#pragma once

#include <QTableView>

#include "ui/analyse/sheet.h"

namespace outspan {

class SheetModel;

// Draws a sheet. A click, or Enter, on a cell that stands for some questions asks for them.
class SheetView : public QTableView {
  Q_OBJECT

 public:
  explicit SheetView(QWidget* parent = nullptr);

  void set_sheet(Sheet sheet);
  const Sheet& sheet() const;

  // Tall enough for every row.
  QSize sizeHint() const override;

 Q_SIGNALS:
  void chosen(const std::string& filter, const std::string& split);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void choose(const QModelIndex& index);
  int least_row_height() const;
  void share_room();

  SheetModel* model_;
};

}  // namespace outspan
