#include "core/data/write.h"
#include "core/store/runs/curves.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"
#include "tests/ui/shown.h"
#include "ui/analyse/analyse_view.h"
#include "ui/analyse/sheet_view.h"
#include "ui/comparison/compared.h"

using namespace outspan;
using namespace outspan::test;

class TrustPageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // A point of a fold's curve answers one fold of one dataset, so most of its split has no answer.
  void foldIsJudgedOnTheQuestionsThatItAnswered() {
    const TempDir folder;
    for (const int which : {0, 1}) write_squad(folder / "questions" / strf("{}.json", which), made_up_dataset(which));
    Json study = tiny_study(2, folder / "questions");
    study["models"][1]["stages"][0].update({{"select", "cross-validation"}, {"watch", Json::array()}});
    QCOMPARE(run_outspan({"run", folder.write("few.json", study.dump()), "--workspace", folder / "few"}).status, 0);

    Session session(Workspace::open(folder / "few"));
    Compared compared(session);
    AnalyseView view(compared);
    const auto settle = [&] { wait_until([&] { return !session.busy(); }, "the view"); };
    view.show();
    settle();
    const std::string log = session.snapshot()->runs.at(0).plan->trials.front().log;
    const Evaluated point = evaluations_of(session.workspace(), log).back();
    session.show_in_compare({.points = {{"fold", log, point.update, point.data}}});
    settle();
    QCOMPARE(compared.comparison().size(), 40);
    QCOMPARE(compared.filter(), "dataset = " + filter_name(point.dataset));

    compared.set_filter("");
    view.show_page("Trust");
    settle();
    const Sheet& sheet = visible<SheetView>(view, "lower").sheet();
    QStringList datasets;
    for (const std::vector<SheetCell>& row : sheet.rows) {
      if (row.size() == 1) continue;  // a heading
      datasets << row[1].text;
      QCOMPARE(row[2].text.toInt(), point.questions);
      QCOMPARE(std::ssize(filter_rows(compared.comparison(), row[2].filter.value(), compared.context())),
               point.questions);
    }
    QCOMPARE(datasets, QStringList({"all", QString::fromStdString(point.dataset)}));
    VERIFY_CONTAINS(sheet.note.toStdString(), strf("fold on {} questions", 40 - point.questions));
  }
};

OUTSPAN_TEST(TrustPageTest);
#include "trust_page_test.moc"
