// What each method is shown, and in which order.

#include "core/engine/methods/masking.h"
#include "core/engine/methods/table.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const Tokenizer& tokenizer() {
  static const Tokenizer loaded = Tokenizer::load(tiny_model());
  return loaded;
}

// Question n asks "MARK n", about a passage of 1 + 7n % 40 words. Its first tokens therefore identify it.
Dataset numbered(const std::string& mark, int count) {
  Dataset dataset{mark};
  for (int n = 0; n < count; ++n) {
    std::string text = "city";
    for (int word = 0; word < 7 * n % 40; ++word) text += " the";
    dataset.passages.push_back({"", text});
    dataset.questions.push_back(
        {std::to_string(n), strf("{} {}", mark, n), static_cast<std::uint32_t>(n), {{"city", Span{0, 4}}}});
  }
  return dataset;
}

std::vector<TokenId> question_of(const Sequence& sequence) {
  return {sequence.ids.begin() + 1, sequence.ids.begin() + sequence.second_at - 1};
}

Examples examples_of(const std::vector<Dataset>& data, const TrainSettings& settings) {
  return {data, tokenizer(), {settings.max_length, settings.overlap}, settings, {}};
}

Batch epoch_of(Examples& examples, int first, int batches) {
  Batch all;
  for (int index = first; index < first + batches; ++index)
    std::ranges::copy(examples.batch(index), back_inserter(all));
  return all;
}

}  // namespace

class ExamplesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void anEpochShowsEveryWindowOnceInANewOrder() {
    Examples examples = examples_of({numbered("a", 30), numbered("b", 7)}, {.epochs = 2.5, .batch_size = 4});
    QCOMPARE(examples.total_updates(), 25);
    std::vector<std::vector<TokenId>> epochs[2];
    for (int epoch = 0; epoch < 2; ++epoch) {
      std::ranges::transform(epoch_of(examples, 10 * epoch, 10), back_inserter(epochs[epoch]), question_of);
      QCOMPARE(epochs[epoch].size(), 37);
      QCOMPARE(std::set(epochs[epoch].begin(), epochs[epoch].end()).size(), 37);
    }
    QVERIFY(epochs[0] != epochs[1]);
  }

  void curriculumReallyGoesFromShortPassagesToLong() {
    Examples examples = examples_of({numbered("a", 30), numbered("b", 10)}, {.batch_size = 4, .order = Order::length});
    for (const int first : {0, 10}) {
      QVERIFY(std::ranges::is_sorted(epoch_of(examples, first, 10), {},
                                     [](const Sequence& one) { return std::ssize(one.ids) - one.second_at; }));
    }
  }

  void rarityCurriculumEndsWithTheRarestWords() {
    Dataset dataset = numbered("a", 20);
    dataset.passages[3].text = "city # ~";
    Examples examples = examples_of({dataset}, {.batch_size = 20, .order = Order::rarity});
    const Batch batch = examples.batch(0);
    QCOMPARE(question_of(batch.back()), tokenizer().encode("a 3").ids);
    QCOMPARE(question_of(batch.front()), tokenizer().encode("a 17").ids);  // the one with most of "the"
  }

  void maskingHidesItsShareInThePromisedWays() {
    Examples examples = examples_of({numbered("a", 4000)}, {.batch_size = 4000});
    const Batch original = examples.batch(0);
    for (const Masking masking : {Masking::all_mask, Masking::bert}) {
      Batch batch = original;
      mask_tokens(batch, 0.15, masking, tokenizer(), Random(1, "test"));
      double replaced = 0;
      double kept = 0;
      for (std::size_t row = 0; row < batch.size(); ++row) {
        for (const auto [position, id] : batch[row].masked) {
          QVERIFY(!tokenizer().is_special(id));
          replaced += batch[row].ids[position] == tokenizer().special().mask;
          kept += std::exchange(batch[row].ids[position], id) == id;
        }
        QCOMPARE(batch[row].ids, original[row].ids);
      }
      const double masked = count_masked(batch);
      VERIFY_BELOW(std::abs(masked / (count_tokens(batch) - 3 * 4000) - 0.15), 0.005);
      VERIFY_BELOW(std::abs(replaced / masked - (masking == Masking::bert ? 0.8 : 1)), 0.01);
      VERIFY_BELOW(std::abs(kept / masked - (masking == Masking::bert ? 0.1 : 0)), 0.01);
    }
  }

  void everyBatchHidesAtLeastOneToken() {
    const SpecialIds& special = tokenizer().special();
    for (const TokenId only : {TokenId{50}, special.unknown}) {
      Batch batch{{{special.cls, only, special.separator}}};
      mask_tokens(batch, 1e-9, Masking::all_mask, tokenizer(), Random(1, "test"));
      QCOMPARE(count_masked(batch), 1);
    }
  }

  void mlmQaltMasksOddBatchesAndLeavesEvenOnesWhole() {
    const TrainSettings settings{.method = named<Method>("mlm-qalt"), .batch_size = 4};
    Examples examples = examples_of({numbered("a", 12)}, settings);  // three batches: turns must span epochs
    const Model model = load_model(tiny_model());
    const Network network(model.config, {});
    for (int number = 1; number <= 8; ++number) {
      const Draw draw{network, model.weights, tokenizer(), settings, number - 1, {}, 1, examples.batch(number - 1)};
      Weights found;
      const Losses losses = mlm_qalt_gradient(draw, found);
      const bool odd = number % 2 == 1;
      QCOMPARE(losses.size(), 1);
      QVERIFY(losses.contains(odd ? "mlm_loss" : "qa_loss"));
      Weights wanted;
      network.add_gradient(model.weights, odd ? masked_batch(draw) : draw.batch, {odd ? &masked_lm_loss : &span_loss},
                           {}, 1, wanted);
      QCOMPARE(largest_difference(found, wanted), 0);
    }
  }

  void supportAndQueryNeverShareAQuestionOrItsCopies() {
    for (const int count : {2, 5, 40}) {
      for (const Order order : {Order::shuffled, Order::length}) {
        Dataset copies = numbered("a", count);
        for (Question& copy : copies.questions) copy.source_id = std::exchange(copy.id, copy.id + "-copy");
        const TrainSettings settings{.method = named<Method>("maml"),
                                     .batch_size = 4,
                                     .order = order,
                                     .max_length = 24,
                                     .overlap = 4,
                                     .inner_steps = 2};
        const Examples examples = examples_of({numbered("a", count), copies, numbered("b", count)}, settings);
        for (int index = 0; index < 100; ++index) {
          const Episode episode = examples.episode(index);
          QCOMPARE(episode.support.size(), 2);
          QCOMPARE(episode.query.size(), std::min(4, count / 2));
          for (const Sequence& query : episode.query) {
            for (const Batch& support : episode.support) {
              QVERIFY(!support.empty());
              QCOMPARE(std::ranges::count(support, question_of(query), question_of), 0);
              QCOMPARE(question_of(support[0])[0], question_of(query)[0]);  // one dataset
            }
          }
        }
      }
    }
    VERIFY_CONTAINS(error_of([] { examples_of({numbered("a", 1)}, {.method = named<Method>("maml")}); }),
                    "one labelled question");
  }

  void tasksAreDrawnEquallyOrBySize() {
    for (const auto& [sampling, share] : {std::pair(TaskSampling::uniform, 0.5), {TaskSampling::proportional, 0.1}}) {
      const Examples examples =
          examples_of({numbered("a", 90), numbered("b", 10)},
                      {.method = named<Method>("fomaml"), .batch_size = 1, .task_sampling = sampling});
      double small = 0;
      for (int index = 0; index < 2000; ++index) {
        small += tokenizer().piece(examples.episode(index).query[0].ids[1]) == "b";
      }
      VERIFY_BELOW(std::abs(small / 2000 - share), 0.03);
    }
  }
};

OUTSPAN_TEST(ExamplesTest);
#include "examples_test.moc"
