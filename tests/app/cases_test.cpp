#include <set>

#include "tests/support/program.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// Each question's answers in a SQuAD file, as [text, answer_start] pairs.
nlohmann::json answers_by_question(const Path& file) {
  nlohmann::json all = nlohmann::json::object();
  const Json squad = read_json(file);
  for (const Json& article : squad["data"]) {
    for (const Json& paragraph : article["paragraphs"]) {
      for (const Json& question : paragraph["qas"]) {
        nlohmann::json& pairs = all[question["question"].get<std::string>()] = nlohmann::json::array();
        for (const Json& answer : question["answers"]) {
          pairs.push_back(nlohmann::json::array({answer["text"], answer["answer_start"]}));
        }
      }
    }
  }
  return all;
}

}  // namespace

// Each folder of fixtures/cases holds files in another tool's layout. Its case.json gives the arguments (`run`), part
// of what they must print (`json`), each question's `answers`, or a word that a refusal must hold
// (`or_refusal_naming`).
class CasesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void otherToolsFilesGiveTheRightResults_data() {
    QTest::addColumn<QString>("name");
    const fs::directory_iterator listing(fixture("cases"));
    for (const Path& folder : std::set<Path>(fs::begin(listing), fs::end(listing))) {
      QTest::newRow(folder.filename().c_str()) << QString::fromStdString(folder.filename());
    }
  }

  void otherToolsFilesGiveTheRightResults() {
    QFETCH(const QString, name);
    const Path folder = fixture("cases") / name.toStdString();
    const Json expected = read_json(folder / "case.json");
    std::vector<std::string> arguments = expected.at("run");
    for (std::string& argument : arguments) {
      if (fs::exists(folder / argument)) argument = folder / argument;
    }
    const Outcome outcome = run_outspan(arguments);
    if (outcome.err.find("was built without") != std::string::npos) QSKIP(outcome.err.c_str());
    if (expected.contains("or_refusal_naming") && (outcome.status != 0 || !expected.contains("json"))) {
      QCOMPARE(outcome.status, 2);
      VERIFY_CONTAINS(outcome.err, expected["or_refusal_naming"].get<std::string>());
      return;
    }
    QVERIFY2(outcome.status == 0, outcome.err.c_str());
    for (const auto& [key, value] : expected.at("json").items()) {
      const Json printed = outcome.json().at(key);
      const bool close =
          value.is_number() ? std::abs(printed.get<double>() - value.get<double>()) < 0.01 : printed == value;
      QVERIFY2(close, (key + " is " + printed.dump() + ", not " + value.dump()).c_str());
    }
    if (!expected.contains("answers")) return;
    const TempDir out;
    QCOMPARE(run_outspan({"data", "convert", arguments.at(2), "-o", out / "all.json"}).status, 0);
    QCOMPARE(answers_by_question(out / "all.json").dump(), nlohmann::json(expected["answers"]).dump());
  }
};

OUTSPAN_TEST(CasesTest);
#include "cases_test.moc"
