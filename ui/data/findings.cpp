#include "ui/data/findings.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QTreeView>
#include <array>

#include "ui/charts/chart_view.h"
#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/common/widgets.h"
#include "ui/data/data_browser.h"
#include "ui/data/rows_model.h"

namespace outspan {
namespace {

enum Tab { browse_tab, lengths_tab, problems_tab, shared_tab };

QWidget* page_of(QWidget* head, QWidget* body) {
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(6, 6, 6, 6);
  column->addWidget(head, 0, Qt::AlignLeft);
  column->addWidget(body, 1);
  return page;
}

// The share of the lengths that are at most x, which needs no choice of bins.
std::vector<FigurePoint> cumulative(const std::vector<int>& sorted) {
  std::vector<FigurePoint> points;
  for (auto next = sorted.begin(); next != sorted.end();) {
    const int length = *next;
    next = std::upper_bound(next, sorted.end(), length);
    const double share = static_cast<double>(next - sorted.begin()) / static_cast<double>(sorted.size());
    if (length > 0) points.push_back({static_cast<double>(length), 100 * share});
  }
  return points;
}

}  // namespace

Findings::Findings(QWidget* parent)
    : QTabWidget(parent),
      browser_(new DataBrowser),
      length_of_(new QComboBox),
      lengths_(new ChartView),
      problem_rows_(new RowsModel({"Dataset", "Problem"}, this)),
      shared_rows_(new RowsModel({"In", "And in", "Passage"}, this)) {
  QTreeView* problems = problem_rows_->make_view("Problems");
  QTreeView* shared = shared_rows_->make_view("Shared passages");
  length_of_->addItems({"Passages", "Questions", "Answers"});
  addTab(browser_, "Browse");
  addTab(page_of(length_of_, lengths_), "Lengths");
  addTab(page_of(muted_label("Your files are never changed. Double-click a row to see its question."), problems),
         "Problems");
  addTab(page_of(muted_label(
                     "A model that trained on a passage has an edge on its questions. Double-click a row to read it."),
                 shared),
         "Shared passages");

  connect(length_of_, &QComboBox::currentIndexChanged, this, &Findings::draw_lengths);
  connect(problems, &QTreeView::activated, this, [this](const QModelIndex& index) {
    const Finding finding = problems_[index.row()];
    if (finding.problem) follow(finding.dataset, finding.problem->question);
  });
  connect(shared, &QTreeView::activated, this, [this](const QModelIndex& index) {
    follow(survey_->shared[index.row()].second, survey_->shared[index.row()].question);
  });
}

void Findings::set_survey(std::shared_ptr<const DataSurvey> survey) {
  survey_ = std::move(survey);
  problems_.clear();
  for (std::size_t i = 0; i < survey_->datasets.size(); ++i) {
    const SurveyedFile* contents = survey_->datasets[i].contents.get();
    if (!contents) {
      problems_.insert(problems_.begin(), {i, nullptr, survey_->datasets[i].failure});
      continue;
    }
    const DataReport& report = contents->checked.report;
    for (const std::string& warning : report.warnings) problems_.push_back({i, nullptr, warning});
    for (const Problem& problem : report.problems) problems_.push_back({i, &problem, problem.message});
  }
  problem_rows_->set_rows(problems_.size(), [this](std::size_t row, int column) {
    const OpenedDataset& dataset = survey_->datasets[problems_[row].dataset];
    return column == 0 ? qs(dataset.title()) : qs(problems_[row].message);
  });
  shared_rows_->set_rows(survey_->shared.size(), [this](std::size_t row, int column) {
    const SharedPassage& shared = survey_->shared[row];
    if (column < 2) return qs(survey_->datasets[column == 0 ? shared.first : shared.second].title());
    const Dataset& dataset = survey_->datasets[shared.second].contents->checked.dataset;
    return qs(dataset.passage_of(dataset.questions[shared.question]));
  });
  setTabText(problems_tab, QString("Problems (%1)").arg(problems_.size()));
  setTabText(shared_tab, QString("Shared passages (%1)").arg(survey_->shared.size()));
  draw_lengths();
}

void Findings::browse(std::size_t dataset) {
  browser_->set_dataset(survey_->datasets.at(dataset).contents);
}

void Findings::follow(std::size_t dataset, std::size_t question) {
  Q_EMIT dataset_followed(dataset);
  browse(dataset);
  browser_->go_to(question);
  setCurrentIndex(browse_tab);
}

void Findings::draw_lengths() {
  constexpr std::array lists{&Lengths::passages, &Lengths::questions, &Lengths::answers};
  FigurePanel panel{
      .title = length_of_->currentText() + " by length", .x_label = "Words", .y_label = "% this long or shorter"};
  Names names;  // a dataset keeps its colour, and a role its dash
  Names roles;
  const auto index_in = [](Names& seen, const std::string& name) {
    add_once(seen, name);
    return static_cast<int>(std::ranges::find(seen, name) - seen.begin());
  };
  for (const OpenedDataset& dataset : survey_->datasets) {
    if (!dataset.contents) continue;
    FigureLine line{qs(dataset.title()),
                    {index_in(names, dataset_name(dataset.file)), index_in(roles, dataset.role)},
                    cumulative(dataset.contents->lengths.*lists.at(length_of_->currentIndex()))};
    if (!line.points.empty()) panel.lines.push_back(std::move(line));
  }
  lengths_->set_zoom(std::nullopt);
  lengths_->set_figure(std::make_shared<const Figure>(std::vector{std::move(panel)}, /*log_x=*/true));
}

}  // namespace outspan
