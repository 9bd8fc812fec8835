#include "core/report/score_table.h"
#include "tests/report/planned_runs.h"
#include "tests/support/made_up_runs.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class NotesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void pretrainingLossIsPooledOverTheNamedDataAndSetBesideThePublished() {
    const Json document = Json::parse(R"({"version": 1, "evaluate": ["id_val", "ood_val"],
        "data": {"id_val": "outspan:sample/indomain_val", "ood_val": "outspan:sample/oodomain_val",
                 "train": "outspan:sample/oodomain_train"},
        "models": [{"name": "m", "stages": [{"method": "mlm", "data": "train"}, {"data": "train"}],
                    "published": {"source": "Table 2", "scores": {}, "pretraining":
                        {"source": "Table 7", "on": ["id_val", "ood_val/facts"], "before": 2.53, "after": 1.99}}}]})");
    const PlannedRuns runs;
    const Plan plan = PlannedRuns::plan_of(document);
    for (const std::int64_t update : {0, 10}) {
      for (const PlannedData& data : plan.data) {
        const bool in_domain = data.split == "id_val";
        const double at_first = in_domain ? 3 : data.dataset == "facts" ? 7 : 100;
        append_event(runs.workspace.steps() / plan.trials[0].log,
                     Evaluated{.update = update,
                               .data = data.id,
                               .metrics = {{"mlm_loss", update == 0 ? at_first : at_first / 2}},
                               .tokens = in_domain ? 30 : 10});
      }
    }
    runs.add(document, plan);
    const Report report = runs.report();
    const std::vector<ScoreLine> lines{{&report.rows.at(0)}};
    QCOMPARE(score_footnotes(lines).back(),
             "m: masked-LM loss on id_val and ood_val/facts went from 4.00 to 2.00 in pretraining; "
             "Table 7 gives 2.53 to 1.99.");
  }

  void modelThatLostASeedToDamageSaysSo() {
    const TempDir folder;
    write_made_up_study(folder.path(), 1);
    fs::resize_file(folder / "steps/1-2-0/events.jsonl", 20);
    const Workspace workspace = Workspace::open(folder.path());
    for (const ModelScores& row : ReportWriter(workspace).write(*Monitor(workspace).refresh()).rows) {
      const bool warned = join(row.warnings_on()).find("files are damaged") != std::string::npos;
      QCOMPARE(warned, row.model == "tuned");
    }
  }
};

OUTSPAN_TEST(NotesTest);
#include "notes_test.moc"
