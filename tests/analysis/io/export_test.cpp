#include "core/analysis/io/export.h"

#include "tests/analysis/examples.h"
#include "tests/support/latex.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class ExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void latexMarksTheGoldAnswerAndEachModelsSpan() {
    const Excerpt excerpt{.rows = {1, 3}, .models = {0, 1}, .letters = {"C", "F"}};
    for (const auto write : {excerpt_latex_table, excerpt_latex_examples}) {
      const std::string latex = write(three_models(), excerpt);
      VERIFY_CONTAINS(latex,
                      R"(mill \spanstart{C}\modelspan{in }\spanstart{F}\modelspan{\goldspan{1902}}\spanend{C,F}.)");
      VERIFY_CONTAINS(latex, R"(\spanend{F}. \spanstart{C}\modelspan{Her son}\spanend{C} sold it.)");
      VERIFY_CONTAINS(latex, "F: MLM-QAlt ");
    }
  }

  void exampleTablesCompileWhateverTheTextAndHoweverMany() {
    if (!has_pdflatex()) QSKIP("pdflatex is not installed.");
    Excerpt excerpt{.models = {0, 1}, .title = "50% of a_b & {c}"};
    excerpt.marks[2] = {.tags = {"$", "#1"}, .note = "\\input{x} ^ ~ 灯\n\n[next]"};
    for (int copy = 0; copy < 60; ++copy) excerpt.rows.insert(excerpt.rows.end(), {0, 1, 2, 3});
    QCOMPARE(latex_faults(excerpt_latex_examples(three_models(), excerpt)), "");
    excerpt.marks.clear();
    QCOMPARE(latex_faults(excerpt_latex_table(three_models(), excerpt)), "");
  }

  void tagsAndNotesAreInEveryExportUnlessLeftOut() {
    const Comparison comparison = three_models();
    Excerpt excerpt{.rows = {0, 1}, .models = {0}, .columns = {.snippet = false}};
    excerpt.marks[1] = {.starred = true, .tags = {"dates", "<odd>"}, .note = "=see, this"};
    QCOMPARE(to_csv(excerpt_table(comparison, excerpt)),
             "\xEF\xBB\xBFQuestion,Answer,baseline,Starred,Tags,Note\nWho built the mill?,Zoë,Zoë,,,\n"
             "In which year was it built?,1902,in 1902,yes,\"dates, <odd>\",\"'=see, this\"\n");
    VERIFY_CONTAINS(excerpt_latex_examples(comparison, excerpt), "Note & =see, this");
    VERIFY_CONTAINS(excerpt_html(comparison, excerpt), "dates, &#60;odd&#62;");

    excerpt.columns.marks = false;
    QCOMPARE(excerpt_table(comparison, excerpt).columns.size(), 3);
    QVERIFY(excerpt_html(comparison, excerpt).find("dates") == std::string::npos);
  }
};

OUTSPAN_TEST(ExportTest);
#include "export_test.moc"
