#include <ranges>

#include "core/data/probe/probes.h"
#include "ui/analyse/probe_browser.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

// For each test, the latest that has finished on these answers.
std::vector<const PlannedProbe*> probes_of(const Analysed& in, const StepId& answers) {
  std::vector<const PlannedProbe*> found;
  for (const Run& run : in.snapshot->runs | std::views::reverse) {
    if (run.archived || !run.plan->probes) continue;
    for (const PlannedProbe& probe : *run.plan->probes) {
      const bool wanted = probe.before == answers && std::ranges::count(found, probe.test, &PlannedProbe::test) == 0;
      if (wanted && is_finished(in.workspace.value().steps(), probe)) found.push_back(&probe);
    }
  }
  return found;
}

class TestGatherer {
 public:
  explicit TestGatherer(const Analysed& in) : in_(in) {
    for (const std::size_t model : in.shown()) {
      const StoredModel* stored = in.stored(model);
      Row first_row = 0;
      for (std::size_t set = 0; stored && set < in.split.sets.size(); ++set) {
        const Dataset& dataset = in.comparison.datasets()[set];
        if (const auto answers = stored->answers.find(in.split.sets[set].id); answers != stored->answers.end()) {
          for (const PlannedProbe* probe : probes_of(in, answers->second.step)) add(model, *probe, dataset, first_row);
        }
        first_row += dataset.questions.size();
      }
    }
  }

  std::vector<ProbedTest> tests;
  Models models;  // that took any

 private:
  void add(std::size_t model, const PlannedProbe& probe, const Dataset& dataset, Row first_row) {
    if (std::ranges::count(models, model) == 0) models.push_back(model);
    auto test = std::ranges::find(tests, probe.test, &ProbedTest::name);
    if (test == tests.end()) test = tests.insert(test, {probe.test});
    const ProbeOutcome outcome = probe_outcome(in_.workspace.value().steps(), probe, dataset);
    for (std::size_t i = 0; i < outcome.pairs.size(); ++i) {
      const Row row = first_row + outcome.pairs[i].source;
      if (!std::ranges::binary_search(in_.rows, row)) continue;
      const Question& question = outcome.edited.questions[i];
      const std::string& passage = outcome.edited.passage_of(question);
      const auto [place, fresh] =
          places_.try_emplace({probe.test, row, text_key(question.text + passage)}, test->examples.size());
      if (fresh) test->examples.push_back({row, question, passage});
      test->examples[place->second].answers.push_back({model, outcome.pairs[i]});
    }
  }

  const Analysed& in_;
  std::map<std::tuple<std::string, Row, std::uint64_t>, std::size_t> places_;  // among its test's examples
};

Rows in_order(Rows rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

void add_cells(std::vector<SheetCell>& cells, const Analysed& in, const ProbedTest& test, std::size_t model,
               Plots& plots) {
  std::vector<ProbeOutcome::Pair> pairs;
  Rows changed;
  Rows rescored;
  for (const ProbedTest::Example& example : test.examples) {
    const auto own = std::ranges::find(example.answers, model, &ProbedTest::Answered::model);
    if (own == example.answers.end()) continue;
    pairs.push_back(own->pair);
    if (own->pair.changed) changed.push_back(example.row);
    if (own->pair.before.f1 != own->pair.after.f1) rescored.push_back(example.row);
  }
  const ProbeSummary summary = summarise(pairs);
  const std::string name = strf("{}: {}", in.comparison.model(model).name, test.name);
  cells.push_back(pairs.empty()
                      ? SheetCell()
                      : share_bar(summary.changed, plots.list(name + " changed", in_order(changed)), in.marks[model]));
  cells.back().tip += ", of " + counted(pairs.size(), "question");
  cells.push_back(summary.before.questions == 0 ? SheetCell()
                                                : interval_cell(summary.difference, summary.difference.f1,
                                                                plots.list(name + " rescored", in_order(rescored))));
  cells.back().tip.prepend(qs(strf("F1 {:.2f} before, and {:.2f} after.\n", summary.before.f1(), summary.after.f1())));
}

}  // namespace

Plots probes_page(Analysed& in) {
  TestGatherer gathered(in);
  Plots plots{{"Behavioural tests",
               "For each model: the percentage of its answers that an edit changed, and then the change in F1, with "
               "95% intervals.",
               {{"Test"}, {"Questions"}}}};
  Sheet& sheet = plots.upper;
  for (const std::size_t model : gathered.models)
    sheet.columns.insert(sheet.columns.end(),
                         {in.model_column(model, 2), {in.marks[model].letter() + ": F1 change", 3}});
  const std::vector<ProbeFacts> built_in = built_in_probes();
  for (const ProbedTest& test : gathered.tests) {
    Rows rows;
    for (const ProbedTest::Example& example : test.examples) rows.push_back(example.row);
    rows = in_order(rows);
    const std::string filter = plots.list(test.name, rows);
    std::vector<SheetCell>& cells =
        sheet.rows.emplace_back(std::vector{label_cell(qs(test.name), filter), count_cell(rows.size(), filter)});
    if (const auto facts = std::ranges::find(built_in, test.name, &ProbeFacts::name); facts != built_in.end())
      cells[0].tip = qs(facts->does);
    for (const std::size_t model : gathered.models) add_cells(cells, in, test, model, plots);
  }
  if (gathered.tests.empty()) {
    sheet = {sheet.title,
             "They edit each question or passage, to see which answers survive. No shown model has taken them on this "
             "split: press Run tests."};
  } else if (gathered.models.size() < in.shown().size()) {
    sheet.note += " Not every shown model has taken them: press Run tests.";
  }
  std::erase_if(gathered.tests, [](const ProbedTest& test) { return test.examples.empty(); });
  plots.panel = [tests = std::move(gathered.tests)](Compared& compared, const QuestionOpener&) {
    return new ProbeBrowser(compared, tests);
  };
  return plots;
}

}  // namespace outspan
