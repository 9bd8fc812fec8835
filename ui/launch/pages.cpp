#include "ui/launch/pages.h"

#include <QCheckBox>
#include <QFontDatabase>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/experiment/file/experiment.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/forms/editors.h"
#include "ui/launch/dataset_ticks.h"
#include "ui/launch/edits.h"
#include "ui/launch/opened_options.h"
#include "ui/launch/start_editor.h"

namespace outspan {
namespace {

const Place groups("/data");

void add_evaluate_row(Form& form) {
  const Place place("/evaluate");
  form.add_row("Evaluate on", names_editor(form.draft, place, form.draft.keys_at(groups)), place,
               "The groups of data that results are reported on");
  for (const std::string& group : form.draft.keys_at(Place("/hold_out"))) {
    const Place share = Place("/hold_out") / group;
    form.add_row("Share held out", value_editor(form.draft, share, "none"), share);
    form.add_text(qs(group) + " is this share of each file's passages. The rest is trained on.");
  }
}

void add_group_card(Form& form, const std::string& name) {
  Draft& draft = form.draft;
  const Place group = groups / name;
  form.add_card(qs(name), group, {button("Remove group", [&draft, group] { draft.reshape(group, nullptr); })});
  for (const Place& path : draft.items_at(group)) {
    form.add_wide(in_a_row({text_editor(draft, path, "A file or a folder"),
                            button("Remove", [&draft, path] { draft.reshape(path, nullptr); })}));
  }
  const auto add = [&draft, group](const Path& path) { draft.append(group, path.string()); };
  form.add_buttons({button("Add a file…", [&form, add] { ask_file(&form, "Add a dataset", {}, add); }),
                    button("Add a folder…", [&form, add] { ask_folder(&form, "Add datasets", add); })});
}

QString published_text(const Draft& draft, const Place& published) {
  QStringList scores;
  for (const std::string& split : draft.keys_at(published / "scores")) {
    const Place score = published / "scores" / split;
    scores << qs(split) + " EM " + typed(draft.at(score / "em")) + ", F1 " + typed(draft.at(score / "f1"));
  }
  return "Published in " + qs(draft.text_at(published / "source")) + ": " + scores.join("; ") + ".";
}

}  // namespace

void fill_short_page(Form& form, Session& session) {
  Draft& draft = form.draft;
  const Place from("/models/0/from");
  const Place stage("/models/1/stages/0");
  form.add_card("Fine-tune a model", Place());
  form.add_text("You get two models to compare: this one as it is, and a fine-tuned copy.");
  add_start_rows(form, "Model", from, {}, session);
  form.add_row("Train on", dataset_ticks(draft, stage), stage / "data");
  add_evaluate_row(form);
  for (const char* key : {"lr", "epochs", "seed"}) form.add_setting(stage, find_setting(train_settings(), key));
  form.add_text("Several values, such as 1e-5, 3e-5, make a sweep.");

  if (!session.data().empty() || !typed(draft.at(groups / "ood_train")).startsWith("outspan:")) return;
  form.add_card("This uses the sample data", std::nullopt,
                {button("Open your data…", [&session] { session.show(View::data); })});
}

void fill_experiment_page(Form& form) {
  Draft& draft = form.draft;
  form.add_card("Experiment", Place());
  form.add_row("Name", text_editor(draft, Place("/name"), "experiment"), Place("/name"));
  auto* description = new QPlainTextEdit(qs(draft.text_at(Place("/description"))));
  description->setTabChangesFocus(true);
  // If it could grow, every row would, and the fields would slide down from their labels.
  description->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  description->setFixedHeight(5 * form.fontMetrics().lineSpacing() + 10);
  QObject::connect(description, &QPlainTextEdit::textChanged, &draft, [&draft, description] {
    draft.set(Place("/description"), description->toPlainText().toStdString());
  });
  form.add_row("Description", description, Place("/description"));
  add_evaluate_row(form);
  form.add_setting(Place(), {"scale", "The share of the data to use, for a study too large for this machine", 1});
  form.add_card("How answers are found", std::nullopt);
  for (const Setting& setting : predict_settings()) form.add_setting(Place(), setting);
}

void fill_data_page(Form& form, Session& session) {
  Draft& draft = form.draft;
  QPushButton* use_opened = button("Use the opened data", [&draft, &session] {
    Json document = with_opened_data(draft.document(), session.data(), /*shipped_too=*/true);
    draft.replace(with_opened_options(std::move(document), session));
  });
  use_opened->setEnabled(!session.data().empty());
  form.add_card("Data", groups, {use_opened});
  form.add_text(
      "Stages train on these groups, and results are reported on them. Data that you open in the Data view "
      "takes the place of a recipe's group of the same name.");
  auto* name = new QLineEdit;
  name->setPlaceholderText("The name of a new group");
  const auto add_group = [&draft, &session, name] {
    const std::string group = name->text().trimmed().toStdString();
    if (group.empty() || !draft.at(groups / group).is_null()) return;
    const auto opened = session.data().find(group);
    draft.reshape(groups / group,
                  opened == session.data().end() ? Names() : Names(opened->second.begin(), opened->second.end()));
    draft.set(Place("/datasets"), with_opened_options(draft.document(), session).value("datasets", Json()));
  };
  QObject::connect(name, &QLineEdit::returnPressed, &draft, add_group);
  form.add_wide(in_a_row({name, button("Add group", add_group)}));
  for (const std::string& group : draft.keys_at(groups)) add_group_card(form, group);
}

void fill_model_page(Form& form, const Place& model, Session& session) {
  Draft& draft = form.draft;
  const Place ensemble = model / "ensemble";
  const bool combines = !draft.at(ensemble).is_null();
  form.add_card(combines ? "Ensemble" : "Model", model,
                {button("Duplicate", [&draft, model] { add_model(draft, draft.at(model)); }),
                 button("Remove", [&draft, model] { draft.reshape(model, nullptr); })});
  auto* name = new QLineEdit(qs(draft.text_at(model / "name")));
  name->setObjectName(qs((model / "name").to_string()));
  // Not at each key, because a name passes through others on the way.
  QObject::connect(name, &QLineEdit::editingFinished, &draft, [&draft, model, name] {
    if (name->isModified()) rename_model(draft, model, name->text().trimmed().toStdString());
    name->setModified(false);
  });
  form.add_row("Name", name, model / "name");
  if (combines) {
    form.add_row("Members", names_editor(draft, ensemble / "of", earlier_models(draft, model)), ensemble / "of",
                 "Every seed of a ticked model is a member");
    form.add_setting(ensemble, {"by", "A majority vote, summed span probabilities, or averaged weights", "vote",
                                names_of(Combine{})});
  } else {
    add_start_rows(form, "Starts from", model / "from", earlier_models(draft, model), session);
  }
  form.add_setting(
      model, {"decoder", find_setting(predict_settings(), "decoder").help, "the experiment's", names_of(Decoder{})});
  form.add_row("", flag_editor(draft, model / "report", "Report its results", true), model / "report",
               "Untick for a model that only feeds others");
  if (!draft.at(model / "published").is_null()) form.add_text(published_text(draft, model / "published"));
  if (combines) return;

  const auto add_stage = [&draft, model](bool pretraining) {
    return [&draft, model, pretraining] { draft.append(model / "stages", new_stage(draft, pretraining)); };
  };
  form.add_buttons(
      {button("Add a training stage", add_stage(false)), button("Add a pretraining stage", add_stage(true))});
  for (const Place& stage : draft.items_at(model / "stages")) add_stage_cards(form, stage);
}

void fill_text_page(Form& form) {
  Draft& draft = form.draft;
  form.add_card("The experiment file", Place());
  auto* broken = new Notice;
  auto* text = new QPlainTextEdit(qs(draft.for_saving().dump(2)));
  text->setObjectName("experiment_text");
  text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  text->setMinimumHeight(480);
  QObject::connect(text, &QPlainTextEdit::textChanged, &draft, [&draft, text, broken] {
    try {
      draft.retype(parse_json(text->toPlainText().toStdString(), "The text"));
      broken->say("");
    } catch (const InputError& error) {
      broken->say(qs(error.what()) + " Until then, the last text that was JSON counts.");
    }
  });
  form.add_wide(broken);
  form.add_wide(text);
}

}  // namespace outspan
