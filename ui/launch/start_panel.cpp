#include "ui/launch/start_panel.h"

#include <QComboBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSpinBox>
#include <QTreeWidget>

#include "ui/common/controls.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/launch/device_line.h"

namespace outspan {

StartPanel::StartPanel(QWidget* parent)
    : QWidget(parent),
      summary_(heading_label()),
      steps_(new QTreeWidget),
      notice_(new Notice),
      to_problem_(button("Show the problem", [this] { Q_EMIT problem_clicked(); })),
      estimate_(plain_label()),
      command_(new QPlainTextEdit),
      copy_(button("Copy command", [this] { Q_EMIT copy_clicked(); })),
      start_(button("Start", [this] { Q_EMIT start_clicked(); })) {
  summary_->setObjectName("summary");
  steps_->setObjectName("steps");
  steps_->setAccessibleName("Steps");
  steps_->setColumnCount(2);
  steps_->setHeaderHidden(true);
  steps_->setRootIsDecorated(false);
  steps_->setUniformRowHeights(true);
  steps_->setSelectionMode(QAbstractItemView::NoSelection);
  steps_->setTextElideMode(Qt::ElideMiddle);
  steps_->header()->setStretchLastSection(false);
  steps_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  steps_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  estimate_->setObjectName("estimate");
  estimate_->setWordWrap(true);
  command_->setObjectName("command");
  command_->setAccessibleName("The same as a command");
  command_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  // The file that it names is written when the button copies it, so the button is the only way to.
  command_->setTextInteractionFlags(Qt::NoTextInteraction);
  command_->setFixedHeight(4 * command_->fontMetrics().lineSpacing() + 12);
  start_->setFont(scaled_font(start_->font(), 1.1, /*bold=*/true));
  start_->setMinimumSize(130, 34);
  start_->setShortcut(Qt::CTRL | Qt::Key_Return);
  start_->setToolTip("Add it to the queue (Ctrl+Return)");
  start_->setDefault(true);

  auto* buttons = new QHBoxLayout;
  buttons->addWidget(copy_);
  buttons->addStretch();
  buttons->addWidget(start_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  for (QWidget* widget : std::initializer_list<QWidget*>{summary_, notice_, to_problem_, steps_, estimate_}) {
    column->addWidget(widget, widget == steps_ ? 1 : 0);
  }
  column->addLayout(make_placement_form());
  column->addWidget(command_);
  column->addLayout(buttons);
  show_state();
}

QLayout* StartPanel::make_placement_form() {
  placement_ = new QFormLayout;
  const auto add = [this]<class Widget>(const QString& label, Widget* widget) {
    widget->setObjectName(label);
    placement_->addRow(label, widget);
    return widget;
  };
  const SlurmOptions defaults;
  executor_ = add("Run on", new QComboBox);
  executor_->addItems({"This machine", "A Slurm cluster"});
  device_ = add("Device", new QComboBox);
  device_->addItems({"auto", "cpu", "cuda"});
  device_line_ = new DeviceLine;
  placement_->addRow(device_line_);
  partition_ = add("Partition", new QLineEdit);
  partition_->setPlaceholderText("the cluster's default");
  gpus_ = add("GPUs for a step", new QSpinBox);
  gpus_->setValue(defaults.gpus);
  time_limit_ = add("Time limit", new QLineEdit(qs(defaults.time_limit)));
  time_limit_->setToolTip("For one job. A step that needs longer saves a checkpoint and is queued again.");
  time_problem_ = add("", new Notice);

  const auto changed = [this] {
    show_state();
    Q_EMIT placement_changed();
  };
  for (QComboBox* box : {executor_, device_}) connect(box, &QComboBox::currentIndexChanged, this, changed);
  for (QLineEdit* edit : {partition_, time_limit_}) connect(edit, &QLineEdit::textChanged, this, changed);
  connect(gpus_, &QSpinBox::valueChanged, this, changed);
  return placement_;
}

Placement StartPanel::placement() const {
  if (executor_->currentIndex() == 0) return {.device = device_->currentText().toStdString()};
  return {.executor = Executor::slurm,
          .slurm = {.partition = partition_->text().trimmed().toStdString(),
                    .gpus = gpus_->value(),
                    .time_limit = time_limit_->text().trimmed().toStdString()}};
}

void StartPanel::show_checking() {
  summary_->setText("Checking…");
}

void StartPanel::show_preview(const Preview& preview) {
  preview_ = preview;
  QList<QTreeWidgetItem*> items;
  for (const Preview::Step& step : preview.steps) {
    const QString cost = step.done ? "✓ done" : step.seconds >= 1 ? qs(duration_text(step.seconds)) : "";
    auto* item = items.emplace_back(new QTreeWidgetItem({qs(step.title), cost}));
    item->setToolTip(0, plain_tip(qs(step.title)));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  }
  const int offset = steps_->verticalScrollBar()->value();
  steps_->clear();
  steps_->addTopLevelItems(items);
  steps_->doItemsLayout();
  steps_->verticalScrollBar()->setValue(offset);
  const auto done = std::ranges::count(preview.steps, true, &Preview::Step::done);
  summary_->setText(!preview.problem.empty() ? "It cannot start yet"
                    : done == 0 ? counted(preview.steps.size(), "step")
                                : counted(preview.steps.size(), "step") + qs(strf(", {} done already", done)));
  show_state();
}

void StartPanel::show_command(const std::string& command) {
  command_->setPlainText(qs(command));
}

void StartPanel::show_state() {
  static const QRegularExpression slurm_time(R"(^(\d+-)?\d+(:\d+){0,2}$)");
  const bool cluster = executor_->currentIndex() == 1;
  const bool bad_time = cluster && !slurm_time.match(time_limit_->text().trimmed()).hasMatch();
  placement_->setRowVisible(device_, !cluster);
  placement_->setRowVisible(device_line_, !cluster);
  // A mistake in the experiment leaves no steps, and so no models; the last answer stays until it is mended.
  if (!preview_.steps.empty()) models_ = preview_.base_models;
  device_line_->ask_about(device_->currentText().toStdString(), models_);
  for (QWidget* row : std::initializer_list<QWidget*>{partition_, gpus_, time_limit_})
    placement_->setRowVisible(row, cluster);
  time_problem_->say(bad_time ? "Write it like 4:00:00, or 2-00:00:00 for days." : "");
  placement_->setRowVisible(time_problem_, bad_time);

  const bool valid = preview_.problem.empty();
  notice_->say(valid ? qs_list(preview_.warnings).join('\n') : qs(preview_.problem),
               valid ? Notice::Tone::warning : Notice::Tone::error);
  to_problem_->setVisible(!valid);
  estimate_->setText(preview_.steps.empty() ? "" : qs(preview_.estimate(cluster)));
  for (QPushButton* action : {start_, copy_}) action->setEnabled(valid && !bad_time);
}

}  // namespace outspan
