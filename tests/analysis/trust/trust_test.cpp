#include "core/analysis/filter/weak_slices.h"
#include "core/analysis/filter/wording.h"
#include "core/analysis/statistics/clustered_mean.h"
#include "core/analysis/trust/reliability.h"
#include "core/analysis/trust/suspects.h"
#include "core/base/random.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

ConfidentAnswers answers_with(const std::vector<std::pair<double, bool>>& given) {
  ConfidentAnswers answers;
  for (const auto& [probability, right] : given)
    answers.push_back({probability, right, static_cast<Row>(answers.size()), answers.size()});
  std::ranges::stable_sort(answers, std::greater(), &ConfidentAnswer::probability);
  return answers;
}

bool near(double found, double wanted, double allowed = 1e-6) {
  return std::abs(found - wanted) < allowed;
}

// Five questions on each passage. The model's skill varies by passage, and is `weakness` lower on long passages' "who".
Comparison simulated(std::uint64_t seed, int passages, double weakness) {
  Random random(seed, "simulation");
  Dataset dataset{"made up"};
  Predictions predictions;
  for (int passage = 0; passage < passages; ++passage) {
    const std::size_t length = random.below(2000);
    dataset.passages.push_back({"", strf("Gold 1901 lead {} {}. {}", seed, passage, std::string(length, 'x'))});
    const double skill = 0.3 + 0.6 * random.uniform();
    for (int i = 0; i < 5; ++i) {
      const std::string word = Names{"Who", "What", "When"}[random.below(3)];
      ask(dataset, word + (random.chance(0.5) ? " is lead?" : " is tin made of?"),
          random.chance(0.5) ? "Gold" : "1901");
      const bool right = random.chance(skill - (word == "Who" && length > 1000 ? weakness : 0));
      predictions.push_back({{{right ? dataset.questions.back().answers[0].text : "lead"}}});
    }
  }
  Comparison comparison({dataset});
  comparison.add("model", {predictions});
  return comparison;
}

}  // namespace

class TrustTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void errorAndCoverageMatchASumByHand() {
    const ConfidentAnswers answers = answers_with(
        {{1, true}, {0.95, true}, {0.9, false}, {0.7, true}, {0.7, false}, {0.3, true}, {0.25, false}, {0, false}});
    // The bins miss by |2.85 - 2|, |1.4 - 1|, |0.3 - 1|, 0.25 and 0.
    QVERIFY(near(reliability_of(answers).ece.difference, 100 * 2.2 / 8));
    QCOMPARE(threshold_for(answers, 100), 0.95);
    QCOMPARE(threshold_for(answers, 75), 0.95);  // three of four are right, but the fourth ties with the fifth
    QCOMPARE(threshold_for(answers, 66), 0.3);
    QVERIFY(near(coverage_from(answers, 0.3).share.difference, 75));
    QVERIFY(!threshold_for(answers_with({{0.9, false}}), 50));
    QVERIFY(near(risk_curve(answers, 8).back().risk.difference, 50));
  }

  void answersWithoutAProbabilityDoNotDiluteTheError() {
    Comparison comparison(mills_and_films());
    const Predictions mills{{{{"Zoë", {}, 0.75F}}}, {{{"rye", {}, 0.75F}}}, {{{"rye and spelt"}}}, {}};
    comparison.add("half", {mills, Predictions(2)});
    const ConfidentAnswers answers = confident_answers(comparison, 0, comparison.all_rows());
    QVERIFY(near(reliability_of(answers).ece.difference, 25));
    QVERIFY(near(coverage_from(answers, 0.75).share.difference, 100));
    QCOMPARE(count_left_out(comparison, 0, comparison.all_rows()), 4);
  }

  void fitFindsTheTemperatureThatMadeTheAnswers() {
    Random random(1, "calibration");
    const Calibration truth{2.5, -0.4};
    std::vector<std::pair<double, bool>> given(20000);
    for (auto& [probability, right] : given) right = random.chance(truth.confidence(probability = random.uniform()));
    const ConfidentAnswers answers = answers_with(given);
    const Calibration fit = fit_calibration(answers, 70);
    QVERIFY2(near(fit.temperature, 2.5, 0.15) && near(fit.bias, -0.4, 0.05),
             strf("{} {}", fit.temperature, fit.bias).c_str());
    QVERIFY(reliability_of(answers).ece.low > 10 && reliability_of(answers, fit).ece.difference < 1.5);
    QVERIFY(std::isfinite(fit_calibration(answers_with({{1, true}, {0.5, true}}), 70).temperature));
  }

  void sharesHaveWilsonsIntervalAndPassagesWidenIt() {
    ClusteredMean apart;
    ClusteredMean together;
    for (int i = 0; i < 1000; ++i) {
      apart.add(i, i < 200);
      together.add(i / 100, i < 200);
    }
    // Wilson's interval for 200 of 1,000 is 17.64 to 22.59.
    QVERIFY(near(apart.share().low, 17.64, 0.01) && near(apart.share().high, 22.59, 0.01));
    QVERIFY(near(together.error(), std::sqrt(0.2 * 0.8 / 9)));
  }

  void seedsThatDisagreeWidenAnInterval() {
    Comparison comparison(mills_and_films());
    const Names right{"Zoë", "1902", "rye and spelt", "São Paulo", "Ben", "two"};
    for (const bool knows : {false, true, false, true}) add_model(comparison, "seed", knows ? right : Names(6, "no"));
    // Every passage gains alike, so any width comes from the seeds.
    const Interval alike = paired_difference(comparison, Models{0}, Models{1, 3}, comparison.all_rows()).em;
    const Interval unlike = paired_difference(comparison, Models{0}, Models{1, 2}, comparison.all_rows()).em;
    QCOMPARE(alike.low, 100);
    QVERIFY(unlike.difference == 50 && !unlike.conclusive());
  }

  void plantedWeaknessIsFoundAndItsFilterPicksItsQuestions() {
    const Comparison comparison = simulated(0, 600, 0.5);
    const WeakSlice slice = SliceFinder(comparison, {}, comparison.all_rows()).find({0}).at(0);
    QVERIFY(slice.confirmed && slice.gap.high < -25);
    VERIFY_CONTAINS(slice.filter, "question.word = who");
    VERIFY_CONTAINS(slice.filter, "passage.length >= ");
    QCOMPARE(std::ssize(filter_rows(comparison, slice.filter, {})), slice.questions);
  }

  void dataWithNoRealDifferenceYieldsNoSlice() {
    int tried = 0;
    int confirmed = 0;
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
      const Comparison comparison = simulated(seed, seed % 2 == 0 ? 40 : 150, 0);
      for (const WeakSlice& slice : SliceFinder(comparison, {}, comparison.all_rows()).find({0})) {
        ++tried;
        confirmed += slice.confirmed;
      }
    }
    QVERIFY(tried > 60);
    QVERIFY2(confirmed <= 1, std::to_string(confirmed).c_str());
  }

  void termsDescribeAShiftOfDomain() {
    const Comparison comparison = three_models();
    const Dataset training{"", {{"", "Zoë built a MILL."}}};
    const FilterContext context{.wordings =
                                    std::make_shared<Wordings>(comparison, [&] { return std::vector{training}; })};
    QCOMPARE(filter_rows(comparison, "overlap = 100", context), Rows({0, 5}));
    QCOMPARE(filter_rows(comparison, "answer.kind = name", context), Rows({0, 3, 4}));
    QCOMPARE(filter_rows(comparison, "answer.kind = date or answer.kind = number", context), Rows({1, 5}));
    // Of built, mill, zoë, built, mill and 1902, only the last is new.
    QCOMPARE(filter_rows(comparison, "unseen > 16 and unseen < 17", context), Rows({0}));
    QCOMPARE(filter_rows(comparison, "unseen >= 0", {}), Rows());
  }

  void suspectsNeedAConfidentMajority() {
    const Comparison plain = three_models();
    const Suspects found = find_suspects(plain, plain.all_models(), plain.all_rows());
    QCOMPARE(found.listed.size(), 1);
    QVERIFY(found.listed[0].row == 4 && found.listed[0].votes == 2 && !found.listed[0].overlaps);
    QVERIFY(find_suspects(plain, {0}, plain.all_rows()).listed.empty());

    Comparison sure({mills_and_films()[1]});
    for (const float probability : {0.9F, 0.3F})
      sure.add("model", {{{{{"Ada", Span{0, 3}, probability}}}, {{{"boats", {}, 0.4F}}}}});
    QCOMPARE(find_suspects(sure, {0, 1}, sure.all_rows()).listed.size(), 1);
    QVERIFY(find_suspects(sure, {0, 1}, sure.all_rows(), 0.7).listed.empty());
  }
};

OUTSPAN_TEST(TrustTest);
#include "trust_test.moc"
