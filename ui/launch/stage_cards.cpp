#include <QCheckBox>
#include <QMenu>
#include <QPushButton>
#include <algorithm>

#include "core/experiment/file/experiment.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/forms/editors.h"
#include "ui/launch/edits.h"
#include "ui/launch/pages.h"

namespace outspan {
namespace {

// For a choice that decides which rows the form has.
void rebuild_on_choice(Draft& draft, QComboBox* box, const Place& place) {
  QObject::connect(box, &QComboBox::activated, &draft, [&draft, place] { draft.reshape(place, draft.at(place)); });
}

bool bears_on_training(const Setting& setting, const Names& methods) {
  for (const std::string& name : names_of(Method{})) {
    const Names& own_settings = facts_of(named<Method>(name)).settings;
    if (std::ranges::count(methods, name) > 0 && std::ranges::count(own_settings, setting.key) > 0) return true;
  }
  return QStringList{"lr", "epochs", "batch_size", "seed"}.contains(qs(setting.key));
}

// One row, or in a per-dataset stage a row for each dataset if the user asks.
void add_stage_setting(Form& form, const Place& stage, const Setting& setting) {
  Draft& draft = form.draft;
  const Place place = stage / setting.key;
  const bool divided = draft.at(place).is_object();
  if (!divided && (draft.at(stage / "per_dataset") != true || setting.key == "seed")) {
    return form.add_setting(stage, setting, /*sweeps=*/true);
  }
  auto* divide = new QCheckBox("By dataset");
  divide->setObjectName(qs("by_dataset:" + place.to_string()));
  divide->setChecked(divided);
  QObject::connect(divide, &QCheckBox::toggled, &draft, [&draft, place, fallback = setting.fallback](bool on) {
    const Json shared = draft.at(place).is_null() ? fallback : draft.at(place);
    draft.reshape(place, on ? Json{{"*", shared}} : draft.at(place / "*"));
  });
  Setting shared = setting;
  if (divided) shared.fallback = nullptr;
  form.add_row(setting.label(), in_a_row({setting_editor(draft, divided ? place / "*" : place, shared, true), divide}),
               place, setting.help);
  if (!divided) return;
  Names datasets = datasets_in(draft, stage);
  for (const std::string& name : draft.keys_at(place)) {
    if (name != "*") add_once(datasets, name);
  }
  shared.fallback = "as above";
  for (const std::string& name : datasets) {
    form.add_row("    " + qs(name), setting_editor(draft, place / name, shared, true), place / name,
                 setting.label() + " for " + qs(name));
  }
}

void add_data_rows(Form& form, const Place& stage) {
  Draft& draft = form.draft;
  const Names choices = data_choices(draft);
  const std::vector<Place> uses = draft.items_at(stage / "data");
  for (const Place& use : uses) {
    auto* augment = new QPushButton("Augment");
    augment->setObjectName("Augment");
    augment->setMenu(new QMenu(augment));
    for (const std::string& method : names_of(Augmentation{})) {
      augment->menu()->addAction(qs(method), &draft,
                                 [&draft, use, method] { draft.append(use / "augment", Json{{"method", method}}); });
    }
    QComboBox* box = choice_editor(draft, use / "use", choices, "");
    rebuild_on_choice(draft, box, use / "use");
    std::vector<QWidget*> row{box, augment};
    if (uses.size() > 1) row.push_back(button("Remove", [&draft, use] { draft.reshape(use, nullptr); }));
    form.add_row(use == uses.front() ? "Train on" : "and on", in_a_row(row), use,
                 "A group of data, or one dataset of it");
    if (uses.size() > 1) {
      form.add_setting(
          use,
          {.key = "replay",
           .help = "Mix in only this many questions of each dataset, so that the model remembers them; none selects",
           .unset = "train on all of it"});
    }
    if (draft.at(use / "augment").is_null() && draft.at(use / "originals").is_null() &&
        draft.at(use / "replace").is_null())
      continue;
    form.add_row("", flag_editor(draft, use / "originals", "Train on the originals too", true), use / "originals");
    form.add_row("", flag_editor(draft, use / "replace", "Copies replace their originals", false), use / "replace");
  }
}

void add_selection_rows(Form& form, const Place& stage) {
  form.add_setting(stage, {"select",
                           "What chooses the settings and the stopping point: a part carved from the training data, "
                           "cross-validation of all of it, validation groups, the reported data (which flatters the "
                           "result), or nothing. Automatic is carved in a sweep "
                           "or a per-dataset stage",
                           "automatic", names_of(Selection{})});
  if (auto* select = form.findChild<QComboBox*>(qs((stage / "select").to_string())))
    rebuild_on_choice(form.draft, select, stage / "select");
  const bool has_folds = std::ranges::any_of(Names{"folds", "margin", "average_folds"}, [&](const std::string& key) {
    return !form.draft.at(stage / key).is_null();
  });
  if (has_folds || form.draft.text_at(stage / "select") == name_of(Selection::cross_validation)) {
    form.add_setting(stage,
                     {"folds", "Parts that the data is cut into, by passage; each is held out in turn", Stage().folds});
    form.add_setting(stage, {"margin", "Standard errors by which tuning must beat the starting model, or that is kept",
                             Stage().margin});
    form.add_row("", flag_editor(form.draft, stage / "average_folds", "Average with the folds' weights", false),
                 stage / "average_folds",
                 "The mean varies less than the last fit alone, and costs no further training");
  }
  form.add_setting(stage, {"search", "Grid trains every trial to its end; halving drops the worse trials early", "grid",
                           names_of(Search{})});
}

void add_teacher_rows(Form& form, const Place& stage) {
  const auto taught = [](const std::string& name) {
    return std::ranges::count(names_of(Method{}), name) > 0 && facts_of(named<Method>(name)).has_teachers();
  };
  if (std::ranges::none_of(form.draft.texts_at(stage / "method"), taught) && form.draft.at(stage / "teacher").is_null())
    return;
  Names teachers;
  for (const Place& model : form.draft.items_at(Place("/models"))) {
    if (model == stage.parent_pointer().parent_pointer()) break;
    teachers.push_back(form.draft.text_at(model / "name"));
  }
  form.add_row("Teachers", choice_editor(form.draft, stage / "teacher", teachers, "", Typing::list), stage / "teacher",
               "Earlier models, Hub names or folders, with commas between. Their answers are averaged");
  form.add_setting(stage, {"teacher_quantize", "int8 teaches faster on a CPU", "none", names_of(Quantize{})});
}

void add_augmentation_card(Form& form, const Place& augmentation, const QString& title) {
  Draft& draft = form.draft;
  const Place list = augmentation.parent_pointer();
  form.add_card(title, augmentation, {button("Remove", [&draft, augmentation, list] {
                  draft.reshape(draft.at(list).size() == 1 ? list : augmentation, nullptr);
                })});
  const Setting& method = find_setting(augment_settings(), "method");
  QComboBox* box = choice_editor(draft, augmentation / "method", method.choices, typed(method.fallback));
  rebuild_on_choice(draft, box, augmentation / "method");
  form.add_row(method.label(), box, augmentation / "method", method.help);
  std::vector<const Setting*> folded;
  for (const Setting& setting : augment_settings()) {
    if (setting.key == "method") continue;
    if (!draft.at(augmentation / setting.key).is_null()) {
      form.add_setting(augmentation, setting);
    } else if (bears_on_augmentation(setting, box->currentText().toStdString())) {
      folded.push_back(&setting);
    }
  }
  form.fold("More settings");
  for (const Setting* setting : folded) form.add_setting(augmentation, *setting);
}

}  // namespace

void add_stage_cards(Form& form, const Place& stage) {
  Draft& draft = form.draft;
  const QString title = "Stage " + QString::number(std::stoi(stage.back()) + 1);
  std::vector<QWidget*> buttons{
      button("Add data", [&draft, stage] { draft.append(stage / "data", new_stage(draft, false)["data"][0]); }),
      button("Remove", [&draft, stage] { draft.reshape(stage, nullptr); })};
  if (stage.back() != "0") {
    buttons.insert(buttons.begin(),
                   button("Move up", [&draft, list = stage.parent_pointer(), index = std::stoul(stage.back())] {
                     Json stages = draft.at(list);
                     stages[index].swap(stages[index - 1]);
                     draft.reshape(list, stages);
                   }));
  }
  form.add_card(title, stage, buttons);
  add_data_rows(form, stage);

  QCheckBox* per_dataset = flag_editor(draft, stage / "per_dataset", "Train a model for each dataset", false);
  QObject::connect(per_dataset, &QCheckBox::toggled, &draft,
                   [&draft, stage] { draft.reshape(stage, draft.at(stage)); });
  form.add_row("", per_dataset, stage / "per_dataset", "A question then goes to the model of its dataset");

  const Names methods = draft.texts_at(stage / "method");
  const auto in_sight = [&](const Setting& setting) {
    return setting.key == "method" || bears_on_training(setting, methods) || !draft.at(stage / setting.key).is_null();
  };
  for (const Setting& setting : train_settings()) {
    if (in_sight(setting)) add_stage_setting(form, stage, setting);
  }
  if (auto* method = form.findChild<QComboBox*>(qs((stage / "method").to_string()))) {
    rebuild_on_choice(draft, method, stage / "method");
  }
  add_teacher_rows(form, stage);
  add_selection_rows(form, stage);

  form.fold("More settings");
  form.add_setting(stage,
                   {"carve", "The share of each training dataset that is set aside to select on", Stage().carve});
  form.add_row("Select on", names_editor(draft, stage / "select_on", draft.keys_at(Place("/data")), {}),
               stage / "select_on", "The validation groups that choose the settings and the stopping point");
  form.add_row("Watch",
               names_editor(draft, stage / "watch", draft.keys_at(Place("/data")), draft.texts_at(Place("/evaluate"))),
               stage / "watch", "The groups that get curves during training");
  for (const Setting& setting : train_settings()) {
    if (!in_sight(setting)) add_stage_setting(form, stage, setting);
  }

  for (const Place& use : draft.items_at(stage / "data")) {
    for (const Place& augmentation : draft.items_at(use / "augment")) {
      add_augmentation_card(form, augmentation, title + ": augment " + qs(draft.text_at(use / "use")));
    }
  }
}

}  // namespace outspan
