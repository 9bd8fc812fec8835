#include "ui/analyse/sheet_card.h"

#include <QGridLayout>
#include <QToolButton>

#include "ui/analyse/sheet_view.h"
#include "ui/common/dialogs.h"

namespace outspan {

SheetCard::SheetCard(QWidget* parent)
    : Card(parent), title_(heading_label()), note_(muted_label()), view_(new SheetView) {
  auto* save = new QToolButton;
  save->setText("Export…");
  save->setToolTip("Save these numbers as CSV, Markdown or LaTeX");
  save->setAutoRaise(true);
  connect(save, &QToolButton::clicked, this, [this] {
    ask_file_to_save(this, "Export table", "analysis", {"CSV (*.csv)", "Markdown (*.md)", "LaTeX (*.tex)"},
                     [table = sheet_table(view_->sheet())](const Path& file) { write_table(file, table); });
  });
  for (QLabel* label : {title_, note_}) {
    label->setWordWrap(true);
    label->setIndent(7);
  }
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(6, 8, 6, 6);
  grid->setVerticalSpacing(2);
  grid->addWidget(title_, 0, 0);
  grid->addWidget(note_, 1, 0);
  grid->addWidget(save, 0, 1, 2, 1, Qt::AlignTop);
  grid->addWidget(view_, 2, 0, 1, 2);
  grid->setRowStretch(2, 1);
  hide();
}

void SheetCard::show_sheet(Sheet sheet) {
  title_->setText(sheet.title);
  note_->setText(sheet.note);
  setVisible(!sheet.title.isEmpty());
  view_->set_sheet(std::move(sheet));
}

}  // namespace outspan
