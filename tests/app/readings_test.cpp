#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/excerpt.h"
#include "core/data/write.h"
#include "core/text/tokenizer.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// One question on a passage of many windows, and an unanswerable one on a single sentence.
Dataset long_and_short() {
  std::string passage;
  for (int i = 0; i < 60; ++i) passage += strf("The ferry to {} leaves at {}. ", i % 2 == 0 ? "Orsk" : "Tellin", i);
  return {"ferries",
          {{"", passage}, {"", "The mill was a school."}},
          {{"long", "When does the ferry leave?", 0}, {"short", "Who built the mill?", 1, {}, true}}};
}

Predictions predicted(const Dataset& dataset, Names options) {
  const TempDir folder;
  write_squad(folder / "data.json", dataset);
  options.insert(options.begin(), {"predict", "--model", tiny_model(), folder / "data.json", "--candidates-file",
                                   folder / "best.json", "-o", folder / "answers.json"});
  const Outcome outcome = run_outspan(options);
  if (outcome.status != 0) throw Error(outcome.err);
  return load_predictions(folder / "best.json", dataset);
}

double probability_of(const Prediction& prediction, std::optional<Span> span) {
  const auto found = std::ranges::find(prediction.candidates, span, &Candidate::span);
  return found == prediction.candidates.end() ? 0 : found->probability.value();
}

}  // namespace

class ReadingsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void probabilityIsTheMeanOfReadingThePassageAndEachExcerpt() {
    const Dataset dataset = long_and_short();
    const std::string& passage = dataset.passages[0].text;
    const Predictions once = predicted(dataset, {});
    const std::vector<Span> tokens = Tokenizer::load(tiny_model()).encode(passage).spans;
    const auto count = [&](Span part) {
      return std::ranges::count_if(tokens, [&](Span it) { return it.overlaps(part); });
    };
    Predictions readings{once[0]};
    for (const std::size_t most : excerpt_tokens) {
      const PassageExcerpt excerpt(passage, once[0], most, count);
      QVERIFY(!excerpt.whole());
      Dataset shortened = dataset;
      shortened.passages[0].text = excerpt.text();
      readings.push_back(excerpt.in_passage(predicted(shortened, {})[0]));

      const Predictions mean = predicted(dataset, {"--readings", std::to_string(readings.size())});
      QCOMPARE(mean[0].candidates.size(), 20);
      for (const Candidate& candidate : mean[0].candidates) {
        double sum = 0;
        for (const Prediction& reading : readings) sum += probability_of(reading, candidate.span);
        QVERIFY(std::abs(candidate.probability.value() * readings.size() / sum - 1) < 0.02);
      }
      QCOMPARE(mean[1].candidates[0].text, once[1].candidates[0].text);
    }
  }

  void everyReadingMayAbstainAndFewerCandidatesChangeNoAnswer() {
    const Dataset dataset = long_and_short();
    const Prediction wary = predicted(dataset, {"--readings", "3", "--no-answer-threshold", "-1000"})[0];
    QVERIFY(probability_of(wary, std::nullopt) > 0.99);
    const Candidate best = predicted(dataset, {"--readings", "3"})[0].candidates[0];
    QVERIFY(predicted(dataset, {"--readings", "3", "--candidates", "1"})[0].candidates == std::vector{best});
  }

  void moreReadingsAnswerAgainButTrainNothingAgain() {
    const TempDir folder;
    Json study = tiny_study(2);
    const auto run = [&] {
      QCOMPARE(run_outspan({"run", folder.write("study.json", study.dump()), "--workspace", folder / "w"}).status, 0);
    };
    const auto steps = [&] { return std::ranges::distance(fs::directory_iterator(folder / "w" / "steps")); };
    run();
    const auto before = steps();
    study["readings"] = 3;
    run();
    QCOMPARE(steps(), before + 2);  // each model's answers
    const Json results = run_outspan({"results", "--workspace", folder / "w", "--json"}).json();
    QCOMPARE(results.size(), 4);
    for (const Json& entry : results) QCOMPARE(entry["readings"], entry["run"] == 1 ? 1 : 3);
    VERIFY_CONTAINS(run_outspan({"results", "--workspace", folder / "w"}).out, "standard, 3 readings");
  }
};

OUTSPAN_TEST(ReadingsTest);
#include "readings_test.moc"
