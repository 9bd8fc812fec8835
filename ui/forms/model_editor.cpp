#include "ui/forms/model_editor.h"

#include <QHeaderView>
#include <QStandardItemModel>
#include <QTreeView>

#include "core/model/suggested.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/forms/editors.h"

namespace outspan {
namespace {

// Makes the box's list a table. Its first column is still what gets chosen.
void show_facts(QComboBox& box, const std::vector<SuggestedModel>& models) {
  const QSignalBlocker nothing_is_chosen(box);
  auto& table = *qobject_cast<QStandardItemModel*>(box.model());
  table.setHorizontalHeaderLabels({"Model", "Parameters", "Languages", "Licence", "Answers", "Downloaded"});
  for (const SuggestedModel& model : models) {
    const int row = box.findText(qs(model.name));
    const QStringList facts{QString::number(model.millions) + " million", qs(model.languages), qs(model.licence),
                            model.answers ? "as it is" : "after training", model.downloaded ? "yes" : "no"};
    for (int fact = 0; fact < facts.size(); ++fact) table.setItem(row, fact + 1, new QStandardItem(facts[fact]));
  }
  auto* view = new QTreeView;
  box.setView(view);
  view->setRootIsDecorated(false);
  view->setAllColumnsShowFocus(true);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->header()->setSectionsMovable(false);
  view->header()->setStretchLastSection(false);
  for (int column = 0; column < table.columnCount(); ++column) {
    view->resizeColumnToContents(column);
    view->setColumnWidth(column, view->columnWidth(column) + 12);
  }
  view->setMinimumWidth(view->header()->length() + 2 * view->frameWidth());
  view->header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

}  // namespace

QWidget* model_editor(Draft& draft, const Place& place, const Names& earlier, const QString& fallback) {
  const std::vector<SuggestedModel> suggested = suggested_models();
  Names choices = earlier;
  for (const SuggestedModel& model : suggested) choices.push_back(model.name);
  QComboBox* box = choice_editor(draft, place, choices, fallback, Typing::text);
  show_facts(*box, suggested);
  return in_a_row({box, button("Folder…", [box] {
                     ask_folder(box, "Choose a model's folder",
                                [box](const Path& folder) { box->setCurrentText(qs(folder.string())); });
                   })});
}

}  // namespace outspan
