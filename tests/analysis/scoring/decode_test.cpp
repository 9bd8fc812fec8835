#include "core/analysis/scoring/decode.h"

#include <cmath>

#include "core/base/random.h"
#include "core/text/unicode.h"
#include "tests/support/test.h"

using namespace outspan;

namespace {

// A passage of two-byte tokens "x ", and windows over it that start with [CLS], two question tokens and [SEP].
struct Reading {
  static constexpr std::size_t passage_begin = 4;

  explicit Reading(std::size_t tokens) {
    for (std::uint32_t i = 0; i < tokens; ++i) {
      passage += std::string{static_cast<char>('a' + i % 26), ' '};
      offsets.push_back({2 * i, 2 * i + 1});
    }
  }

  void add_window(std::size_t first, std::size_t count) {
    starts.emplace_back(passage_begin + count + 1, 0.0F);
    ends.push_back(starts.back());
    parts.push_back(std::span(offsets).subspan(first, count));
  }

  // Tokens count from the window's first passage token.
  void favour(std::size_t window, std::size_t first, std::size_t last, float logit) {
    starts[window][passage_begin + first] = logit;
    ends[window][passage_begin + last] = logit;
  }

  Prediction decoded(const DecodeOptions& options = {}, std::optional<Span> gold = {}) const {
    std::vector<WindowLogits> windows;
    windows.reserve(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) windows.push_back({starts[i], ends[i], passage_begin, parts[i]});
    return decode(gold ? Question{.answers = {{"", gold}}} : Question{}, passage, windows, options);
  }

  std::string best(const DecodeOptions& options = {}) const { return decoded(options).candidates.front().text; }

  std::string passage;
  std::vector<Span> offsets;
  std::vector<std::vector<float>> starts;
  std::vector<std::vector<float>> ends;
  std::vector<std::span<const Span>> parts;
};

constexpr DecodeOptions course{.decoder = Decoder::cs224n};

}  // namespace

class DecodeTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void bestSpanEqualsAnExhaustiveSearch() {
    for (int trial = 0; trial < 100; ++trial) {
      Random random(1, "logits", trial);
      Reading reading(30);
      reading.add_window(0, 18);
      reading.add_window(12, 18);
      for (auto* side : {&reading.starts, &reading.ends}) {
        for (auto& window : *side)
          std::ranges::generate(window, [&] { return static_cast<float>(8 * random.uniform()); });
      }
      for (const std::size_t lost : {0, 1}) {
        std::pair<double, Span> best{-1, {}};
        for (std::size_t w = 0; w < 2; ++w) {
          for (std::size_t first = 0; first < 18; ++first) {
            for (std::size_t last = first + lost; last < 18 - lost; ++last) {
              const Span span{reading.parts[w][first].begin, reading.parts[w][last].end};
              best = std::max(best, {double{reading.starts[w][4 + first]} + reading.ends[w][4 + last], span});
            }
          }
        }
        QVERIFY(reading.decoded(lost ? course : DecodeOptions{}).candidates.front().span == best.second);
      }
    }
  }

  void bestSpanIsExactAtAnyLimit() {
    int missed_by_the_course = 0;
    for (int trial = 0; trial < 60; ++trial) {
      Random random(1, "limits", trial);
      Reading reading(200);
      for (std::size_t i = 0; i < 200; ++i) {
        if (random.chance(0.2)) reading.passage[2 * i] = '\n';
      }
      reading.add_window(0, 200);
      std::vector<float>& starts = reading.starts[0];
      std::vector<float>& ends = reading.ends[0];
      // The high starts come after the high ends, so they do not pair.
      for (std::size_t i = 0; i < starts.size(); ++i) {
        starts[i] = static_cast<float>(random.uniform() + (i > 150 ? trial % 2 : 0));
        ends[i] = static_cast<float>(random.uniform() + (i < 50 ? trial % 2 : 0));
      }
      for (const int limit : {1, 2, 7, 30, 31, 500}) {
        for (const int lost : {0, 1}) {
          std::pair<double, std::string> best{-1, ""};
          for (int first = 0; first < 200; ++first) {
            for (int last = first + lost; last < std::min(200 - lost, first + limit); ++last) {
              const double sum = double{starts[4 + first]} + ends[4 + last];
              if (sum <= best.first) continue;
              const std::string text = reading.passage.substr(2 * first, 2 * (last - first) + 1);
              if (const std::string_view words = trimmed(text); !words.empty()) best = {sum, std::string(words)};
            }
          }
          const std::string found = reading.best({lost ? Decoder::cs224n : Decoder::standard, 1, {limit}});
          if (lost && limit == 30) {
            missed_by_the_course += found != best.second;
          } else {
            QCOMPARE(found, best.second);
          }
        }
      }
    }
    QVERIFY(missed_by_the_course > 0);
  }

  void answerHasNoSpaceAtEitherEnd() {
    Reading reading(3);
    reading.passage = "a \n c ";
    reading.offsets = {{0, 1}, {1, 3}, {3, 5}};
    reading.add_window(0, 3);
    reading.favour(0, 1, 1, 5);
    reading.ends[0][Reading::passage_begin + 2] = 1;
    QCOMPARE(reading.best(), "c");
  }

  void abstainsOnlyByMoreThanTheThreshold() {
    Reading reading(2);
    reading.add_window(0, 2);
    reading.favour(0, 0, 0, 3);
    const auto best = [&](float no_answer_sum, double threshold) {
      reading.starts[0][0] = no_answer_sum;
      return reading.best({.rules = {.may_abstain = true, .no_answer_threshold = threshold}});
    };
    QCOMPARE(best(8, 1.5), "");
    QCOMPARE(best(8, 2), "a");
    QCOMPARE(best(6, 0), "a");
    QCOMPARE(best(4, -2.5), "");
  }

  void courseDecoderNeverGivesOneTokenOrTheLast() {
    Reading reading(6);
    reading.add_window(0, 6);
    reading.favour(0, 2, 2, 9);
    reading.ends[0][Reading::passage_begin + 5] = 8;
    reading.ends[0][Reading::passage_begin + 3] = 1;
    reading.starts[0][Reading::passage_begin] = reading.starts[0][Reading::passage_begin + 1] = -5;
    QCOMPARE(reading.best(), "c");
    QCOMPARE(reading.best(course), "c d");
    QVERIFY(!reading.decoded({}, Span{4, 5}).gold_out_of_reach);
    QVERIFY(reading.decoded(course, Span{4, 5}).gold_out_of_reach);
    QVERIFY(reading.decoded(course, Span{8, 11}).gold_out_of_reach);
    QVERIFY(!reading.decoded(course, Span{3, 8}).gold_out_of_reach);
  }

  void spansHoldAtMostThirtyTokens() {
    Reading reading(40);
    reading.add_window(0, 40);
    reading.favour(0, 0, 30, 9);
    reading.ends[0][Reading::passage_begin + 29] = 1;
    reading.starts[0][Reading::passage_begin] = 20;
    QVERIFY(reading.decoded().candidates.front().span == (Span{0, 59}));
    QVERIFY(!reading.decoded({}, Span{0, 59}).gold_out_of_reach);
    QVERIFY(reading.decoded({}, Span{0, 61}).gold_out_of_reach);
    QVERIFY(!reading.decoded({.rules = {.max_answer_tokens = 31}}, Span{0, 61}).gold_out_of_reach);
  }

  void answerNeverLandsInTheQuestion() {
    Reading reading(3);
    reading.add_window(0, 3);
    reading.starts[0][1] = reading.ends[0][2] = reading.ends[0].back() = 50;
    reading.favour(0, 1, 1, 1);
    QCOMPARE(reading.best(), "b");
  }

  void spanInTwoWindowsIsOneCandidate() {
    Reading reading(3);
    reading.add_window(0, 2);
    reading.add_window(1, 2);
    reading.favour(0, 1, 1, 1);
    reading.favour(1, 0, 0, 2);
    const auto candidates = reading.decoded().candidates;
    QCOMPARE(candidates.size(), 5);  // a, b, c, "a b" and "b c"
    const double expected = std::exp(4) / (std::exp(4) + std::exp(2) + std::exp(1) + 2);
    QVERIFY(std::abs(*candidates.front().probability - expected) < 1e-6);
    QCOMPARE(reading.decoded({.candidates = 1}).candidates, std::vector{candidates.front()});
  }

  void abstainsOnlyIfEveryWindowDoes() {
    Reading reading(4);
    reading.add_window(0, 2);
    reading.add_window(2, 2);
    reading.favour(1, 0, 0, 3);
    reading.starts[0][0] = 10;
    QCOMPARE(reading.best({.rules = {.may_abstain = true}}), "c");
    reading.starts[1][0] = 7;
    QCOMPARE(reading.best({.rules = {.may_abstain = true}}), "");
    QCOMPARE(reading.best(), "c");
  }

  void emptyPassageAndBrokenLogitsAnswerNothing() {
    Reading empty(0);
    empty.add_window(0, 0);
    QCOMPARE(empty.best(), "");
    QCOMPARE(empty.best(course), "");
    Reading broken(3);
    broken.add_window(0, 3);
    std::ranges::fill(broken.starts[0], NAN);
    QCOMPARE(broken.best({.rules = {.may_abstain = true}}), "");
  }
};

OUTSPAN_TEST(DecodeTest);
#include "decode_test.moc"
