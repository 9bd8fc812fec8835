#include "core/engine/translation/back_translation.h"

#include <set>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/engine/translation/rewrite.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;
using namespace outspan::translation;

namespace {

bool anything(std::string_view) {
  return true;
}

// Rewrites a text whose answer is in [brackets], and shows the result in the same way.
std::string rewritten(std::string text, const Names& paraphrases, Tally& tally) {
  Span answer(text.find('['), text.find(']') - 1);
  std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
  const std::vector<Span*> answers = {&answer};
  return rewrite(text, pieces_of(text, anything), paraphrases, answers, tally)
      .insert(answer.end, "]")
      .insert(answer.begin, "[");
}

Dataset toy_dataset() {
  const std::string text = "The big dog sees the king.  The small pupil likes the cat.\n\n- 😀";
  const auto answer = [&](const std::string& part) {
    return Answer{part, Span(text.find(part), text.find(part) + part.size())};
  };
  return {"toy",
          {{"Pets", text}},
          {{"a", "Who sees the king?", 0, {answer("big dog")}},
           {"b", "Who likes the cat?", 0, {answer("the cat"), {"elsewhere"}}}}};
}

AugmentSettings toy_settings(const std::string& forward, const std::string& backward) {
  return {.method = Augmentation::back_translation,
          .forward = fixture("translation") / forward,
          .backward = fixture("translation") / backward};
}

}  // namespace

class BackTranslationTest : public QObject {
  Q_OBJECT

  TempDir cache_;

 private Q_SLOTS:
  void initTestCase() { qputenv("OUTSPAN_CACHE", cache_.path().string()); }

  void answerIsFoundAgainInItsOwnSpelling() {
    Tally tally;
    QCOMPARE(rewritten("It rained. She met [Zoë O'Neil , Jr] there.",
                       {"Rain was falling.", "There she saw ZOË O'Neil, jr."}, tally),
             "Rain was falling. There she saw [Zoë O'Neil , Jr].");
    QCOMPARE(rewritten("Tom saw that [Tom] had won.", {"Tom realised Tom won."}, tally), "Tom realised [Tom] won.");
    QCOMPARE(tally.paraphrased, 3);
  }

  void sentenceThatLosesItsAnswerIsKeptAndCounted() {
    Tally tally;
    QCOMPARE(rewritten("He bought a [car]. It was red.", {"He bought a carriage.", "The car was red."}, tally),
             "He bought a [car]. The car was red.");
    QCOMPARE(rewritten("Tom saw that [Tom] had won.", {"Tom saw that he had won."}, tally),
             "Tom saw that [Tom] had won.");
    QCOMPARE(rewritten("She said [no. He left] at once.", {"She answered no.", "He left quickly."}, tally),
             "She said [no. He left] at once.");
    QCOMPARE(tally.answer_lost, 4);
  }

  void damagedTranslationIsNotUsed() {
    Tally tally;
    for (const char* damaged : {"", "Ada left.", "Ada left in 1825 to buy a _ .", "Ada left in 1852 to buy one.",
                                "Ada left in 1852 to buy a _ and a hat and a hat and a hat and a hat and a hat."}) {
      QCOMPARE(rewritten("[Ada] went in 1852 to get a _ .", {damaged}, tally), "[Ada] went in 1852 to get a _ .");
    }
    QCOMPARE(tally.damaged, 5);
  }

  void longSentenceIsCutBetweenClausesAndNothingIsDropped() {
    const std::string text =
        "When it rained, we all went home to eat.\n\n-\n\nSee Llanfairpwllgwyngyllgogerychwyrndrobwll";
    Names pieces;
    for (const Span piece : pieces_of(text, [](std::string_view part) { return part.size() <= 30; }))
      pieces.emplace_back(piece.of(text));
    QCOMPARE(pieces, (Names{"When it rained,", "we all went home to eat.", "See"}));
  }

  void answersSurviveAnyParaphrase() {
    const Names words = {"café",    "Café", "😀",   "Tom",  "tom", "naïve", "東京",
                         "e\u0301", "the",  "end.", "Then", ",",   "\n\n"};
    Tally tally;
    for (int round = 0; round < 500; ++round) {
      Random random(round, "rewrite");
      std::string text;
      std::vector<Span> spans;
      for (int i = 0; i < 40; ++i) {
        const std::string& word = words[random.below(words.size())];
        spans.emplace_back(text.size(), text.size() + word.size());
        text += word + ' ';
      }
      std::vector<Span> answers(4);
      for (Span& answer : answers) {
        const std::size_t first = random.below(37);
        answer = {spans[first].begin, spans[first + random.below(3)].end};
      }
      const auto pieces = pieces_of(text, [](std::string_view part) { return part.size() < 40; });
      Names paraphrases;
      for (const Span piece : pieces) {
        std::string& paraphrase = paraphrases.emplace_back(piece.of(text));
        paraphrase.replace(0, random.chance(0.5) ? 0 : paraphrase.find(' '), words[random.below(words.size())] + ' ');
      }
      std::vector<Span> moved = answers;
      const std::vector<Span*> pointers = {&moved[0], &moved[1], &moved[2], &moved[3]};
      const std::string result = rewrite(text, pieces, paraphrases, pointers, tally);
      for (std::size_t i = 0; i < answers.size(); ++i) QCOMPARE(moved[i].of(result), answers[i].of(text));
    }
    QVERIFY(tally.paraphrased > 1000 && tally.answer_lost > 100);
  }

  void questionsAndPassagesAreParaphrased() {
    for (const auto& settings :
         {toy_settings("marian", "marian"), toy_settings("flan", "flan"), toy_settings("marian", "flan")}) {
      std::string note;
      const Dataset copies =
          back_translate(toy_dataset(), settings, c10::kCPU, {.note = [&](const std::string& text) { note = text; }});
      QCOMPARE(copies.passages.at(0).text, "The big dog sees the king.  The little student loves the cat.\n\n- 😀");
      QCOMPARE(copies.questions.at(0).text, "Who watches the king?");
      QCOMPARE(copies.questions.at(1).source_id, "b");
      QCOMPARE(copies.questions[1].answers.at(0).span->of(copies.passages[0].text), "the cat");
      QVERIFY(!copies.questions[1].answers.at(1).span);
      VERIFY_CONTAINS(
          note, "2 of 2 sentences in questions and 1 of 2 in passages; it kept the original of 1 that lost an answer");
    }
  }

  void copiesDifferAndHaveTheirOwnIds() {
    AugmentSettings settings = toy_settings("marian", "marian");
    settings.copies = 5;
    const Dataset copies = back_translate(toy_dataset(), settings, c10::kCPU, {});
    std::set<std::string> ids, texts;
    for (const Question& question : copies.questions) {
      ids.insert(question.id);
      texts.insert(question.text);
      QCOMPARE(question.answers[0].span->of(copies.passage_of(question)), question.answers[0].text);
    }
    QCOMPARE(ids.size(), 10);
    QCOMPARE(copies.passages.size(), 5);
    QVERIFY(texts.size() > 2);
  }

  void translatorThatDoesNotTranslateIsReported() {
    std::string warning;
    const Dataset copies = back_translate(toy_dataset(), toy_settings("marian", "t5"), c10::kCPU,
                                          {.warn = [&](const std::string& text) { warning = text; }});
    QVERIFY(copies.passages == toy_dataset().passages);
    VERIFY_CONTAINS(warning, "most sentences came back damaged");
  }
};

OUTSPAN_TEST(BackTranslationTest);
#include "back_translation_test.moc"
