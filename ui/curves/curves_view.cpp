#include "ui/curves/curves_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>

#include "ui/charts/chart_view.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/curves/stage_picker.h"

namespace outspan {
namespace {

std::set<StepId> running_steps(const Snapshot& snapshot) {
  std::set<StepId> running;
  for (const Run& run : snapshot.runs) {
    for (std::size_t step = 0; step < run.steps.size(); ++step) {
      if (run.steps[step].status == StepStatus::running) running.insert(run.plan->steps[step].id);
    }
  }
  return running;
}

}  // namespace

CurvesView::CurvesView(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      picker_(new StagePicker(session)),
      chart_(new ChartView),
      remark_(new Notice),
      empty_(new EmptyState("", "")),
      to_launch_(empty_->add_button("Go to Launch", [&session] { session.show(View::launch); })),
      pages_(new QStackedWidget) {
  to_launch_->hide();
  pages_->addWidget(empty_);
  pages_->addWidget(chart_);
  auto* right = new QWidget;
  auto* column = new QVBoxLayout(right);
  column->setContentsMargins({});
  column->addLayout(make_toolbar());
  column->addWidget(remark_);
  column->addWidget(pages_, 1);
  QLabel* hint = muted_label("Click a point for its answers. Drag to zoom, and double-click to see everything.");
  hint->setWordWrap(true);
  column->addWidget(hint);

  auto* splitter = new QSplitter;
  splitter->setObjectName("curves_splitter");
  splitter->addWidget(picker_);
  splitter->addWidget(right);
  splitter->setStretchFactor(1, 1);
  splitter->setSizes({210, 900});
  (new QVBoxLayout(this))->addWidget(splitter);
  connect_controls();
}

QLayout* CurvesView::make_toolbar() {
  auto* bar = new QHBoxLayout;
  const auto add = [bar]<class Widget>(Widget* widget, const char* name, const QString& tip) {
    widget->setObjectName(name);
    widget->setToolTip(tip);
    widget->setAccessibleDescription(tip);
    bar->addWidget(widget);
    return widget;
  };
  layout_ = add(new QComboBox, "layout", "What the panels and the lines stand for");
  layout_->addItems({"Overview", "Across models", "Across datasets", "Across learning rates", "Best score against rate",
                     "Losses and schedule"});
  split_ = add(new QComboBox, "split", "The questions that are scored");
  split_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  split_->setMaximumWidth(220);
  metric_ = add(new QComboBox, "metric", "The score to show");
  metric_->addItems({"F1", "EM"});
  smooth_ = add(new QCheckBox("Smooth losses"), "smooth", "Show a running mean in place of each update's loss");
  use_rates_ = add(new QPushButton("Use the best rates"), "use_rates", "Put the starred rates into a clone of the run");
  bar->addStretch();
  reset_zoom_ = add(new QPushButton("Reset zoom"), "reset_zoom", "Show every update");
  export_ = add(new QPushButton("Export…"), "export", "Save the figure for a paper, or every point as CSV");
  for (QWidget* later : std::initializer_list<QWidget*>{metric_, use_rates_, reset_zoom_}) later->hide();
  return bar;
}

void CurvesView::connect_controls() {
  connect(layout_, &QComboBox::currentIndexChanged, this, [this](int index) {
    const auto layout = static_cast<CurveLayout>(index);
    // That layout has another x axis, and its own default for the questions.
    if (layout == CurveLayout::best_rate || options_.layout == CurveLayout::best_rate) {
      chart_->set_zoom(std::nullopt);
      options_.split.reset();
    }
    options_.layout = layout;
    reload();
  });
  connect(split_, &QComboBox::activated, this, [this](int index) {
    options_.split = curves_->splits.at(index);
    reload();
  });
  connect(metric_, &QComboBox::currentIndexChanged, this, &CurvesView::reload);
  connect(smooth_, &QCheckBox::toggled, this, &CurvesView::reload);
  connect(use_rates_, &QPushButton::clicked, this, &CurvesView::use_best_rates);
  connect(reset_zoom_, &QPushButton::clicked, this, [this] { chart_->set_zoom(std::nullopt); });
  connect(export_, &QPushButton::clicked, this, [this] { chart_->export_as("curves"); });
  connect(chart_, &ChartView::zoom_changed, this, [this] { reset_zoom_->setVisible(chart_->zoom().has_value()); });
  connect(chart_, &ChartView::point_clicked, this, &CurvesView::offer);
  connect(picker_, &StagePicker::changed, this, &CurvesView::reload);
  connect(&session_, &Session::curves_changed, this, &CurvesView::reload);
  connect(&session_, &Session::runs_changed, this, [this] {
    if (running_steps(*session_.snapshot()) != running_steps_) reload();
  });
  connect(&session_, &Session::curves_requested, picker_, &StagePicker::pick);
  connect(&loader_, &Background::failed, this, [this](const QString& message) { remark_->say(message); });
}

void CurvesView::showEvent(QShowEvent* event) {
  if (stale_) reload();
  QWidget::showEvent(event);
}

void CurvesView::reload() {
  // A load in progress is left to finish, or a fast run would discard every one of them.
  stale_ = !isVisible() || loader_.busy();
  if (stale_) return;
  options_.exact_match = metric_->currentIndex() == 1;
  options_.smooth = smooth_->isChecked();
  StagePicker::Ticked ticked = picker_->ticked();
  running_steps_ = running_steps(*session_.snapshot());
  for (StageCurves& stage : ticked.stages) stage.running_steps = running_steps_;
  loader_.run(
      [workspace = session_.workspace(), stages = std::move(ticked.stages), options = options_]() mutable {
        for (StageCurves& stage : stages) load_trials(workspace, stage, options.needs_updates());
        return std::make_shared<const CurveFigure>(std::move(stages), options);
      },
      [this, count = ticked.count](std::shared_ptr<const CurveFigure> curves) {
        present(std::move(curves), count);
        if (stale_) reload();
      });
}

void CurvesView::present(std::shared_ptr<const CurveFigure> curves, std::size_t ticked) {
  if (!curves_ || curves_->splits != curves->splits) {
    split_->clear();
    for (const CurveSplit& split : curves->splits) split_->addItem(split.title());
  }
  curves_ = std::move(curves);
  split_->setCurrentText(curves_->split.title());
  split_->setVisible(!curves_->splits.empty());
  metric_->setVisible(options_.layout == CurveLayout::rates || options_.layout == CurveLayout::best_rate);
  smooth_->setVisible(options_.needs_updates());
  use_rates_->setVisible(!curves_->best_rates.empty());
  const bool too_many = ticked > StagePicker::most_stages && curves_->remark.isEmpty();
  remark_->say(too_many ? QString("Showing the first %1 of %2 ticked models.").arg(StagePicker::most_stages).arg(ticked)
                        : curves_->remark,
               Notice::Tone::info);

  const bool drawn = !curves_->figure.panels.empty();
  export_->setEnabled(drawn);
  pages_->setCurrentWidget(drawn ? static_cast<QWidget*>(chart_) : empty_);
  chart_->set_figure({curves_, &curves_->figure});
  to_launch_->setVisible(!picker_->has_runs());
  if (!picker_->has_runs()) {
    empty_->set_text("No curves yet", "Start a run that trains a model, and its scores and losses are drawn here.");
  } else if (ticked == 0) {
    empty_->set_text("Nothing is ticked", "Tick a run, or some of its models, on the left.");
  } else {
    empty_->set_text("No points yet", "They appear as the ticked models train. Queue shows how far their runs are.");
  }
}

void CurvesView::offer(PointPlace place) {
  const PointActions actions = curves_->actions_at(place);
  if (actions.answers.size() == 1 && !actions.rate) return session_.show_in_compare(actions.answers.front());
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  if (actions.rate) {
    menu->addAction("Use this rate (" + number_text(actions.rate->lr) + ")", this,
                    [this, rate = *actions.rate] { session_.use_rate_in_launch(rate); });
  }
  for (const CompareRequest& request : actions.answers) {
    menu->addAction("Answers of " + plain_caption(qs(request.points.front().label)), this,
                    [this, request] { session_.show_in_compare(request); });
  }
  menu->popup(chart_->viewport()->mapToGlobal(chart_->position_of(place)));
}

void CurvesView::use_best_rates() {
  // Launch holds one run, so the rates are those of the newest that has any.
  const std::vector<RateRequest> rates = curves_->best_rates;
  const RunId newest = std::ranges::max(rates, {}, &RateRequest::run).run;
  for (const RateRequest& rate : rates) {
    if (rate.run == newest) session_.use_rate_in_launch(rate);
  }
}

}  // namespace outspan
