#include "ui/analyse/probe_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/data/probe/probes.h"
#include "core/report/probing.h"
#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

const std::string rules_setting = "probe.rules";

}  // namespace

ProbeDialog::ProbeDialog(Compared& compared, QWidget* parent)
    : QDialog(parent), compared_(compared), questions_(new QSpinBox), rules_(new QGridLayout), background_(this) {
  setWindowTitle("Run behavioural tests");
  setAttribute(Qt::WA_DeleteOnClose);
  questions_->setRange(1, 1'000'000);
  questions_->setValue(100);
  questions_->setToolTip("Each model answers this many edited questions, for each test and dataset");
  auto* form = new QFormLayout(this);
  for (const ProbeFacts& test : built_in_probes()) form->addRow(qs(test.name), muted_label(qs(test.does)));
  form->addRow("Questions, at most", questions_);
  form->addRow(heading_label("Your own rules"));
  form->addRow(rules_);
  const std::string stored = compared.session().workspace().setting(rules_setting);
  for (const Json& rule : stored.empty() ? Json::array() : parse_json(stored, "The rules of tests")) add_rule_row(rule);
  add_rule_row(Json::object());
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(button("Another rule", [this] { add_rule_row(Json::object()); }), QDialogButtonBox::ActionRole);
  buttons->addButton("Run", QDialogButtonBox::AcceptRole)->setDefault(true);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &ProbeDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void ProbeDialog::add_rule_row(const Json& rule) {
  auto* find = new QLineEdit(qs(rule.value("find", "")));
  find->setObjectName("find");
  find->setPlaceholderText("Find these words");
  auto* replace = new QLineEdit(qs(rule.value("replace", "")));
  replace->setObjectName("replace");
  replace->setPlaceholderText("and put this");
  QComboBox* place = choice_box(names_of(Rewritten{}));
  place->setCurrentText(qs(rule.value("in", "question")));
  auto* regex = new QCheckBox("Regular expression");
  regex->setChecked(rule.value("regex", false));
  const int row = rules_->count() / 4;
  for (int column = 0; QWidget* widget : std::initializer_list<QWidget*>{find, replace, place, regex})
    rules_->addWidget(widget, row, column++);
}

Json ProbeDialog::rules() const {
  Json rules = Json::array();
  for (int row = 0; row < rules_->count() / 4; ++row) {
    const auto text = [&](int column, const char* property) {
      return rules_->itemAtPosition(row, column)->widget()->property(property).toString().toStdString();
    };
    if (text(0, "text").empty()) continue;
    rules.push_back({{"find", text(0, "text")},
                     {"replace", text(1, "text")},
                     {"in", text(2, "currentText")},
                     {"regex", text(3, "checked") == "true"}});
  }
  return rules;
}

void ProbeDialog::accept() {
  std::map<RunId, std::vector<StepId>> answers;
  for (const std::size_t model : compared_.shown()) {
    const StoredModel* stored = compared_.stored(model);
    if (!stored || stored->source != StoredModel::Source::result) continue;
    for (const QuestionSet& set : compared_.split().sets) {
      if (stored->answers.contains(set.id)) answers[stored->run].push_back(stored->answers.at(set.id).step);
    }
  }
  Session& session = compared_.session();
  background_.run(
      [workspace = session.workspace(), snapshot = session.snapshot(), answers, rules = rules(),
       most = questions_->value()] {
        if (answers.empty())
          throw InputError("Tests need a model's weights, which an import lacks; show a model that was run here.");
        std::vector<ExperimentFile> experiments;
        try {
          for (const auto& [run, steps] : answers)
            experiments.push_back(probing_experiment(workspace, *snapshot->find(run), steps, rules, most));
        } catch (const ExperimentError& error) {
          throw InputError(error.problem);
        }
        workspace.set_setting(rules_setting, rules.dump());
        return experiments;
      },
      [this, &session](const std::vector<ExperimentFile>& experiments) {
        for (const ExperimentFile& experiment : experiments) session.launch(experiment);
        QDialog::accept();
      });
}

}  // namespace outspan
