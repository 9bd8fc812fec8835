#include "core/analysis/filter/slices.h"

#include <algorithm>
#include <map>

#include "core/analysis/filter/filter.h"

namespace outspan {
namespace {

// Ranges of one number. Each starts at an edge and stops short of the next.
struct Bins {
  std::string term;
  std::vector<int> edges;
  Names labels;
  double (*value)(const Facts&);  // negative where it is unknown
};

Bins bins_of(Facet facet) {
  if (facet == Facet::passage_length) {
    return {"passage.length",
            {0, 250, 500, 750, 1000, 1500, 2000, 3000, 5000},
            {"< 250", "250–499", "500–749", "750–999", "1000–1499", "1500–1999", "2000–2999", "3000–4999", "5000+"},
            [](const Facts& facts) -> double { return facts.passage_length; }};
  }
  if (facet == Facet::answer_length) {
    return {"answer.length",
            {1, 2, 3, 4, 6, 11},
            {"1 word", "2 words", "3 words", "4–5 words", "6–10 words", "11+ words"},
            [](const Facts& facts) -> double { return facts.answer_words; }};
  }
  return {"answer.position",
          {0, 20, 40, 60, 80},
          {"0–20%", "20–40%", "40–60%", "60–80%", "80–100%"},
          [](const Facts& facts) -> double { return facts.answer_position; }};
}

std::vector<Slice> binned(const Comparison& comparison, const Bins& bins, std::span<const Row> rows) {
  std::vector<Slice> slices;
  for (std::size_t i = 0; i < bins.edges.size(); ++i) {
    const std::string from = bins.edges[i] > 0 ? strf("{} >= {}", bins.term, bins.edges[i]) : "";
    const std::string to = i + 1 < bins.edges.size() ? strf("{} < {}", bins.term, bins.edges[i + 1]) : "";
    slices.push_back({bins.labels[i], filter_both(from, to)});
  }
  for (const Row row : rows) {
    const double value = bins.value(comparison.facts(row));
    const auto edges_reached = std::ranges::upper_bound(bins.edges, value) - bins.edges.begin();
    if (edges_reached > 0) slices[edges_reached - 1].rows.push_back(row);
  }
  return slices;
}

std::string pattern_label(const Names& right_models, std::size_t model_count) {
  if (right_models.empty()) return "No model is right";
  if (right_models.size() == model_count) return "Every model is right";
  const char* verb = right_models.size() > 1 ? "are" : "is";
  return strf("Only {} {} right", join(right_models, "and"), verb);
}

}  // namespace

std::vector<Slice> slice_by(const Comparison& comparison, Facet facet, std::span<const Row> rows) {
  std::vector<Slice> slices;
  if (facet == Facet::dataset) {
    for (const std::string& name : comparison.dataset_names())
      slices.push_back({name, "dataset = " + filter_name(name)});
    for (const Row row : rows)
      std::ranges::find(slices, comparison.dataset(row).name, &Slice::label)->rows.push_back(row);
  } else if (facet == Facet::question_word) {
    for (const std::string& word : names_of(QuestionWord{}))
      slices.push_back({word, "question.word = " + filter_name(word)});
    for (const Row row : rows) {
      const auto word = static_cast<std::size_t>(comparison.facts(row).word);
      slices[word].rows.push_back(row);
    }
  } else {
    slices = binned(comparison, bins_of(facet), rows);
  }
  std::erase_if(slices, [](const Slice& slice) { return slice.rows.empty(); });
  return slices;
}

std::string model_term(const Comparison& comparison, std::size_t model, std::string_view property) {
  return strf("{}.{}", filter_name(comparison.model(model).name), property);
}

bool is_right(const Comparison& comparison, std::size_t model, Row row, Rightness rightness) {
  if (!comparison.judged(model, row).correct()) return false;
  const Question& question = comparison.question(row);
  if (rightness == Rightness::correct || question.unanswerable) return true;
  const std::string_view answer = comparison.answer(model, row);
  return std::ranges::count(question.answers, answer, &Answer::text) > 0;
}

std::vector<Pattern> right_patterns(const Comparison& comparison, const Models& models, std::span<const Row> rows,
                                    Rightness rightness) {
  std::map<std::vector<bool>, Rows> groups;
  std::vector<bool> right(models.size());
  bool unlabelled = false;
  for (const Row row : rows) {
    if (!comparison.question(row).labelled()) {
      unlabelled = true;
      continue;
    }
    for (std::size_t i = 0; i < models.size(); ++i) right[i] = is_right(comparison, models[i], row, rightness);
    groups[right].push_back(row);
  }
  std::vector<Pattern> patterns;
  for (auto& [members, group] : groups) {
    Names right_models;
    std::string right_terms;
    std::string wrong_terms;
    for (std::size_t i = 0; i < models.size(); ++i) {
      const std::string term = model_term(comparison, models[i], name_of(rightness));
      if (members[i]) {
        right_models.push_back(comparison.model(models[i]).name);
        right_terms = filter_both(right_terms, term);
      } else {
        wrong_terms = filter_both(wrong_terms, "not " + term);
      }
    }
    // No model is right on an unlabelled question either.
    if (right_models.empty() && unlabelled) right_terms = "labelled";
    Slice slice{.label = pattern_label(right_models, models.size()),
                .filter = filter_both(right_terms, wrong_terms),
                .rows = std::move(group)};
    patterns.push_back({members, std::move(slice)});
  }
  std::ranges::stable_sort(patterns, std::greater(), [](const Pattern& pattern) { return pattern.slice.rows.size(); });
  return patterns;
}

double mean_passage_length(const Comparison& comparison, std::span<const Row> rows) {
  double sum = 0;
  for (const Row row : rows) sum += comparison.facts(row).passage_length;
  return rows.empty() ? 0 : sum / static_cast<double>(rows.size());
}

}  // namespace outspan
