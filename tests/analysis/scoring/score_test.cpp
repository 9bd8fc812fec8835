#include "core/analysis/scoring/ensemble.h"
#include "core/analysis/statistics/statistics.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "core/data/formats/csv.h"
#include "core/data/read.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Prediction said(const std::string& text, std::optional<float> probability = {}) {
  return {{{text, std::nullopt, probability}}};
}

std::string winner(const std::vector<Prediction>& answers) {
  std::vector<Member> members;
  members.reserve(answers.size());
  for (const Prediction& answer : answers) members.push_back({"member", {answer}});
  return majority_vote(members).front().candidates.front().text;
}

// Model 0 is always wrong; model 1 is right where `right` says.
Comparison two_models(int passages, int questions_each, const std::function<bool(int passage, int question)>& right) {
  Dataset dataset{"d"};
  Names answers;
  for (int p = 0; p < passages; ++p) {
    dataset.passages.push_back({"", "yes no " + std::to_string(p)});
    for (int q = 0; q < questions_each; ++q) {
      ask(dataset, "?", "yes");
      answers.push_back(right(p, q) ? "yes" : "no");
    }
  }
  Comparison comparison({dataset});
  add_model(comparison, "a", Names(answers.size(), "no"));
  add_model(comparison, "b", answers);
  return comparison;
}

}  // namespace

class ScoreTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void scoresEqualPythonsOnAwkwardText() {
    for (const Json& pair : read_json(fixture("scores/pairs.json"))) {
      const std::string normal = normalize_answer(pair[1].get<std::string>());
      QCOMPARE(normal, pair[2].get<std::string>());
      const Match match = Gold({.answers = {{pair[0].get<std::string>()}}}, /*squad2=*/false).match(normal);
      QCOMPARE(match.exact, pair[3].get<bool>());
      QVERIFY(std::abs(match.f1 - pair[4].get<double>()) < 1e-5);
    }
  }

  void realPredictionsGetTheirKnownScores() {
    SKIP_WITHOUT_REAL_DATA();
    const std::vector<Dataset> squad = read_datasets({real_data() / "indomain/val/squad"});
    const std::vector<Dataset> ood = read_datasets({real_data() / "robustqa/oodomain_val"});
    const Path folder = real_data() / "predictions";
    const Table known = parse_table(read_file(folder / "SCORES.tsv"), "SCORES.tsv", {{"file"}});
    QVERIFY(known.rows.size() >= 17);
    for (const auto& [line, cells] : known.rows) {
      const std::vector<Dataset>& datasets = cells[0].starts_with("squad_dev") ? squad : ood;
      const PlacedAnswers placed = place_answers(read_answer_set(folder / cells[0]), datasets);
      Scores scores;
      for (std::size_t i = 0; i < datasets.size(); ++i) scores += score(datasets[i], placed.predictions[i]);
      QCOMPARE(strf("{} {:.2f} {:.2f}", cells[0], scores.em(), scores.f1()),
               strf("{} {} {}", cells[0], cells[1], cells[2]));
    }
  }

  void unanswerableQuestionsFollowSquad2() {
    const Dataset dataset{"d",
                          {{}},
                          {{.unanswerable = true},
                           {.unanswerable = true},
                           {.answers = {{"."}, {"rye"}}},
                           {.unanswerable = true},
                           {.id = "unlabelled"}}};
    const Scores scores = score(dataset, {said(""), said("rye"), said(""), {}, said("x")});
    QCOMPARE(scores.questions, 4);
    QCOMPARE(scores.missing, 1);
    QCOMPARE(scores.em(), 25);
    QCOMPARE(scores.f1(), 25);
  }

  void everyKindOfErrorIsToldApart() {
    Dataset dataset{"d",
                    {{"", "Ice came first. Dr. Ross sold red apple pies and tea daily. Snow fell on apple trees."}}};
    ask(dataset, "?", "red apple pies");
    const std::string& passage = dataset.passages[0].text;
    const auto kind = [&](const std::string& text, bool out_of_reach = false) {
      const bool there = !text.empty() && passage.find(text) != std::string::npos;
      const Candidate candidate{text, there ? std::optional(span_in(passage, text)) : std::nullopt};
      return name_of(judge(dataset, 0, {.candidates = {candidate}, .gold_out_of_reach = out_of_reach}).kind);
    };
    QCOMPARE(kind("The red apple pies."), "correct");
    QCOMPARE(kind("sold red apple pies"), "too_long");
    QCOMPARE(kind("apple pies"), "too_short");
    QCOMPARE(kind("pple pi"), "too_short");
    QCOMPARE(kind("pies and tea"), "overlapping");
    QCOMPARE(kind("Dr"), "same_sentence");
    QCOMPARE(kind("Ice"), "earlier_sentence");
    QCOMPARE(kind("apple trees"), "later_sentence");
    QCOMPARE(kind("Ice", true), "out_of_reach");
    QCOMPARE(kind("red apple pies", true), "correct");
    QCOMPARE(kind(""), "abstained");
    QCOMPARE(kind("3-Mar"), "not_in_passage");
    QVERIFY(judge(dataset, 0, {}).missing());
    QCOMPARE(gold_rank(dataset.questions[0], {{{"tea"}, {"Red apple pies"}}}), 2);
    dataset.questions[0].answers.clear();
    QCOMPARE(kind("Ice"), "unlabelled");
    QVERIFY(!judge(dataset, 0, said("Ice")).wrong());
    dataset.questions[0].unanswerable = true;
    QCOMPARE(kind("Ice"), "should_abstain");
    QCOMPARE(kind(""), "correct");
  }

  void voteCountsNormalFormsAndBreaksTiesAsStated() {
    QCOMPARE(winner({said("rye"), said("The Mill"), said("mill.")}), "The Mill");
    QCOMPARE(winner({said("rye"), said("mill")}), "rye");
    QCOMPARE(winner({said("rye", 0.4F), said("mill", 0.5F)}), "mill");
    QCOMPARE(winner({said("rye"), said("mill", 0.5F)}), "rye");
    QCOMPARE(winner({said("rye", 0.9F), said("mill", 0.1F), said("mill", 0.1F)}), "mill");
    QCOMPARE(winner({{}, {}, said("mill")}), "mill");
    QCOMPARE(winner({said("rye"), said(""), said("")}), "");
  }

  void summedProbabilitiesCanBeatEveryFirstChoice() {
    const Candidate second{"mill", Span{4, 8}, 0.4F};
    const std::vector<Member> members = {{"a", {{{{"rye", Span{0, 3}, 0.6F}, second}}}},
                                         {"b", {{{{"rye", Span{9, 12}, 0.6F}, second}}}}};
    const Prediction summed = sum_probabilities(members).front();
    QCOMPARE(summed.candidates.front(), second);
    QCOMPARE(summed.votes, (std::vector<Vote>{{"a", "rye"}, {"b", "rye"}}));
    VERIFY_CONTAINS(error_of([] { sum_probabilities({{"plain", {said("x")}}}); }), "plain has no probabilities");
  }

  void ensembleStatisticsMatchAHandCount() {
    Comparison comparison = three_models();
    const Rows rows = comparison.all_rows();
    const EnsembleStatistics statistics = ensemble_statistics(comparison, {0, 1, 2}, rows);
    QCOMPARE(statistics.em.mean, 100.0 * (2 + 4 + 4) / 18);
    QCOMPARE(statistics.em.sd, 100 * std::sqrt(4.0 / 3) / 6);
    QCOMPARE(statistics.unanimous, 100.0 / 6);
    QCOMPARE(statistics.clear_majority, 400.0 / 6);
    QCOMPARE(statistics.vote.exact_sum, 4);
    QCOMPARE(statistics.oracle.em(), 100);

    const std::size_t vote = comparison.add(voted_model(comparison, {0, 1, 2}, "baseline"));
    QCOMPARE(comparison.model(vote).name, "baseline (2)");
    QCOMPARE(comparison.scores(vote, rows).f1(), statistics.vote.f1());
    for (const Row row : rows)
      QCOMPARE(comparison.prediction(vote, row).candidates[0].text, comparison.answer(vote, row));
    QCOMPARE(comparison.prediction(vote, 5).votes.size(), 2);
  }

  void intervalMatchesTheBinomialAndCountsPassagesNotQuestions() {
    for (const int questions_each : {1, 8}) {
      const Comparison comparison = two_models(400, questions_each, [](int passage, int) { return passage % 2 == 0; });
      const Difference difference = paired_difference(comparison, 0, 1, comparison.all_rows());
      QCOMPARE(difference.em.difference, 50);
      QCOMPARE(difference.passages, 400);
      QCOMPARE(difference.wins, 200 * questions_each);
      // 1.96 × √(0.25 / 400) is 4.9 points, however often each passage's result is repeated.
      QVERIFY(std::abs(difference.em.low - 45.1) < 0.3 && std::abs(difference.f1.high - 54.9) < 0.3);
    }
  }

  void intervalIsSymmetricAndIgnoresOrder() {
    const Comparison comparison = two_models(12, 3, [](int p, int q) { return Random(p, "right", q).chance(0.3); });
    Rows rows = comparison.all_rows();
    const Difference forward = paired_difference(comparison, 0, 1, rows);
    Random(0, "rows").shuffle(rows);
    const Difference backward = paired_difference(comparison, 1, 0, rows);
    QCOMPARE(backward.em.low, -forward.em.high);
    QCOMPARE(backward.losses, forward.wins);
    QVERIFY(!paired_difference(comparison, 1, 1, rows).f1.conclusive());
    QCOMPARE(paired_difference(comparison, Models{0}, Models{0, 1}, rows).em.difference, forward.em.difference / 2);
  }

  void onePassageIsNeverConclusive() {
    const Comparison comparison = two_models(1, 50, [](int, int) { return true; });
    QVERIFY(!paired_difference(comparison, 0, 1, comparison.all_rows()).em.conclusive());
  }
};

OUTSPAN_TEST(ScoreTest);
#include "score_test.moc"
