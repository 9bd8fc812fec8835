#include "ui/analyse/analyse_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QShortcut>
#include <QStackedWidget>
#include <QTabBar>

#include <QSpinBox>
#include "core/store/answers/annotations.h"
#include "ui/analyse/member_list.h"
#include "ui/analyse/pages.h"
#include "ui/analyse/sheet_card.h"
#include "ui/analyse/sheet_view.h"
#include "ui/common/text.h"
#include "ui/comparison/annotator.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/filter_bar.h"
#include "ui/comparison/picker.h"

namespace outspan {
namespace {

QComboBox* make_choice(const QString& name, const QString& tip) {
  auto* box = new QComboBox;
  box->setObjectName(name.toLower());
  box->setAccessibleName(name);
  box->setToolTip(tip);
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaximumWidth(170);
  return box;
}

}  // namespace

AnalyseView::AnalyseView(Compared& compared, QWidget* parent)
    : QWidget(parent),
      compared_(compared),
      body_(new QStackedWidget),
      message_(new EmptyState({}, {})),
      tabs_(new QTabBar),
      working_(muted_label()),
      from_(make_choice("From", "The model that differences start from")),
      to_(make_choice("To", "The model that is set against it")),
      measure_(make_choice("Measure", "The score to plot")),
      rightness_(make_choice("Right by",
                             "What counts as right in the lower plot. Verbatim, as in paper 1, also minds case, "
                             "punctuation and articles.")),
      accuracy_(new QSpinBox),
      fit_split_(make_choice("Fit on", "The split on which the threshold and the temperature are fitted")),
      plotted_(make_choice("Plot", "A panel for each split, or for each dataset")),
      members_(new MemberList(compared)),
      upper_(new SheetCard),
      lower_(new SheetCard),
      background_(this) {
  auto* annotator = new Annotator(compared, this);
  auto* filter = new FilterBar(compared, *annotator);
  auto* header = new QWidget;
  header->setObjectName("header");
  auto* top = new QVBoxLayout(header);
  top->setContentsMargins({});
  top->setSpacing(8);
  top->addWidget(new ComparedPicker(compared));
  top->addWidget(filter);
  top->addLayout(make_controls());
  body_->addWidget(message_);
  body_->addWidget(make_plots());
  auto* column = new QVBoxLayout(this);
  column->addWidget(header);
  column->addWidget(body_, 1);
  setFocusProxy(tabs_);

  new QShortcut(QKeySequence::Find, this, filter, &FilterBar::focus_filter, Qt::WidgetWithChildrenShortcut);
  new QShortcut(QKeySequence::Undo, this, annotator, &QUndoStack::undo, Qt::WidgetWithChildrenShortcut);
  new QShortcut(QKeySequence("Ctrl+Shift+Z"), this, annotator, &QUndoStack::redo, Qt::WidgetWithChildrenShortcut);
  // Saved slices are plotted. The stack also signals as it is destroyed, when this view is already gone.
  connect(annotator, &QUndoStack::indexChanged, this, &AnalyseView::refresh, Qt::QueuedConnection);
  connect(&compared, &Compared::models_changed, this, &AnalyseView::fill_pair);
  connect(&compared, &Compared::changed, this, &AnalyseView::refresh);
  // A run of behavioural tests brings no result, so nothing else tells of its end.
  connect(&compared.session(), &Session::runs_changed, this, [this] {
    const auto done = std::ranges::count(compared_.session().snapshot()->runs, RunState::done, &Run::state);
    if (std::exchange(runs_done_, done) != done) refresh();
  });
  connect(&compared, &Compared::loading_changed, this, [this] {
    if (compared_.comparison().model_count() == 0) refresh();
  });
  connect(&background_, &Background::busy_changed, this,
          [this](bool busy) { working_->setText(busy ? "Working…" : ""); });
  connect(&background_, &Background::failed, this,
          [this](const QString& why) { show_message("This plot could not be made", why); });
  fill_pair();
}

QLayout* AnalyseView::make_controls() {
  for (const AnalysePage& page : analyse_pages()) tabs_->addTab(page.title);
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  measure_->addItems({"F1", "EM"});
  rightness_->addItems({"EM", "Verbatim text"});
  plotted_->addItems({"Splits", "Datasets"});
  accuracy_->setObjectName("accuracy");
  accuracy_->setAccessibleName("EM wanted");
  accuracy_->setToolTip("A model answers only where it is confident enough to be exactly right this often");
  accuracy_->setRange(1, 100);
  accuracy_->setValue(qRound(Analysed().accuracy));
  accuracy_->setKeyboardTracking(false);
  auto* row = new QHBoxLayout;
  row->addWidget(tabs_);
  row->addWidget(working_);
  row->addStretch();
  for (QWidget* control :
       std::initializer_list<QWidget*>{from_, to_, measure_, rightness_, accuracy_, fit_split_, plotted_}) {
    QLabel* caption = muted_label(control->accessibleName());
    caption->setBuddy(control);
    row->addWidget(caption);
    row->addWidget(control);
    caption->hide();
    control->hide();
  }
  connect(accuracy_, &QSpinBox::valueChanged, this, &AnalyseView::refresh);
  for (QComboBox* box : {from_, to_, measure_, rightness_, fit_split_, plotted_}) {
    connect(box, &QComboBox::activated, this, [this, box] {
      // A model is never set against itself: the other choice moves aside.
      QComboBox* other = box == from_ ? to_ : from_;
      if (from_->currentIndex() == to_->currentIndex() && to_->count() > 1)
        other->setCurrentIndex(other->currentIndex() == 0 ? 1 : 0);
      refresh();
    });
  }
  connect(tabs_, &QTabBar::currentChanged, this, &AnalyseView::refresh);
  return row;
}

QWidget* AnalyseView::make_plots() {
  cards_ = new QVBoxLayout;
  cards_->addWidget(upper_);
  cards_->addWidget(lower_, 1);
  // The upper plot is shown whole if it can be, and the lower one scrolls in what is left.
  lower_->view().setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  lower_->setMinimumHeight(170);
  auto* plots = new QWidget;
  auto* row = new QHBoxLayout(plots);
  row->setContentsMargins({});
  row->addWidget(members_);
  row->addLayout(cards_, 1);
  members_->hide();
  upper_->view().setObjectName("upper");
  lower_->view().setObjectName("lower");
  for (SheetCard* card : {upper_, lower_}) connect(&card->view(), &SheetView::chosen, this, &AnalyseView::open);
  connect(members_, &MemberList::changed, this, &AnalyseView::refresh);
  connect(members_, &MemberList::keep_requested, this, &AnalyseView::keep_vote);
  return plots;
}

void AnalyseView::show_page(const QString& title) {
  for (int tab = 0; tab < tabs_->count(); ++tab) {
    if (tabs_->tabText(tab) == title) tabs_->setCurrentIndex(tab);
  }
}

void AnalyseView::show_controls(const PageControls& controls, const Analysed& in) {
  const bool labelled = in.labelled();
  const bool paired = labelled && in.shown().size() > 1;
  const std::map<const QWidget*, bool> wanted = {{from_, paired && controls.from},
                                                 {to_, paired && controls.to},
                                                 {rightness_, labelled && controls.rightness},
                                                 {measure_, labelled && controls.measure},
                                                 {accuracy_, labelled && controls.trust},
                                                 {fit_split_, labelled && controls.trust},
                                                 {plotted_, labelled && controls.trust}};
  for (QLabel* caption : findChildren<QLabel*>()) {
    if (const auto box = wanted.find(caption->buddy()); box != wanted.end()) {
      caption->setVisible(box->second);
      caption->buddy()->setVisible(box->second);
    }
  }
}

void AnalyseView::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (event->spontaneous()) return;
  if (const auto detour = std::exchange(detour_, std::nullopt); detour && detour->opened == compared_.filter()) {
    attempt(this, [&] { compared_.set_filter(detour->typed, detour->search); });
  }
  refresh();
}

// Fitting on the split in view flatters it, so another comes first.
void AnalyseView::fill_splits() {
  const QString chosen = fit_split_->currentText();
  fit_split_->clear();
  for (const Split& split : compared_.catalogue().splits) {
    const auto has_answered = [&](std::size_t model) {
      return compared_.stored(model) && compared_.stored(model)->answered(split);
    };
    const bool labelled = std::ranges::any_of(split.sets, &QuestionSet::labelled);
    if (labelled && split.name != compared_.split().name && std::ranges::all_of(compared_.shown(), has_answered))
      fit_split_->addItem(qs(split.name));
  }
  fit_split_->addItem(qs(compared_.split().name));
  if (fit_split_->isVisible()) fit_split_->setCurrentText(chosen);
}

void AnalyseView::fill_pair() {
  fill_splits();
  for (QComboBox* box : {from_, to_}) {
    const QVariant chosen = box->currentData();
    box->clear();
    for (const std::size_t index : compared_.shown()) {
      const ComparedModel& model = compared_.comparison().model(index);
      box->addItem(compared_.mark(index).icon(), qs(model.name), qs(model.id));
    }
    box->setCurrentIndex(std::max(box->findData(chosen), 0));
  }
  if (to_->currentIndex() == from_->currentIndex() && to_->count() > 1)
    to_->setCurrentIndex(from_->currentIndex() == 0 ? 1 : 0);
}

Analysed AnalyseView::gather() const {
  Analysed in{compared_.comparison(), compared_.rows(), compared_.context()};
  for (const std::size_t model : in.comparison.all_models()) in.marks.push_back(compared_.mark(model));
  in.from = in.shown().at(from_->currentIndex());
  in.to = in.shown().at(to_->currentIndex());
  in.by_f1 = measure_->currentIndex() == 0;
  in.rightness = static_cast<Rightness>(rightness_->currentIndex());
  in.members = members_->members();
  for (const std::size_t shown : in.shown()) {
    const ModelScores* row = compared_.session().report()->find(in.comparison.model(shown).id, compared_.split());
    if (!row || row->answers.size() < 2) continue;
    std::ranges::copy_if(in.comparison.all_models(), std::back_inserter(in.seeds[shown]), [&](std::size_t model) {
      return std::ranges::count(row->answers, in.comparison.model(model).id, &StoredModel::id) > 0;
    });
  }
  in.accuracy = accuracy_->value();
  in.fit_split = fit_split_->currentText().toStdString();
  in.plot_datasets = plotted_->currentIndex() == 1;
  in.workspace = compared_.session().workspace();
  in.snapshot = compared_.session().snapshot();
  in.catalogue = compared_.catalogue();
  in.split = compared_.split();
  return in;
}

void AnalyseView::refresh() {
  if (!isVisible()) return;
  findChild<QWidget*>("header")->setVisible(!compared_.shown().empty() || !compared_.catalogue().splits.empty());
  if (compared_.shown().empty()) {
    return compared_.loading() ? show_message("Loading…", {})
                               : show_message("Nothing to analyse yet",
                                              "Launch an experiment, or import predictions from the File menu.");
  }
  if (compared_.rows().empty())
    return show_message("No question passes the filter", "Loosen it, or clear it to see every question.");

  Analysed in = gather();
  const AnalysePage* page = &analyse_pages()[tabs_->currentIndex()];
  show_controls(page->controls, in);
  if (page->without_labels && !in.labelled())
    return show_message("These questions have no labels", page->without_labels);
  background_.run(
      [page, in = std::move(in), workspace = compared_.session().workspace()]() mutable {
        in.saved_slices = saved_slices(workspace);
        return page->plots(in);
      },
      [this, page](Plots plots) { show_plots(std::move(plots), page->controls); });
}

void AnalyseView::show_plots(Plots plots, const PageControls& controls) {
  vote_ = std::move(plots.vote);
  for (auto& [name, rows] : plots.lists) compared_.name_list(name, std::move(rows));
  members_->setVisible(controls.members);
  plots.upper.warnings = plots.lower.warnings = compared_.warnings();
  upper_->show_sheet(std::move(plots.upper));
  lower_->show_sheet(std::move(plots.lower));
  if (QWidget* old = std::exchange(panel_, nullptr)) {
    old->hide();
    old->deleteLater();
  }
  if (plots.panel)
    cards_->insertWidget(1, panel_ = plots.panel(compared_, std::bind_front(&AnalyseView::open, this)), 1);
  body_->setCurrentIndex(1);
}

void AnalyseView::show_message(const QString& title, const QString& advice) {
  background_.cancel();
  message_->set_text(title, advice);
  body_->setCurrentWidget(message_);
}

void AnalyseView::keep_vote() {
  if (vote_ && !background_.busy()) compared_.add_model(*vote_);
}

void AnalyseView::open(const std::string& filter, const std::string& split) {
  if (background_.busy()) return;  // the plot on show is about to be replaced
  if (!split.empty()) return compared_.session().show_in_compare({.split = split, .filter = filter});
  if (vote_ && filter.find(filter_name(vote_->name) + '.') != std::string::npos) keep_vote();
  Detour detour{compared_.typed_filter(), compared_.search()};
  compared_.open_in_compare(filter_both(compared_.filter(), filter));
  detour.opened = compared_.filter();
  detour_ = std::move(detour);
}

}  // namespace outspan
