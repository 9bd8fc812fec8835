#include "core/engine/depth.h"
#include "core/engine/inference/explainer.h"
#include "core/engine/methods/table.h"
#include "core/engine/training/learner.h"
#include "core/engine/training/trainer.h"
#include "core/text/occurrences.h"
#include "tests/engine/encoders/tiny_models.h"
#include "tests/engine/engine_support.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string passage = "the red mill stands by the old river";

Dataset mill_question(bool labelled) {
  return {"mill",
          {{"", passage}},
          {{"1", "which mill", 0, labelled ? std::vector{Answer{"red", Span{4, 7}}} : std::vector<Answer>()}}};
}

Weights movement(const std::string& start, TrainSettings settings) {
  const TempDir folder;
  TrainJob job = tiny_job(folder / "model");
  job.model = start;
  settings.lr = 1e-3;
  settings.updates = 1;
  settings.dropout = 0;
  job.settings = settings;
  train_model(job, {}, {});
  Weights moved = load_model(job.folder).weights;
  const Weights before = load_model(start).weights;
  for (auto& [name, weight] : moved) weight = weight - before.at(name);
  return moved;
}

double largest(const at::Tensor& tensor) {
  return tensor.abs().max().item<double>();
}

}  // namespace

class FewShotTrainingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void distillationLossMatchesItsFormula() {
    const Model model = model_for_training(fixture("models/roberta"), {}, {});
    const Network network(model.config, {});
    const TrainSettings settings{.method = named<Method>("distill"), .temperature = 2, .gold_weight = 0.25};
    // The second span begins inside a word, as another tokenizer's may.
    const std::vector<Predictions> lessons{
        {{{{"old river", Span{27, 36}, 0.64F}, {"ill", Span{9, 12}, 0.16F}, {"", std::nullopt, 0.04F}}}}};
    for (const bool labelled : {true, false}) {
      const std::vector data{mill_question(labelled)};
      Draw draw{network, model.weights, model.tokenizer, settings, 0, {.temperature = 2}};
      draw.batch = Examples(data, model.tokenizer, {}, settings, {}, lessons).batch(0);
      Weights gradient;
      const Losses losses = distill_gradient(draw, gradient);

      const Windows windows(data[0], model.tokenizer, {}, Windows::Use::prediction);
      const at::Tensor logits = network.logits(model.weights, draw.batch);
      const auto loss_of = [&](std::optional<Span> span, double temperature) {
        const auto [start, end] = span ? windows.positions_of(windows[0], *span).value() : std::pair(0, 0);
        const at::Tensor logs = (logits / temperature).log_softmax(0);
        return -(logs[start][0] + logs[end][1]).item<double>() / 2;
      };
      // The roots of the probabilities are 0.8, 0.4 and 0.2.
      const double taught =
          4 * (4 * loss_of(Span{27, 36}, 2) + 2 * loss_of(Span{9, 12}, 2) + loss_of(std::nullopt, 2)) / 7;
      VERIFY_BELOW(std::abs(losses.at("teacher_loss").item<double>() - (labelled ? 0.75 : 1) * taught), 1e-4);
      VERIFY_BELOW(std::abs(losses.at("gold_loss").item<double>() - (labelled ? 0.25 : 0) * loss_of(Span{4, 7}, 1)),
                   1e-4);
    }
  }

  void copyIsKeptOnlyIfTheTeachersAgree() {
    Dataset copies = mill_question(true);
    copies.questions[0].source_id = "0";
    const Predictions half_right{{{{"red mill", Span{4, 12}, 1.0F}}}};
    QVERIFY(Lessons(copies, half_right, {.agreement = 60}).teaches(0));
    QVERIFY(!Lessons(copies, half_right, {.agreement = 70}).teaches(0));
    QVERIFY(Lessons(mill_question(true), half_right, {.agreement = 70}).teaches(0));
  }

  void emptyWindowsThinOutAndShortOnesRepeat() {
    Dataset data = mill_question(true);
    const Tokenizer tokenizer = Tokenizer::load(tiny_model());
    const auto windows = [&](const TrainSettings& settings) {
      return Examples({data}, tokenizer, {128, 0}, settings, {}).batch(0).size();
    };
    QCOMPARE(windows({.short_repeats = 2}), 2);
    for (int i = 0; i < 60; ++i) data.passages[0].text += " " + passage;
    QVERIFY(windows({}) > 3);
    QCOMPARE(windows({.empty_windows = 0, .short_repeats = 2}), 1);
  }

  void repeatedAnswerIsLearntWhereTheStartingModelScoresItHighest() {
    Dataset data = mill_question(true);
    for (int i = 0; i < 6; ++i) data.passages[0].text += i % 2 ? " and a Red door" : " with a reddish red roof";
    const Transcript said;
    const TrainSettings settings{.max_length = 32, .overlap = 8, .mention = Mention::likeliest};
    for (const char* family : {"distilbert", "roberta"}) {
      Model model = load_model(fixture("models") / family);
      const Network network(model.config, {});
      const Windows windows(data, model.tokenizer, {32, 8}, Windows::Use::prediction);
      const std::vector<Span> mentions = occurrences(data.passages[0].text, "red");
      QCOMPARE(mentions.size(), 7);
      std::map<double, std::pair<std::vector<TokenId>, int>> by_score;
      for (const Window& window : windows.all()) {
        const Sequence sequence = sequence_of(windows, window);
        const at::Tensor logits = network.logits(model.weights, {sequence});
        for (const Span mention : mentions) {
          const auto at = windows.positions_of(window, mention);
          if (at) by_score[(logits[at->first][0] + logits[at->second][1]).item<double>()] = {sequence.ids, at->first};
        }
      }
      const auto is_best = [&](const Sequence& it) { return std::pair(it.ids, it.start) == by_score.rbegin()->second; };
      // Whichever mention the label marks.
      for (const Span labelled : {mentions.front(), mentions.back()}) {
        data.questions[0].answers[0].span = labelled;
        Learner learner(model, {data}, settings, {}, said.reporter);
        QCOMPARE(std::ranges::count_if(learner.examples.batch(0), is_best), 1);
      }
    }
  }

  void frozenLayersStayAndTheRestLearnAsEver() {
    for (const char* family : {"distilbert", "modernbert", "deberta-v2"}) {
      const std::string start = fixture("models") / family;
      const Weights plain = movement(start, {});
      for (const auto& [name, moved] : movement(start, {.freeze = 0.3})) {
        const bool frozen = depth_of(name, load_model(start).config) <= 1;
        VERIFY_BELOW(largest(frozen ? moved : moved - plain.at(name)), 1e-7);
      }
      QVERIFY(largest(plain.at("layer.0.up.weight")) > 1e-4);
    }
    QCOMPARE(largest(movement(tiny_model(), {.method = named<Method>("maml"), .freeze = 1}).at("layer.1.up.weight")),
             0);
  }

  void ratesFallByLayerAndInterpolationGoesPartOfTheWay() {
    const Weights plain = movement(tiny_model(), {});
    const Weights decayed = movement(tiny_model(), {.layer_decay = 0.5});
    const Weights mixed = movement(tiny_model(), {.interpolate = 0.75});
    for (const auto& [name, share] : std::map<std::string, double>{
             {"qa.weight", 1}, {"layer.1.up.weight", 0.5}, {"layer.0.up.weight", 0.25}, {"words", 0.125}}) {
      VERIFY_BELOW(largest(decayed.at(name) - share * plain.at(name)), 1e-6);
      VERIFY_BELOW(largest(mixed.at(name) - 0.25 * plain.at(name)), 1e-6);
    }
  }

  // Integrated gradients add up to the change from the masked window to the real one.
  void wordWeightsAddUpToTheLeadThatTheyExplain() {
    for (const char* family : {"distilbert", "bert", "roberta", "electra", "modernbert", "deberta-v3"}) {
      const Model model = load_model(fixture("models") / family);
      Network network(model.config, {});
      const Query query{"which mill", passage};
      const Windows windows(query.dataset(), model.tokenizer, {}, Windows::Use::prediction);
      Batch window{sequence_of(windows, windows[0])};
      const auto lead = [&] {
        const at::Tensor logits = network.logits(model.weights, window);
        const auto sum = [&](Span span) {
          const auto [start, end] = windows.positions_of(windows[0], span).value();
          return (logits[start][0] + logits[end][1]).item<double>();
        };
        return sum({4, 7}) - sum({27, 36});
      };
      const double real = lead();
      for (TokenId& id : window[0].ids) id = model.tokenizer.is_special(id) ? id : model.tokenizer.special().mask;
      const Explanation explanation = explain_answer(network, model, query, {4, 7}, Span{27, 36}, {});
      QCOMPARE(explanation.passage.size(), 8);
      double sum = 0;
      double size = 0;
      for (const auto* words : {&explanation.question, &explanation.passage}) {
        for (const WordWeight& word : *words) {
          sum += word.weight;
          size += std::abs(word.weight);
        }
      }
      VERIFY_BELOW(std::abs(sum - (real - lead())) / size, 0.05);
    }
  }
};

OUTSPAN_TEST(FewShotTrainingTest);
#include "few_shot_training_test.moc"
