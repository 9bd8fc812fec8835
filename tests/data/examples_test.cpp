#include "core/base/json.h"
#include "core/base/random.h"
#include "core/data/augment/augment_words.h"
#include "core/data/augment/thesaurus.h"
#include "core/data/subset.h"
#include "core/data/windows.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "tests/support/test.h"

using namespace outspan;

namespace {

const Tokenizer tokenizer({"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "##b", "q"}, true);

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

Dataset one_question(const std::string& passage, const std::string& question, std::optional<Span> span = {}) {
  Dataset dataset{"set", {{"", passage}}, {{"id", question}}};
  if (span) dataset.questions[0].answers = {{std::string(span->of(passage)), span}};
  return dataset;
}

// Passages of awkward words, each asked about at random spans, whose texts recur.
Dataset awkward_dataset(std::size_t passages) {
  const Names words = {"car",   "Big",  "houses",  "bought", "the",   "a",    "café",   "e\u0301", "🚲",
                       "1,998", "中国", "quickly", "don't",  "SMALL", "car.", "(film)", "-"};
  const Names gaps = {" ", " ", " ", " ", "  ", "\r\n", "\u00A0", ". "};
  Random random(1, "awkward");
  Dataset dataset{"set"};
  for (std::uint32_t passage = 0; passage < passages; ++passage) {
    std::string text = std::to_string(passage) + ' ';
    for (std::size_t left = random.below(40); left > 0; --left) {
      text += words[random.below(words.size())] + gaps[random.below(gaps.size())];
    }
    const Offsets offsets(text);
    for (int i = 0; i < 3; ++i) {
      const std::size_t start = random.below(count_code_points(text));
      const Span span{offsets.byte_of_code_point(start), offsets.byte_of_code_point(start + 1 + random.below(12))};
      const Answer answer{std::string(span.of(text)), span};
      dataset.questions.push_back({strf("{}.{}", passage, i), "Who bought the car?", passage, {answer, {"lost"}}});
    }
    dataset.passages.push_back({"", text});
  }
  return dataset;
}

Names words_of(const std::string& text) {
  Names words;
  for (const Span span : word_spans(text)) words.emplace_back(span.of(text));
  return words;
}

std::string edited(const std::string& passage, const AugmentSettings& settings) {
  return augment_words(one_question(passage, "?"), settings).passages.at(0).text;
}

}  // namespace

class ExamplesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void windowsOverlapAndOnlyWholeAnswersAreLabels() {
    const Dataset dataset = one_question("a a a b bb a a", "q", Span{6, 10});
    const Windows windows(dataset, tokenizer, {.max_length = 8, .overlap = 2}, Windows::Use::training);
    std::vector<TokenId> ids;
    std::vector<int> labels;
    for (const Window& window : windows.all()) {
      windows.append_ids(window, ids);
      labels.insert(labels.end(), {window.start, window.end});
    }
    QCOMPARE(ids, (std::vector<TokenId>{2, 8, 3, 5, 5, 5, 6, 3, 2, 8, 3, 5, 6, 6, 7, 3, 2, 8, 3, 6, 7, 5, 5, 3}));
    QCOMPARE(labels, (std::vector{0, 0, 4, 6, 0, 0}));
    QCOMPARE(windows.spans(windows[1])[1], (Span{6, 7}));
  }

  void windowsFollowEachTokenizersPairTemplate() {
    for (const auto& folder : fs::directory_iterator(test::fixture("tokenizers"))) {
      const Json expected = read_json(folder.path() / "expected.json")["pair"];
      const Tokenizer own = Tokenizer::load(folder.path());
      const Windows windows(one_question("a song", "the", Span{0, 2}), own, {}, Windows::Use::training);
      std::vector<TokenId> ids;
      windows.append_ids(windows[0], ids);
      QCOMPARE(ids, expected["ids"].get<std::vector<TokenId>>());
      QCOMPARE(windows[0].length(), std::ssize(ids));
      QCOMPARE(windows.second_type_at(windows[0]), std::ranges::count(expected["types"].get<std::vector<int>>(), 0));
      // The space that ends the answer does not bring the next word in.
      QCOMPARE(windows.spans(windows[0])[windows[0].end - windows[0].passage_at].end, 1);
    }
  }

  void composedLetterKeepsItsAccent() {
    const std::string passage = "the cafe\u0301 is";
    for (const char* name : {"modernbert", "xlm-roberta"}) {
      const Tokenizer own = Tokenizer::load(test::fixture("tokenizers") / name);
      const Windows windows(one_question(passage, "the", Span{4, 10}), own, {}, Windows::Use::training);
      QCOMPARE(windows.spans(windows[0])[windows[0].end - windows[0].passage_at].end, 10);
      QCOMPARE(windows.count_tokens(0, {4, 10}), windows[0].end - windows[0].start + 1);
    }
  }

  void everyTokenLiesInAWindowHoweverLongTheQuestion() {
    Random random(1, "windows");
    for (int trial = 0; trial < 200; ++trial) {
      const std::size_t tokens = random.below(600);
      const WindowShape shape{16 + static_cast<int>(random.below(400)), static_cast<int>(random.below(200))};
      const Dataset dataset = one_question(repeated("a ", tokens), repeated("q ", random.below(500)));
      const Windows windows(dataset, tokenizer, shape, Windows::Use::prediction);
      std::size_t covered = 0;
      for (const Window& window : windows.all()) {
        QVERIFY(window.length() <= shape.max_length && window.passage_at <= 66 && window.first_token <= covered);
        covered = window.first_token + window.passage_size;
      }
      QCOMPARE(covered, tokens);
    }
  }

  void trainingCountsWhatItCannotLearn() {
    const Dataset dataset{"set",
                          {{"", repeated("a ", 9)}, {"", ""}, {"twin", repeated("a ", 9)}},
                          {{"unlabelled", "q", 1},
                           {"unplaced", "q", 0, {{"b"}}},
                           {"too long", "q", 0, {{"a…", Span{0, 17}}}},
                           {"unanswerable", "q", 2, {}, true}}};
    const WindowShape shape{.max_length = 10, .overlap = 2};
    const Windows windows(dataset, tokenizer, shape, Windows::Use::training);
    QVERIFY(windows.counts().unlabelled == 1 && windows.counts().unplaced == 1 && windows.counts().unfit == 1);
    QCOMPARE(windows.size(), 4);
    QCOMPARE(std::ranges::count(windows.all(), 0, &Window::start), 4);
    QCOMPARE(Windows(dataset, tokenizer, shape, Windows::Use::prediction).size(), 7);
    const Windows passages(dataset, tokenizer, shape, Windows::Use::passages);
    QCOMPARE(passages.size(), 2);
    std::vector<TokenId> ids;
    passages.append_ids(passages[1], ids);
    QCOMPARE(ids, (std::vector<TokenId>{2, 5, 5, 5, 3}));
  }

  void windowsMadeOnManyThreadsHoldEachPassagesOwnTokens() {
    const Dataset dataset = awkward_dataset(1000);
    const Windows windows(dataset, tokenizer, {}, Windows::Use::prediction);
    QCOMPARE(windows.size(), dataset.questions.size());
    for (const Window& window : windows.all()) {
      QVERIFY(std::ranges::equal(windows.spans(window), tokenizer.encode(dataset.passages[window.passage].text).spans));
    }
  }

  void carvingNeverSplitsAPassage() {
    const Dataset once = awkward_dataset(20);
    Dataset twice = once;
    for (Question question : once.questions) {
      twice.passages.push_back(once.passages[question.passage]);
      question.passage = twice.passages.size() - 1;
      twice.questions.push_back(question);
    }
    const auto [kept, held_out] = carve(twice, 0.25, 7);
    QCOMPARE(held_out.questions.size(), 30);
    QCOMPARE(kept.questions.size(), 90);
    for (const Passage& passage : held_out.passages) QCOMPARE(std::ranges::count(kept.passages, passage), 0);
    QCOMPARE(carve(twice, 0.25, 7).held_out, held_out);
    QVERIFY(carve(twice, 0.25, 8).held_out != held_out);
    QCOMPARE(take_share(twice, 1, 7), twice);
  }

  void carvingLeavesBothPartsSomething() {
    QCOMPARE(carve(awkward_dataset(2), 0.01, 1).held_out.passages.size(), 1);
    QCOMPARE(carve(awkward_dataset(2), 0.99, 1).kept.passages.size(), 1);
    QCOMPARE(carve(awkward_dataset(1), 0.5, 1).kept, awkward_dataset(1));
  }

  void answersSurviveEveryEdit() {
    const Dataset dataset = awkward_dataset(300);
    std::map<std::string, const Question*> sources;
    for (const Question& question : dataset.questions) sources[question.id] = &question;
    std::set<std::string> ids;
    for (const AugmentSettings& settings :
         {AugmentSettings{}, AugmentSettings{.seed = 1}, AugmentSettings{.method = Augmentation::synonyms},
          AugmentSettings{.copies = 2, .replace = 0.3, .insert = 1, .remove = 0.3, .swap_share = 1}}) {
      const Dataset copies = augment_words(dataset, settings);
      QCOMPARE(augment_words(dataset, settings), copies);
      std::size_t changed = 0;
      for (const Question& copy : copies.questions) {
        const Question& source = *sources.at(copy.source_id);
        QVERIFY(ids.insert(copy.id).second && !sources.contains(copy.id));
        QCOMPARE(copy.answers[0].span->of(copies.passage_of(copy)), source.answers[0].text);
        QCOMPARE(copy.answers[0].text, source.answers[0].text);
        QCOMPARE(copy.answers[1], source.answers[1]);
        QVERIFY(!find_invalid_utf8(copies.passage_of(copy)));
        QCOMPARE(copy.text != source.text, settings.method == Augmentation::synonyms);
        changed += copies.passage_of(copy) != dataset.passage_of(source) ? 1 : 0;
      }
      QVERIFY(changed > copies.questions.size() / 2);
    }
    QCOMPARE(ids.size(), 6 * dataset.questions.size());
  }

  void aRepeatedAnswerKeepsItsOwnOccurrence() {
    const Dataset dataset = one_question("They bought 7 houses and <7> big cars and 7 films.", "?", Span{26, 27});
    const Dataset copies = augment_words(dataset, {.copies = 20, .replace = 1, .insert = 1});
    for (const Question& copy : copies.questions) {
      QCOMPARE(copies.passage_of(copy).substr(copy.answers[0].span->begin - 1, 3), "<7>");
    }
  }

  void synonymsKeepTheirInflection() {
    const auto has = [](const std::string& word, std::string_view synonym) {
      return std::ranges::count(Thesaurus::shipped().synonyms(word), synonym) == 1;
    };
    QVERIFY(has("cars", "automobiles") && has("bought", "purchased") && has("bigger", "larger"));
    QVERIFY(has("children", "kids") && has("began", "started") && has("beginning", "starting"));
    QVERIFY(!has("started", "began") && !has("started", "begun"));
    QVERIFY(Thesaurus::shipped().synonyms("can").empty());
    QVERIFY(has("deserts", "abandons") && Thesaurus::shipped().synonyms("deserts", "the").empty());
  }

  void replacingLeavesCaseDigitsSpacingNamesAndStopWords() {
    const AugmentSettings all{.replace = 1, .insert = 0, .swaps = 0};
    QCOMPARE(edited("Buying  it,\r\nBill BOUGHT 1,998 (bought)🚲 in Buy.", all),
             "Purchasing  it,\r\nBill PURCHASED 1,998 (purchased)🚲 in Buy.");
    QCOMPARE(edited(" - ", {}), " - ");
    QCOMPARE(edited("", {}), "");
    QVERIFY(edited(repeated("a car ", 50), all).find("a auto") == std::string::npos);
  }

  void editsComeInTheSharesAskedFor() {
    const std::string text = repeated("they bought it from us ", 40);
    QCOMPARE(std::ranges::count(words_of(edited(text, {.insert = 0})), "bought"), 40 - 30);
    QCOMPARE(words_of(edited(text, {})).size(), 200 + 30);
    QCOMPARE(words_of(edited(text, {.insert = 0, .remove = 0.1})).size(), 200 - 20);
    QCOMPARE(edited("x y Z 7", {.swaps = 1}), "y x Z 7");
    QCOMPARE(augment_words(awkward_dataset(40), {.passages = 0.25}).passages.size(), 10);
  }
};

OUTSPAN_TEST(ExamplesTest);
#include "examples_test.moc"
