#include "ui/analyse/sheet_card.h"

#include <QGridLayout>
#include <QToolButton>

#include "ui/analyse/printable_sheet.h"
#include "ui/analyse/sheet_view.h"
#include "ui/charts/print/plot_dialog.h"

namespace outspan {

SheetCard::SheetCard(QWidget* parent)
    : Card(parent), title_(heading_label()), note_(muted_label()), export_(new QToolButton), view_(new SheetView) {
  export_->setObjectName("export");
  export_->setText("Export…");
  export_->setToolTip("Save this plot for a paper, or its numbers as a table");
  export_->setAutoRaise(true);
  connect(export_, &QToolButton::clicked, this,
          [this] { (new PlotDialog(printable_sheet(view_->sheet()), this))->open(); });
  for (QLabel* label : {title_, note_}) {
    label->setWordWrap(true);
    label->setIndent(7);
  }
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(6, 8, 6, 6);
  grid->setVerticalSpacing(2);
  grid->addWidget(title_, 0, 0);
  grid->addWidget(note_, 1, 0);
  grid->addWidget(export_, 0, 1, 2, 1, Qt::AlignTop);
  grid->addWidget(view_, 2, 0, 1, 2);
  grid->setRowStretch(2, 1);
  hide();
}

void SheetCard::show_sheet(Sheet sheet) {
  title_->setText(sheet.title);
  note_->setText(sheet.note);
  export_->setDisabled(sheet.rows.empty());
  setVisible(!sheet.title.isEmpty());
  view_->set_sheet(std::move(sheet));
}

}  // namespace outspan
