#include "core/analysis/filter/filter.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/base/json.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

Dataset one_question(const std::string& language, const std::string& passage, const std::string& question,
                     const std::string& gold) {
  Dataset dataset{.name = "d", .passages = {{"", passage}}, .language = language};
  ask(dataset, question, gold);
  return dataset;
}

std::string kind_of_error(const Dataset& dataset, const std::string& answer) {
  const Candidate candidate{answer, span_in(dataset.passages[0].text, answer)};
  return name_of(judge(dataset, 0, {{candidate}}).kind);
}

}  // namespace

class LanguageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyLanguageScoresAsThePythonReference() {
    const Json reference = read_json(fixture("scores/languages.json"));
    for (const Language& language : languages().subspan(1)) {
      for (const Json& pair : reference.at(language.code)) {
        const std::string normal = normalize_answer(pair[1].get<std::string>(), language);
        QCOMPARE(normal, pair[2].get<std::string>());
        const Match match = Gold({.answers = {{pair[0].get<std::string>()}}}, /*squad2=*/false, language).match(normal);
        QCOMPARE(match.exact, pair[3].get<bool>());
        QVERIFY(std::abs(match.f1 - pair[4].get<double>()) < 1e-5);
      }
    }
  }

  void codesMayHaveARegionAndUnknownOnesAreRefused() {
    QCOMPARE(find_language("ZH-tw").code, "zh");
    VERIFY_CONTAINS(error_of([] { find_language("fr"); }), "use ar, de, en, es, hi, ja, ko, vi or zh");
  }

  void kindsOfErrorFollowTheLanguage() {
    const Dataset chinese = one_question("zh", "北岸很冷。图书馆在河的北岸。", "在哪里？", "河的北岸");
    QCOMPARE(kind_of_error(chinese, "北岸"), "too_short");
    QCOMPARE(kind_of_error(chinese, "河的北岸。"), "correct");
    const Dataset korean = one_question("ko", "북쪽 문은 닫혔다. 도서관은 북쪽에 있다. 책이 많다.", "어디?", "북쪽");
    QCOMPARE(kind_of_error(korean, "북쪽에"), "too_long");
    QCOMPARE(kind_of_error(korean, "책이"), "later_sentence");
    const Dataset hindi = one_question("hi", "नदी पास है। पुल दूर है।", "क्या?", "पुल");
    QCOMPARE(kind_of_error(hindi, "नदी"), "earlier_sentence");
  }

  void wordCountsAndFiltersFollowTheLanguage() {
    QCOMPARE(count_words("使用Leaf系统，约3000册。", find_language("zh")), 8);
    QCOMPARE(count_words("パン・ケーキの店", find_language("ja")), 7);
    QCOMPARE(count_words("아침 일곱 시", find_language("ko")), 3);
    Comparison comparison({one_question("zh", "书是《山间四季》。", "什么书？", "《山间四季》")});
    add_model(comparison, "m", {"四季"});
    const std::string filter = "answer.length = 4 and question.length = 3 and m.length = 2 and answer = \"山间四季\"";
    QCOMPARE(filter_rows(comparison, filter, {}), Rows{0});
  }

  void votesAreComparedInTheLanguagesNormalForm() {
    std::vector<Member> members;
    for (const char* answer : {"Fluss", "die Mühle", "„Mühle“"}) members.push_back({answer, {{{{answer}}}}});
    QCOMPARE(majority_vote(members)[0].candidates[0].text, "Fluss");
    QCOMPARE(majority_vote(members, find_language("de"))[0].candidates[0].text, "die Mühle");
  }

  void warningNamesTheLanguageThatTheScriptSuggests() {
    const auto warning = [](const std::string& language, const std::string& question, const std::string& gold) {
      return language_warning(one_question(language, gold, question, gold), "--language CODE").value_or("none");
    };
    VERIFY_CONTAINS(warning("", "在哪里？", "北岸"), "--language zh");
    VERIFY_CONTAINS(warning("", "休みはいつか。", "月曜日"), "--language ja");
    VERIFY_CONTAINS(warning("", "어디?", "북쪽"), "--language ko");
    VERIFY_CONTAINS(warning("", "ที่ไหน", "แม่น้ำ"), "do not rely on F1");
    QCOMPARE(warning("zh", "在哪里？", "北岸"), "none");
    QCOMPARE(warning("", "Где?", "у реки"), "none");
  }
};

OUTSPAN_TEST(LanguageTest);
#include "language_test.moc"
