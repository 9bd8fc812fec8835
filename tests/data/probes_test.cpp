#include <set>

#include "core/base/install.h"
#include "core/data/augment/generate.h"
#include "core/data/probe/probes.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Dataset mill() {
  const std::string text =
      "İzmir is far. In May, Ada Marsh 🙂 built the mill. Ada's son sold it to Ben in 1950. It still stands.";
  const auto answer = [&](const std::string& words) {
    const auto begin = static_cast<std::uint32_t>(text.find(words));
    return Answer{words, Span{begin, static_cast<std::uint32_t>(begin + words.size())}};
  };
  return {"mill",
          {{"", text}},
          {{"1", "Who built the mill that ada loved?", 0, {answer("Ada Marsh")}},
           {"2", "When did Ben buy it?", 0, {answer("1950")}}}};
}

std::string misplaced_answers(const Dataset& dataset) {
  std::string ids;
  for (const Question& question : dataset.questions) {
    for (const Answer& answer : question.answers) {
      if (!answer.span || answer.span->of(dataset.passage_of(question)) != answer.text) ids += question.id + ' ';
    }
  }
  return ids;
}

}  // namespace

class ProbesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void goldSpansFollowEveryEdit() {
    std::vector<Dataset> datasets = read_datasets({resource("sample/oodomain_val")});
    datasets.push_back(mill());
    const Dataset all = merge_datasets(datasets);
    for (const ProbeFacts& test : built_in_probes()) {
      const Dataset edited = probe_dataset(all, {test.name});
      QVERIFY2(edited.questions.size() > 20, test.name.c_str());
      QCOMPARE(misplaced_answers(edited), "");
      QVERIFY(edited == probe_dataset(all, {test.name}));
      QCOMPARE(probe_dataset(all, {.name = test.name, .questions = 7}).questions.size(), 7);
    }
    QVERIFY(probe_dataset(all, {.name = "typos", .seed = 1}) != probe_dataset(all, {.name = "typos", .seed = 2}));
  }

  void namesAreSwappedAlikeEverywhere() {
    const Dataset edited = probe_dataset(mill(), {"swap-names"});
    const std::string name = edited.questions[0].answers[0].text;
    const std::string first = name.substr(0, name.find(' '));
    QVERIFY(first != "Ada");
    QCOMPARE(edited.questions[0].text, "Who built the mill that " + first + " loved?");
    VERIFY_CONTAINS(edited.passages[0].text, first + "'s son");
    QCOMPARE(answer_after(mill(), mill().questions[0], {"swap-names"}, "Ada's son"), first + "'s son");
  }

  void sentencesMoveAndGo() {
    const Dataset moved = probe_dataset(mill(), {"move-sentence"});
    QCOMPARE(moved.passages[0].text,
             "İzmir is far. Ada's son sold it to Ben in 1950. It still stands. In May, Ada Marsh 🙂 built the mill.");
    QCOMPARE(moved.passages[1].text,
             "Ada's son sold it to Ben in 1950. İzmir is far. In May, Ada Marsh 🙂 built the mill. It still stands.");
    const Dataset removed = probe_dataset(mill(), {"remove-sentence"});
    QCOMPARE(removed.passages[1].text, "İzmir is far. In May, Ada Marsh 🙂 built the mill. It still stands.");
    QVERIFY(removed.questions[1].unanswerable && removed.questions[1].answers.empty());
    const std::string added =
        probe_dataset(mill(), {"distractor"}).passages[1].text.substr(mill().passages[0].text.size());
    QVERIFY2(added.ends_with(" buy it.") && added.find("Ben") == std::string::npos, added.c_str());
  }

  void ruleReplacesWholeWordsOrAPattern() {
    const Dataset words = probe_dataset(mill(), {"mine", RewriteRule{"ADA", "$1 (Eve)", Rewritten::both}});
    QCOMPARE(words.questions[0].answers[0].text, "$1 (Eve) Marsh");
    QCOMPARE(misplaced_answers(words), "");
    QVERIFY(probe_dataset(mill(), {"mine", RewriteRule{"il", "x", Rewritten::both}}).questions.empty());
    const Dataset cut = probe_dataset(mill(), {"mine", RewriteRule{"in \\d\\d", "near 20", Rewritten::passage, true}});
    QCOMPARE(cut.questions[1].answers[0].text, "near 2050");
    VERIFY_CONTAINS(error_of([] { check_probe({"mine", RewriteRule{"(", "", Rewritten::both, true}}); }),
                    "not a regular expression");
    VERIFY_CONTAINS(error_of([] { check_probe({"typo"}); }), "did you mean 'typos'?");
  }

  void generatedQuestionsAskForASpanWithoutGivingItAway() {
    const Dataset made = generate_questions(mill(), {.method = Augmentation::questions, .copies = 5});
    QCOMPARE(misplaced_answers(made), "");
    const auto year = std::ranges::find(made.questions, "1950", [](const Question& it) { return it.answers[0].text; });
    QCOMPARE(year->text, "When Ada's son sold it to Ben in?");
    QCOMPARE(generate_questions(mill(), {.method = Augmentation::questions}).questions.size(), 2);
  }

  void foldsCoverEveryQuestionOnceAndKeepPassagesWhole() {
    for (const Dataset& whole : {read_dataset(resource("sample/oodomain_val/plots.json")), mill()}) {
      std::multiset<std::string> held_out;
      for (int fold = 0; fold < 2; ++fold) {
        const Carved parts = carve_fold(whole, fold, 2, 0);
        QVERIFY(!parts.held_out.questions.empty());
        QCOMPARE(parts.kept.questions.size() + parts.held_out.questions.size(), whole.questions.size());
        for (const Question& question : parts.held_out.questions) held_out.insert(question.id);
        QCOMPARE(std::ranges::count(parts.kept.passages, parts.held_out.passages[0]),
                 whole.passages.size() == 1 ? 1 : 0);
      }
      for (const Question& question : whole.questions) QCOMPARE(held_out.count(question.id), 1);
    }
  }
};

OUTSPAN_TEST(ProbesTest);
#include "probes_test.moc"
