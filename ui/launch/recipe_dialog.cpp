#include "ui/launch/recipe_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QListWidget>

#include "core/experiment/file/experiment.h"
#include "core/experiment/file/roles.h"
#include "core/report/estimate.h"
#include "ui/common/captions.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/launch/edits.h"

namespace outspan {
namespace {

QLabel* wrapped(QLabel* label, const char* name) {
  label->setObjectName(name);
  label->setWordWrap(true);
  return label;
}

QString title_of(const Json& recipe) {
  return qs(recipe.value("title", recipe.value("name", "")));
}

// A line for each group: what it is, and where it would come from.
QString data_needs(const Draft& recipe) {
  const Names optional = recipe.texts_at(Place("/submit"));
  QStringList lines;
  for (const std::string& group : recipe.keys_at(Place("/data"))) {
    const Place paths = Place("/data") / group;
    std::string source = "open";
    if (recipe.items_at(paths).empty()) {
      source = std::ranges::count(optional, group) > 0 ? "optional, and not open" : "not open";
    } else if (recipe.text_at(paths / 0).starts_with("outspan:")) {
      source = "the shipped sample";
    } else if (!recipe.at(Place("/hold_out") / group).is_null()) {
      source = "held out of the training data";
    }
    lines << qs(strf("• {}: {}", describe_role(group), source));
  }
  return lines.join('\n');
}

}  // namespace

RecipeDialog::RecipeDialog(Session& session, const std::function<void(const std::string&)>& chosen, QWidget* parent)
    : QDialog(parent),
      session_(session),
      list_(new QListWidget),
      title_(wrapped(heading_label(), "recipe_title")),
      name_(muted_label()),
      description_(wrapped(plain_label(), "recipe_description")),
      data_(wrapped(plain_label(), "recipe_data")),
      estimate_(wrapped(plain_label(), "recipe_estimate")),
      problem_(new Notice) {
  setWindowTitle("Choose a recipe");
  setAttribute(Qt::WA_DeleteOnClose);
  resize(920, 540);
  list_->setObjectName("recipes");
  list_->setAccessibleName("Recipes");
  problem_->setObjectName("recipe_problem");
  Names names = recipe_names();
  // A newcomer wants the few general recipes before the papers' many rows.
  std::ranges::stable_partition(names, [](const std::string& name) { return !name.starts_with("paper"); });
  std::ranges::stable_partition(names, [](const std::string& name) { return name.starts_with("recommended"); });
  for (const std::string& name : names) {
    auto* item = new QListWidgetItem(title_of(open_experiment(name).document), list_);
    item->setData(Qt::UserRole, qs(name));
  }

  auto* details = new QVBoxLayout;
  for (QLabel* label : {title_, name_, description_}) details->addWidget(label);
  for (const auto& [heading, label] : {std::pair("Data", data_), std::pair("Time and disk", estimate_)}) {
    details->addSpacing(10);
    details->addWidget(heading_label(heading));
    details->addWidget(label);
  }
  details->addWidget(problem_);
  details->addStretch();
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  auto* columns = new QHBoxLayout;
  columns->setSpacing(16);
  details->setSpacing(6);
  columns->addWidget(list_, 1);
  columns->addLayout(details, 1);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(columns);
  layout->addWidget(buttons);

  connect(list_, &QListWidget::currentRowChanged, this, &RecipeDialog::show_recipe);
  connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this, [this, chosen] { chosen(current_name()); });
  list_->setCurrentRow(0);
}

std::string RecipeDialog::current_name() const {
  return list_->currentItem()->data(Qt::UserRole).toString().toStdString();
}

void RecipeDialog::show_recipe() {
  Draft recipe;
  recipe.replace(with_opened_data(open_experiment(current_name()).document, session_.data(), /*shipped_too=*/false));
  title_->setText(title_of(recipe.document()));
  name_->setText("outspan run " + qs(current_name()));
  description_->setText(qs(recipe.text_at(Place("/description"))));
  data_->setText(data_needs(recipe));
  estimate_->setText("Estimating…");
  problem_->say("");
  planner_.run(
      [document = recipe.document(), workspace = session_.workspace(), snapshot = session_.snapshot()] {
        return preview_experiment(document, fs::current_path(), workspace, *snapshot);
      },
      [this](const Preview& preview) {
        const bool ready = preview.problem.empty();
        estimate_->setText(ready ? qs(preview.estimate(/*cluster=*/false)) : "They depend on the data.");
        problem_->say(ready ? "" : capitalised(preview.problem), Notice::Tone::warning);
      });
}

}  // namespace outspan
