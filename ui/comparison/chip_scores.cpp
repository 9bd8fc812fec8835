#include "ui/comparison/chip_scores.h"

#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

Rows answered_rows(const Comparison& comparison, std::size_t model, Rows rows) {
  const std::vector<Judged>& answers = comparison.model(model).judged.answers;
  std::erase_if(rows, [&](Row row) { return answers[row].missing(); });
  return rows;
}

QString em_and_f1(const Scores& scores) {
  return qs(strf("EM {:.1f}  F1 {:.1f}", scores.em(), scores.f1()));
}

// The share of the other shown models' answers that are the same as this one's.
QString agreement(const Compared& compared, std::size_t model, const Rows& rows) {
  const Comparison& comparison = compared.comparison();
  std::size_t pairs = 0;
  std::size_t agreeing = 0;
  for (const std::size_t other : compared.shown()) {
    if (other == model) continue;
    for (const Row row : rows) {
      const Judged& theirs = comparison.judged(other, row);
      if (theirs.missing()) continue;
      ++pairs;
      if (theirs.key == comparison.judged(model, row).key) ++agreeing;
    }
  }
  return pairs == 0 ? "no labels" : qs(strf("agrees {:.1f}%", 100.0 * agreeing / pairs));
}

}  // namespace

ChipScores chip_scores(const Compared& compared, std::size_t model) {
  const Comparison& comparison = compared.comparison();
  const Rows& listed = compared.rows();
  const Rows answered = answered_rows(comparison, model, listed);
  const bool filtered = listed.size() < comparison.size();
  const Scores scores = comparison.scores(model, answered);

  ChipScores chip{.incomplete = answered.size() < listed.size()};
  if (answered.empty()) {
    chip.scores = listed.empty() ? "no questions" : "no answers";
  } else {
    chip.scores = scores.questions > 0 ? em_and_f1(scores) : agreement(compared, model, answered);
  }
  if (chip.incomplete) {
    chip.scope =
        "answered " + grouped(answered.size()) + " of " + grouped(listed.size()) + (filtered ? " filtered" : "");
  } else if (filtered) {
    chip.scope = grouped(listed.size()) + " filtered of " + grouped(comparison.size());
  } else {
    chip.scope = "all " + counted(listed.size(), "question");
  }

  QStringList lines{chip.scores + " on " + counted(answered.size(), "question")};
  if (chip.incomplete && scores.questions > 0) {
    lines << em_and_f1(comparison.scores(model, listed)) + " if those that it did not answer count as wrong";
  }
  if (filtered && comparison.labelled()) {
    const Rows all_answered = answered_rows(comparison, model, comparison.all_rows());
    lines << em_and_f1(comparison.scores(model, all_answered)) + " without the filter";
  }
  chip.explanation = lines.join('\n');
  return chip;
}

}  // namespace outspan
