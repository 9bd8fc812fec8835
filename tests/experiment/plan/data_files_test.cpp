#include "core/experiment/plan/planner.h"
#include "core/experiment/plan/specs.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// The first data step of an experiment on the folder's "d", with these keys as well.
Json data_step(const TempDir& folder, const std::string& keys) {
  const Json document = Json::parse("{" + keys + R"("version": 1, "data": {"g": "d"}, "evaluate": "g",
                                                    "models": [{"name": "m"}]})");
  const Plan plan = plan_experiment(parse_experiment(document, folder.path()));
  return plan.specs.at(plan.steps.front().id);
}

}  // namespace

class DataFilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void columnsReachOnlyTheFilesThatHaveThem() {
    const TempDir folder;
    folder.write("d/a.csv", "context,question,answer,reply\nred or blue,?,red,blue\n");
    folder.write("d/b.csv", "body,question\nc,?\n");
    const std::string body = R"("columns": {"passage": "body"},)";
    const Json plain = data_step(folder, body);
    QVERIFY(!plain.contains("options") && !plain.contains("reading"));
    const Json own = data_step(folder, body + R"("datasets": {"g/a": {"columns": {"answer": "reply"}}},)");
    QCOMPARE(describe(std::get<DataSpec>(spec_from_json(own)).options->columns), "answer=reply");
    QVERIFY(step_id(spec_from_json(own)) != step_id(spec_from_json(plain)));
    VERIFY_CONTAINS(error_of([&] { data_step(folder, R"("columns": {"passage": "bod"},)"); }), "did you mean 'body'");
    VERIFY_CONTAINS(error_of([&] { data_step(folder, body + R"("datasets": {"g/z": {}},)"); }), "not in the group");
  }

  void languageIsPartOfADataStepsIdentity() {
    const TempDir folder;
    folder.write("d/a.csv", "context,question,answer\n在北岸。,哪里？,北岸\n");
    const Spec own =
        spec_from_json(data_step(folder, R"("language": "de", "datasets": {"g/a": {"language": "zh-CN"}},)"));
    QCOMPARE(std::get<DataSpec>(own).options->language, "zh");
    QVERIFY(step_id(own) != step_id(spec_from_json(data_step(folder, ""))));
    VERIFY_CONTAINS(error_of([&] { data_step(folder, R"("language": "xx",)"); }), "at /language");
  }

  void aFileThatWasMisreadGetsANewStep() {
    const TempDir folder;
    folder.write("d/a.csv", "context,question,answer,start_char\nred or red,?,red,7\n");
    QVERIFY(data_step(folder, "").contains("reading"));
  }
};

OUTSPAN_TEST(DataFilesTest);
#include "data_files_test.moc"
