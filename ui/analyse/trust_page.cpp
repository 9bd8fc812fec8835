#include <QGridLayout>
#include <QToolButton>

#include "core/analysis/trust/reliability.h"
#include "ui/analyse/pages.h"
#include "ui/charts/chart_view.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

// The shown models on one split, in the order in which they are shown.
struct TrustedSplit {
  std::string name;
  std::string elsewhere;  // the name again, unless this is the split in view
  Comparison comparison;
  Models models;
  std::vector<ConfidentAnswers> answers;
  std::vector<std::size_t> left_out;
};

struct Link {
  std::string filter;
  std::string split;
};

struct TrustFigure {
  Figure figure{.level_name = "calibrated"};
  std::vector<std::vector<Link>> links;  // by a line's source, and then its point
};

// The one in view, and then every other labelled split that all the models have answered.
std::vector<TrustedSplit> trusted_splits(const Analysed& in) {
  std::vector<TrustedSplit> splits{{in.split.name, "", in.comparison, in.shown()}};
  for (const Split& split : in.catalogue.splits) {
    std::vector<StoredModel> models;
    for (const std::size_t model : in.shown()) {
      if (in.stored(model) && in.stored(model)->answered(split)) models.push_back(*in.stored(model));
    }
    if (split.name == in.split.name || models.size() < in.shown().size() ||
        std::ranges::none_of(split.sets, &QuestionSet::labelled))
      continue;
    const Comparison comparison = load_comparison(in.workspace.value(), split, models);
    splits.push_back({split.name, split.name, comparison, comparison.all_models()});
  }
  for (TrustedSplit& split : splits) {
    const Rows rows = split.elsewhere.empty() ? in.rows : split.comparison.all_rows();
    for (const std::size_t model : split.models) {
      split.answers.push_back(confident_answers(split.comparison, model, rows));
      split.left_out.push_back(count_left_out(split.comparison, model, rows));
    }
  }
  return splits;
}

// A probability is stored as a float, which its decimal may lie just above.
std::string at_least(const std::string& term, double probability) {
  return strf("{} >= {}", term, std::min<double>(probability, static_cast<float>(probability)));
}

// One model on a split, or on one dataset of it.
struct TrustLine {
  const TrustedSplit& split;
  std::size_t shown;  // the model's place
  ModelMark mark;
  QString dataset;     // empty for the whole split
  std::string filter;  // that passes its questions
  ConfidentAnswers answers;
  Reliability raw = reliability_of(answers);

  std::string confidence() const { return model_term(split.comparison, split.models[shown], "confidence"); }
  QString model() const { return qs(split.comparison.model(split.models[shown]).name); }
};

std::vector<SheetCell> trust_row(const TrustLine& line, const Calibration& fit, std::optional<double> threshold) {
  const Coverage coverage = coverage_from(line.answers, threshold);
  const std::string answered = filter_both(line.filter, at_least(line.confidence(), threshold.value_or(1)));
  SheetCell model = label_cell(line.model(), line.filter);
  model.mark = line.mark;
  std::vector<SheetCell> row{
      model,
      label_cell(line.dataset.isEmpty() ? "all" : line.dataset, line.filter),
      count_cell(line.answers.size(), line.filter),
      number_cell(line.raw.confidence, 1, line.filter),
      number_cell(line.raw.accuracy.difference, 1, line.filter),
      share_bar(line.raw.ece, line.filter, line.mark),
      share_bar(reliability_of(line.answers, fit).ece, line.filter, line.mark),
      threshold ? number_cell(*threshold, 3, answered) : SheetCell{.shape = SheetCell::Shape::number, .text = "none"},
      share_bar(coverage.share, answered, line.mark),
      coverage.answered > 0 ? share_bar(coverage.accuracy, answered, line.mark) : SheetCell()};
  row[6].tip += qs(strf("\nTemperature {:.2f}, bias {:+.2f}", fit.temperature, fit.bias));
  for (SheetCell& cell : row) {
    cell.split = line.split.elsewhere;
    cell.faint = line.answers.size() < 30;
  }
  return row;
}

FigurePanel& panel_called(Figure& figure, const FigurePanel& blank) {
  const auto same = [&](const FigurePanel& it) { return it.title == blank.title && it.y_label == blank.y_label; };
  const auto found = std::ranges::find_if(figure.panels, same);
  return found != figure.panels.end() ? *found : figure.panels.emplace_back(blank);
}

void plot(const TrustLine& line, TrustFigure& plotted) {
  const QString title = line.dataset.isEmpty() ? qs(line.split.name) : qs(line.split.name) + ": " + line.dataset;
  FigureLine reliability{.name = line.model(), .stroke = {line.mark.index}, .source = plotted.links.size()};
  std::vector<Link>& bins = plotted.links.emplace_back();
  for (int bin = 0; const ConfidenceBin& it : line.raw.bins) {
    const std::string below = ++bin < 10 ? "not " + at_least(line.confidence(), bin / 10.0) : "";
    if (it.rows.empty()) continue;
    reliability.points.push_back({it.confidence, it.accuracy.difference});
    reliability.notes.push_back(counted(it.rows.size(), "question") +
                                qs(strf("; 95% interval {:.0f} to {:.0f}", it.accuracy.low, it.accuracy.high)));
    bins.push_back({filter_both(line.filter, filter_both(at_least(line.confidence(), (bin - 1) / 10.0), below)),
                    line.split.elsewhere});
  }
  const FigureLine ideal{.name = "calibrated", .points = {{0, 0}, {100, 100}}, .role = LineRole::level};
  panel_called(plotted.figure, {0, title, "Confidence, %", "EM", {ideal}}).lines.push_back(std::move(reliability));

  FigureLine risk{.name = line.model(), .stroke = {line.mark.index}, .source = plotted.links.size()};
  std::vector<Link>& levels = plotted.links.emplace_back();
  for (const RiskPoint& point : risk_curve(line.answers, 20)) {
    risk.points.push_back({point.coverage, point.risk.difference});
    risk.notes.push_back(counted(point.answered, "question") +
                         qs(strf(", from a probability of {:.3f}; 95% interval {:.0f} to {:.0f}", point.threshold,
                                 point.risk.low, point.risk.high)));
    levels.push_back({filter_both(line.filter, at_least(line.confidence(), point.threshold)), line.split.elsewhere});
  }
  panel_called(plotted.figure, {0, title, "Answered, %", "Wrong, %"}).lines.push_back(std::move(risk));
}

// The whole split, and then its datasets if it has several.
std::vector<TrustLine> lines_of(const TrustedSplit& split, std::size_t shown, ModelMark mark) {
  const Names datasets = split.comparison.dataset_names();
  const std::string rated = at_least(model_term(split.comparison, split.models[shown], "confidence"), 0);
  const std::string filter = filter_both("labelled", split.left_out[shown] > 0 ? rated : "");
  std::vector<TrustLine> lines{{split, shown, mark, "", filter, split.answers[shown]}};
  if (datasets.size() == 1) return lines;
  for (const std::string& name : datasets) {
    ConfidentAnswers own = split.answers[shown];
    std::erase_if(own, [&](const ConfidentAnswer& it) { return split.comparison.dataset(it.row).name != name; });
    if (!own.empty())
      lines.push_back(
          {split, shown, mark, qs(name), filter_both(filter, "dataset = " + filter_name(name)), std::move(own)});
  }
  return lines;
}

QWidget* chart_card(const std::shared_ptr<const TrustFigure>& plotted, const QuestionOpener& open) {
  auto* chart = new ChartView;
  chart->set_figure({plotted, &plotted->figure});
  chart->setMinimumHeight(230);
  chart->setFrameShape(QFrame::NoFrame);
  QObject::connect(chart, &ChartView::point_clicked, chart, [plotted, open](PointPlace place) {
    const std::optional<std::size_t> source = plotted->figure.panels[place.panel].lines[place.line].source;
    if (source) open(plotted->links[*source][place.point].filter, plotted->links[*source][place.point].split);
  });
  auto* save = new QToolButton;
  save->setText("Export…");
  save->setAutoRaise(true);
  QObject::connect(save, &QToolButton::clicked, chart, [chart] { chart->export_as("trust"); });
  auto* card = new Card;
  auto* grid = new QGridLayout(card);
  grid->setContentsMargins(6, 6, 6, 6);
  grid->addWidget(chart, 0, 0);
  grid->addWidget(save, 0, 0, Qt::AlignTop | Qt::AlignRight);
  return card;
}

QString trust_note(const Analysed& in, const TrustedSplit& fitted, const QStringList& left_out) {
  QString note = QString(
                     "ECE is the mean gap between confidence and EM, over ten bins. The threshold and the temperature "
                     "are fitted on %1, so its own rows are flattered.")
                     .arg(qs(fitted.name));
  if (fitted.elsewhere.empty()) note += " That is the split in view; choose another under Fit on, if there is one.";
  if (in.rows.size() < in.comparison.size()) note += " The filter narrows only " + qs(in.split.name) + ".";
  return left_out.empty() ? note : note + " Left out for lack of probabilities: " + left_out.join("; ") + ".";
}

}  // namespace

Plots trust_page(Analysed& in) {
  const std::vector<TrustedSplit> splits = trusted_splits(in);
  const auto named = std::ranges::find(splits, in.fit_split, &TrustedSplit::name);
  const TrustedSplit& fitted = named == splits.end() ? splits.front() : *named;
  const auto plotted = std::make_shared<TrustFigure>();
  std::map<std::pair<bool, std::size_t>, std::vector<std::vector<SheetCell>>>
      sections;  // whether by dataset; the split
  QStringList left_out;
  for (std::size_t shown = 0; shown < in.shown().size(); ++shown) {
    if (fitted.answers[shown].empty()) {
      left_out << in.name(in.shown()[shown]);
      continue;
    }
    const Calibration fit = fit_calibration(fitted.answers[shown], in.accuracy);
    const std::optional<double> threshold = threshold_for(fitted.answers[shown], in.accuracy);
    for (std::size_t split = 0; split < splits.size(); ++split) {
      if (const std::size_t count = splits[split].left_out[shown]; count > 0)
        left_out << in.name(in.shown()[shown]) + " on " + counted(count, "question") + " of " + qs(splits[split].name);
      if (splits[split].answers[shown].empty()) continue;
      const std::vector<TrustLine> lines = lines_of(splits[split], shown, in.marks[in.shown()[shown]]);
      for (const TrustLine& line : lines) {
        sections[{!line.dataset.isEmpty(), split}].push_back(trust_row(line, fit, threshold));
        if (lines.size() == 1 || line.dataset.isEmpty() != in.plot_datasets) plot(line, *plotted);
      }
    }
  }
  Plots plots{.lower = {QString("Calibration, and answering only where EM reaches %1").arg(in.accuracy),
                        trust_note(in, fitted, left_out),
                        {{"Model"},
                         {"Dataset"},
                         {"Questions"},
                         {"Confidence"},
                         {"EM"},
                         {"ECE", 1},
                         {"ECE after temperature", 1},
                         {"Threshold"},
                         {"Answered, %", 1},
                         {"Their EM", 1}}}};
  for (const auto& [place, rows] : sections) {
    plots.lower.rows.push_back(
        {{.text = qs(splits[place.second].name) + (place.first ? ", by dataset" : ""), .strong = true}});
    plots.lower.rows.insert(plots.lower.rows.end(), rows.begin(), rows.end());
  }
  std::ranges::stable_sort(plotted->figure.panels, {}, &FigurePanel::y_label);
  if (!sections.empty())
    plots.panel = [plotted](Compared&, const QuestionOpener& open) { return chart_card(plotted, open); };
  return plots;
}

}  // namespace outspan
