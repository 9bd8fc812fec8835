#include "core/analysis/filter/filter.h"

#include "core/analysis/filter/slices.h"
#include "core/base/random.h"
#include "core/data/read.h"
#include "tests/analysis/examples.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class FilterTest : public QObject {
  Q_OBJECT

  const Comparison comparison = three_models();
  const FilterContext context{
      {0, 1}, {{"A", 0}, {"B", 1}, {"C", 2}}, {{1, {true}}, {3, {false, {"Odd one"}, "Ask Müller"}}}};

  // The rows that pass, as digits.
  std::string rows(std::string_view filter) const {
    std::string digits;
    for (const Row row : filter_rows(comparison, filter, context)) digits += std::to_string(row);
    return digits;
  }

  // The text at fault, and the message.
  std::string problem(std::string_view filter) const try { return rows(filter); } catch (const FilterError& error) {
    return strf("[{}] {}", error.place.of(filter), error.what());
  }

 private Q_SLOTS:
  void searchFindsTextAsTheWindowShowsIt() {
    Dataset spaced{"spaced", {{"", "Worth finds\r\nhim."}}};
    ask(spaced, "Who finds  Rennes?", "Worth");
    const Comparison comparison({spaced});
    for (const char* typed : {"finds Rennes", "finds him"})
      QCOMPARE(filter_rows(comparison, filter_text(typed), {}), Rows{0});
  }

  void filtersPickTheRightQuestions() {
    const std::pair<const char*, const char*> cases[] = {
        {" ", "012345"},
        {"MLM-QAlt.correct and not baseline.correct", "123"},
        {"\"tuned (seed 2)\".correct and not baseline.correct and passage.length > 2000", "4"},
        {"a.Correct OR b.correct && c.wrong", "025"},
        {"(A.correct or B.correct) and C.wrong", "25"},
        {"not not A.partial", "12"},
        {"A.too_long or A.kind = too_short or A.kind==later_sentence", "123"},
        {"C.missing", "5"},
        {"C.correct and not C.verbatim", "0"},
        {"B.alone", "123"},
        {"any.correct", "01235"},
        {"all.f1 > 0", "0125"},
        {"right = 0", "4"},
        {"disagree", "1235"},
        {"A.f1 > B.f1", "5"},
        {"A.answer = C.answer", "0"},
        {"A.kind != B.kind and B.length >= 2", "235"},
        {"A.confidence < 0.5 or A.confidence != 1", ""},
        {"A.answer = 'the ADA'", "4"},
        {"answer = 1902", "1"},
        {"answer.length=3", "2"},
        {"answer.position >= 90", "5"},
        {"question.word = who", "04"},
        {"question.word = which or question.word = \"how many\"", "15"},
        {"dataset = \"short films\" and id != \"short films0\"", "5"},
        {"question contains BUILT", "01"},
        {"passage ~ \"SÃO\"", "0123"},
        {"starred or tag = \"odd one\"", "13"},
        {"\"MÜLLER\"", "3"},
        {"\"<b>ben\"", "45"},
    };
    for (const auto& [filter, expected] : cases)
      QVERIFY2(problem(filter) == expected, (filter + (": " + problem(filter))).c_str());
  }

  void mistakesAreExplainedAtTheirPlace() {
    QCOMPARE(problem("starred and basline.correct"),
             "[basline.correct] No model is named 'basline'; did you mean 'baseline'?");
    QCOMPARE(problem("A.corect"), "[A.corect] A model has no 'corect'; did you mean 'correct'?");
    QCOMPARE(problem("passage.lenght > 2"),
             "[passage.lenght] 'passage.lenght' is not a term; did you mean 'passage.length'?");
    VERIFY_CONTAINS(problem("Courtland"), "put it in quotes");
    VERIFY_CONTAINS(problem("baseline"), "as in baseline.correct");
    VERIFY_CONTAINS(problem("passage.length > 2,000"), "[2,000] '2,000' is not a number");
    VERIFY_CONTAINS(problem("A.confidence > 50"), "[50] 'confidence' runs from 0 to 1");
    VERIFY_CONTAINS(problem("dataset = mill"), "did you mean 'mills'?");
    VERIFY_CONTAINS(problem("starred tagged"), "[tagged] Put 'and' or 'or'");
    VERIFY_CONTAINS(problem("starred and"), "[and] Add a condition");
    VERIFY_CONTAINS(problem("(starred"), "[(] This bracket never closes");
    VERIFY_CONTAINS(problem("note ~ \"é"), "[\"é] This quote never closes");
    VERIFY_CONTAINS(problem(std::string(5000, '(')), "nested");
  }

  void anyTextGivesRowsOrAPlacedError() {
    Names pieces = {"(",  ")", "and", "or", "not",  "=",    "<",        "~",        "!",   "\"",     "'",
                    "\\", ".", "1",   "é",  "\xff", "A.f1", "A.answer", "all.kind", "tag", "starred"};
    for (int trial = 0; trial < 1500; ++trial) {
      Random random(0, "filter", trial);
      std::string filter;
      for (std::size_t left = random.below(7); left > 0; --left)
        filter += pieces[random.below(pieces.size())] + (random.chance(0.7) ? " " : "");
      try {
        QVERIFY(rows(filter).size() <= 6);
      } catch (const FilterError& error) {
        QVERIFY(error.place.begin < error.place.end && error.place.end <= filter.size());
      }
    }
  }

  void anyModelNameCanBeSpelt() {
    for (const char* name :
         {"a b", "say \"hi\" \\", "not", "any", "passage", "v1.5", "3e-5", "it's", "模型", "B", "x|y"}) {
      Comparison named = comparison;
      add_model(named, name, {"", "", "rye and spelt"});
      QCOMPARE(filter_rows(named, model_term(named, 3, "correct"), context), Rows{2});
      QCOMPARE(filter_rows(named, "A.f1 < " + model_term(named, 3, "f1"), context), Rows{2});
    }
    QCOMPARE(rows(filter_both("starred or tagged", "A.wrong")), "3");
  }

  void everyOfferedTermIsKnown() {
    for (const std::string& term : filter_terms(comparison, context)) {
      QVERIFY2(!problem(term).starts_with('[') || !problem(term + " ~ x").starts_with('[') ||
                   !problem(term + " > 0").starts_with('['),
               term.c_str());
    }
  }

  void paperOnesPassageLengthsComeOutOfItsWideFile() {
    SKIP_WITHOUT_REAL_DATA();
    // The paper counted against this file's own gold column, damaged dates and all.
    const Path wide = real_data() / "predictions/seven_models_wide.csv";
    Comparison paper({read_dataset(wide)});
    for (const char* model : {"#mlmqa_alt", "#data_aug", "#mlmqa_alt_data_aug"}) {
      const AnswerSet set = read_answer_set(wide.string() + model);
      paper.add(set.name, place_answers(set, paper.datasets()).predictions);
    }
    std::map<std::vector<bool>, double> means;
    for (const Pattern& pattern : right_patterns(paper, {0, 1, 2}, paper.all_rows(), Rightness::verbatim)) {
      means[pattern.members] = mean_passage_length(paper, pattern.slice.rows);
    }
    QCOMPARE(strf("{:.2f} {:.2f}", means[{false, false, true}], means[{true, true, false}]), "1287.25 2175.13");
  }

  void foldsOfADatasetAreOneSlice() {
    std::vector<Dataset> folds;
    for (const char* name : {"plots", "exams", "plots"}) {
      ask(folds.emplace_back(Dataset{name, {{"", "Worth finds him."}}}), "Who finds him?", "Worth");
    }
    const Comparison folded(folds);
    const std::vector<Slice> slices = slice_by(folded, Facet::dataset, folded.all_rows());
    QCOMPARE(slices.size(), 2);
    QCOMPARE(slices[0].rows, Rows({0, 2}));
    QCOMPARE(filter_rows(folded, slices[0].filter, {}), slices[0].rows);
  }

  void eachSliceIsWhatItsFilterPicks() {
    const Rows all = comparison.all_rows();
    for (std::size_t facet = 0; facet < names_of(Facet{}).size(); ++facet) {
      std::size_t total = 0;
      for (const Slice& slice : slice_by(comparison, static_cast<Facet>(facet), all)) {
        QCOMPARE(filter_rows(comparison, slice.filter, context), slice.rows);
        total += slice.rows.size();
      }
      QCOMPARE(total, all.size());
    }
    const std::vector<Pattern> patterns = right_patterns(comparison, {0, 1, 2}, all);
    QCOMPARE(patterns.front().slice.label, "Only MLM-QAlt and tuned (seed 2) are right");
    for (const Pattern& pattern : patterns)
      QCOMPARE(filter_rows(comparison, pattern.slice.filter, context), pattern.slice.rows);
    for (const Pattern& pattern : right_patterns(comparison, {0, 2}, all, Rightness::verbatim)) {
      QCOMPARE(filter_rows(comparison, pattern.slice.filter, context), pattern.slice.rows);
    }
    QCOMPARE(mean_passage_length(comparison, Rows{0}), 85);  // code points, not bytes
  }
};

OUTSPAN_TEST(FilterTest);
#include "filter_test.moc"
