#include "core/analysis/io/export.h"
#include "core/analysis/trust/suspects.h"
#include "ui/analyse/pages.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

constexpr std::size_t most_listed = 2000;

std::vector<SheetCell> suspect_row(const Analysed& in, const Suspect& suspect) {
  const Question& question = in.comparison.question(suspect.row);
  const std::string filter =
      strf("id = {} and dataset = {}", filter_text(question.id), filter_name(in.comparison.dataset(suspect.row).name));
  const std::string_view answer = in.comparison.answer(suspect.model, suspect.row);
  return {label_cell(qs(question.text).simplified(), filter), label_cell(qs(gold_text(question)).simplified(), filter),
          label_cell(answer.empty() ? "no answer" : qs(answer).simplified(), filter), count_cell(suspect.votes, filter),
          suspect.confidence ? percent_bar(100 * *suspect.confidence, filter) : label_cell("not given", filter)};
}

}  // namespace

Plots suspects_page(Analysed& in) {
  const Suspects found = find_suspects(in.comparison, in.shown(), in.rows);
  Plots plots{{"Labels that may be wrong",
               "More than half of the shown models give one answer that is not the gold one, with a mean confidence of "
               "50% or more.",
               {{"Their answer"}, {"Questions"}, {"Of"}, {"Share, %, with 95% interval", 1}}},
              {"The questions",
               "Click one to read it in Compare, where R corrects its label or excludes it. Models that are alike also "
               "err alike.",
               {{"Question", 4}, {"Gold answer", 2}, {"The models' answer", 2}, {"Models"}, {"Confidence, %", 1}}}};
  Rows all;
  for (const bool overlaps : {false, true}) {
    const QString kind = overlaps ? "Other bounds" : "Other words";
    Rows rows;
    for (const Suspect& suspect : found.listed) {
      if (suspect.overlaps != overlaps) continue;
      if (rows.empty()) plots.lower.rows.push_back({{.text = kind, .strong = true}});
      rows.push_back(suspect.row);
      if (rows.size() <= most_listed) plots.lower.rows.push_back(suspect_row(in, suspect));
    }
    if (rows.size() > most_listed)
      plots.lower.rows.push_back(
          {{.text = counted(rows.size() - most_listed, "more question") + ": the count above opens them all"}});
    std::ranges::sort(rows);
    all.insert(all.end(), rows.begin(), rows.end());
    const std::string filter = plots.list(overlaps ? "suspect bounds" : "suspect answers", rows);
    plots.upper.rows.push_back({label_cell(kind), count_cell(rows.size(), filter),
                                count_cell(found.questions, "labelled"), share_bar(found.shares.at(overlaps), filter)});
  }
  std::ranges::sort(all);
  const std::string filter = plots.list("suspects", all);
  plots.upper.rows.push_back({label_cell("Either"), count_cell(all.size(), filter),
                              count_cell(found.questions, "labelled"), share_bar(found.share, filter)});
  return plots;
}

}  // namespace outspan
