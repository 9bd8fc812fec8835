#include "ui/data/augment_preview.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QProcess>
#include <QPushButton>

#include "core/base/install.h"
#include "core/data/augment/augment_words.h"
#include "core/data/augment/generate.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/experiment/field_json.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/forms/editors.h"
#include "ui/forms/form.h"

namespace outspan {
namespace {

const Place method_place("/method");
const Place seed_place("/seed");

}  // namespace

AugmentPreview::AugmentPreview(QWidget* parent)
    : QWidget(parent),
      pane_(new ExamplePane),
      translate_(button("Translate", [this] { attempt(this, [this] { translate(); }); })) {
  settings_.replace({{"method", name_of(Augmentation::words)}, {"copies", 1}});
  pane_->setObjectName("copy");
  pane_->setAccessibleName("The augmented copy");
  QPushButton* again = button("Another", [this] {
    const Json& seed = settings_.at(seed_place);
    settings_.set(seed_place, 1 + (seed.is_number_integer() ? seed.get<std::uint64_t>() : AugmentSettings().seed));
  });
  again->setToolTip("Use the next seed");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(in_a_row({choice_editor(settings_, method_place, names_of(Augmentation{}), ""), again, translate_,
                              button("Settings…", [this] { edit_settings(); })}));
  column->addWidget(pane_, 1);
  connect(&settings_, &Draft::changed, this, [this, again] {
    again->setVisible(settings_.text_at(method_place) != name_of(Augmentation::back_translation));
    renew();
  });
  connect(&worker_, &Background::failed, pane_, &ExamplePane::show_message);
}

AugmentPreview::~AugmentPreview() {
  stop_translating();
}

void AugmentPreview::set_example(std::optional<Example> example) {
  example_ = std::move(example);
  renew();
}

void AugmentPreview::showEvent(QShowEvent* event) {
  if (pane_->document()->isEmpty()) renew();
  QWidget::showEvent(event);
}

Dataset AugmentPreview::source() const {
  Dataset dataset{.name = "example", .passages = {{.text = example_->passage}}, .questions = {example_->question}};
  dataset.questions.front().passage = 0;
  return dataset;
}

void AugmentPreview::renew() {
  stop_translating();
  worker_.cancel();
  const bool translates = settings_.text_at(method_place) == name_of(Augmentation::back_translation);
  translate_->setVisible(translates);
  translate_->setEnabled(example_.has_value());
  if (!example_ || !isVisible()) return pane_->show_message("");
  if (translates) {
    return pane_->show_message("Press Translate. The first time, it downloads the models that Settings names.");
  }
  worker_.run(
      [dataset = source(), document = settings_.document()] {
        const auto settings = settings_from_json<AugmentSettings>(document);
        return settings.method == Augmentation::questions ? generate_questions(dataset, settings)
                                                          : augment_words(dataset, settings);
      },
      [this](const Dataset& copies) { show_copy(copies); });
}

void AugmentPreview::show_copy(const Dataset& copies) {
  if (copies.questions.empty()) return pane_->show_message("These settings make no copy of this example.");
  pane_->show_example({copies.questions.front(), copies.passage_of(copies.questions.front())}, &*example_);
}

void AugmentPreview::edit_settings() {
  auto* dialog = new QDialog(this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Augmentation preview");
  dialog->setMinimumWidth(460);
  auto* form = new Form(settings_);
  const std::string method = settings_.text_at(method_place);
  form->add_card(qs(method), std::nullopt);
  for (const Setting& setting : augment_settings()) {
    if (setting.key == "copies" || setting.key == "passages" || !bears_on_augmentation(setting, method)) continue;
    form->add_setting(Place(), setting);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  auto* column = new QVBoxLayout(dialog);
  column->addWidget(form);
  column->addWidget(buttons);
  dialog->open();
}

void AugmentPreview::translate() {
  stop_translating();
  if (!scratch_.isValid()) throw Error("There is no room for a temporary file; check TMPDIR and the free disk space.");
  const QString input = scratch_.filePath("example.json");
  write_squad(input.toStdString(), source());
  QStringList arguments{"augment", input, "-o", scratch_.filePath("copy.json")};
  for (const auto& [key, value] : settings_.document().items()) arguments << qs(flag_of(key)) + "=" + typed(value);

  translator_ = new QProcess(this);
  translator_said_.clear();
  connect(translator_, &QProcess::readyReadStandardError, this, [this] {
    translator_said_ += QString::fromUtf8(translator_->readAllStandardError());
    pane_->show_message("Translating…\n" + translator_said_.trimmed().section('\n', -1));
  });
  connect(translator_, &QProcess::finished, this,
          [this](int code, QProcess::ExitStatus how) { translated(how == QProcess::NormalExit ? code : -1); });
  connect(translator_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error != QProcess::FailedToStart) return;
    pane_->show_message(qs(outspan_program().string()) + " does not start; install it beside the window's program.");
  });
  pane_->show_message("Translating…");
  translator_->start(qs(outspan_program().string()), arguments);
}

void AugmentPreview::translated(int status) {
  if (status != 0) {
    const QString cause = status < 0 ? "The translator was killed; check that there is memory for its models."
                                     : translator_said_.section("outspan: ", -1).trimmed();
    return pane_->show_message(cause);
  }
  worker_.run([file = scratch_.filePath("copy.json").toStdString()] { return read_dataset(file); },
              [this](const Dataset& copies) { show_copy(copies); });
}

void AugmentPreview::stop_translating() {
  if (!translator_) return;
  translator_->disconnect(this);
  translator_->kill();
  translator_->waitForFinished();
  delete std::exchange(translator_, nullptr);
}

}  // namespace outspan
