#include "core/data/write.h"
#include "core/store/runs/monitor.h"
#include "core/text/offsets.h"
#include "tests/support/byte_level_model.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"

using namespace outspan;
using namespace outspan::test;

namespace {

std::string roberta() {
  static const ByteLevelModel model;
  return model.path();
}

const std::string clean = "Zoë built the mill in 1902. It grinds rye. Her son sold it to the town.";
const std::string wrapped =
    "  Zoë built the\r\n  mill in 1902.  It grinds\nrye.\n\n\tHer son sold it to\u00A0the town.\n";

Path questions_on(const std::string& passage, const std::string& question, const TempDir& folder) {
  const Span sold = span_between(passage.find("Her son"), passage.find(" sold"));
  write_squad(folder / "mill.json", {"mill", {{"", passage}}, {{"1", question, 0, {{"Her son", sold}}}}});
  return folder / "mill.json";
}

Json output_of(const Names& arguments, const std::string& input = "") {
  const Outcome outcome = run_outspan(arguments, input);
  if (outcome.status != 0) throw Error(outcome.err);
  return outcome.json();
}

Json values_of(const Json& list, const char* key) {
  Json values = Json::array();
  for (const Json& item : list) values.push_back(item.at(key));
  return values;
}

}  // namespace

class SpacingFlagTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void askAnswersAWrappedDocumentAsItsCleanTwin() {
    const auto ask = [](const std::string& text, Names options) {
      options.insert(options.begin(), {"ask", "--model", roberta(), "-q", "Who sold it?", "--json"});
      return output_of(options, text)["answers"];
    };
    const Json expected = ask(clean, {"--spacing", "kept"});
    const Json found = ask(wrapped, {});
    QCOMPARE(values_of(found, "probability"), values_of(expected, "probability"));
    for (std::size_t i = 0; i < found.size(); ++i) {
      const int start = found[i]["start"];
      const QString text = QString::fromStdString(wrapped).mid(start, found[i]["end"].get<int>() - start);
      QCOMPARE(text.toStdString(), found[i]["text"].get<std::string>());
      QCOMPARE(text.simplified().toStdString(), expected[i]["text"].get<std::string>());
    }
    QVERIFY(values_of(ask(wrapped, {"--spacing", "kept"}), "probability") != values_of(expected, "probability"));
  }

  void explanationGivesEachWordItsCleanTwinsWeight() {
    const Json expected = output_of({"explain", "--model", roberta(), "-q", "Who sold it?", "-", "--json"}, clean);
    const Json found = output_of({"explain", "--model", roberta(), "-q", " Who  sold\nit?", "-", "--json"}, wrapped);
    for (const char* part : {"question", "passage"})
      QCOMPARE(values_of(found[part], "weight"), values_of(expected[part], "weight"));
  }

  void experimentTrainsAndAnswersOnTheCleanTwin() {
    // The probabilities that the tuned weights give.
    const auto run = [](const std::string& passage, const std::string& question, const Json& keys) {
      const TempDir folder;
      const Path data = questions_on(passage, question, folder);
      Json study = tiny_study(2, data);
      study["models"][0].update({{"from", roberta()}, {"report", false}});
      study["models"][1]["stages"][0].update({{"select", "none"}, {"mention", "likeliest"}});
      study.update(keys);
      const Outcome outcome = run_outspan({"run", folder.write("s.json", study.dump()), "--workspace", folder / "w"});
      if (outcome.status != 0) throw Error(outcome.err);
      const Workspace workspace = Workspace::open(folder / "w");
      const Path file = Monitor(workspace).refresh()->results.at(0).predictions_file(workspace);
      const Json answers = read_json(file)["predictions"][0]["candidates"];
      return values_of(answers, "probability");
    };
    const Json expected = run(clean, "Who sold it?", Json::object());
    QCOMPARE(expected.size(), 20);
    QCOMPARE(run(wrapped, " Who sold  it?", {{"spacing", "single"}}), expected);
    QVERIFY(run(wrapped, "Who sold it?", Json::object()) != expected);
  }
};

OUTSPAN_TEST(SpacingFlagTest);
#include "spacing_flag_test.moc"
