#include "ui/comparison/model_menu.h"

#include <QMenu>
#include <algorithm>

#include "core/store/answers/imports.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/filter_menus.h"

namespace outspan {
namespace {

// Marks go by name, so a model on other questions, or of a run that is archived or under way, may have the same one.
bool shares_mark(const Compared& compared, const StoredModel& model, const std::string& name) {
  const auto stored = [&](const StoredModel& other) { return other.name == name && other.id != model.id; };
  const auto planned = [&](const Run& run) {
    return std::ranges::count(run.plan->results, name, &PlannedResult::model) > 0;
  };
  return std::ranges::any_of(compared.catalogue().models, stored) ||
         std::ranges::any_of(compared.session().snapshot()->runs, planned);
}

void rename_model(const Compared& compared, const StoredModel& model, const std::string& name) {
  // The earlier of two models would get the name, and with it the other's place in filters and saved slices.
  for (const StoredModel& other : compared.catalogue().models) {
    if (other.name == name && other.id != model.id && other.answered(compared.split())) {
      throw InputError(strf("Another model on these questions is called '{}'; choose a different name.", name));
    }
  }
  const bool takes_mark = !shares_mark(compared, model, model.name) && !shares_mark(compared, model, name);
  Session& session = compared.session();
  session.change([workspace = session.workspace(), id = model.id, name] { rename_import(workspace, id, name); },
                 [&session, takes_mark, before = model.name, name] {
                   if (takes_mark) session.marks().rename(before, name);
                 });
}

void add_import_actions(QMenu& menu, QWidget* parent, const Compared& compared, const StoredModel& model) {
  menu.addAction("Rename…", parent, [parent, &compared, model] {
    ask_text(parent, "Rename imported model", "Name:", qs(model.name),
             [&compared, model](const QString& name) { rename_model(compared, model, name.toStdString()); });
  });
  menu.addAction("Remove from workspace…", parent, [parent, &session = compared.session(), model] {
    confirm(parent, qs(strf("Remove {}? Its original file, and your stars and notes, stay.", model.name)), "Remove",
            [&session, id = model.id] {
              session.change([workspace = session.workspace(), id] { remove_import(workspace, id); });
            });
  });
}

}  // namespace

void open_model_menu(QWidget* parent, QPoint place, Compared& compared, std::size_t model) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  // Its items hold indexes of models, which a new comparison would not share.
  QObject::connect(&compared, &Compared::models_changed, menu, &QMenu::close);
  add_model_filters(*menu, compared, model);
  menu->addSeparator();
  QAction* hide = menu->addAction("Hide", &compared, [&compared, model] {
    Models shown = compared.shown();
    std::erase(shown, model);
    compared.show_models(shown);
  });
  hide->setEnabled(compared.shown().size() > 1);
  const StoredModel* stored = compared.stored(model);
  if (stored && stored->source == StoredModel::Source::import) {
    add_import_actions(*menu, parent, compared, *stored);
  }
  menu->popup(place);
}

}  // namespace outspan
