#include <set>

#include "core/base/install.h"
#include "core/data/read.h"
#include "tests/support/test.h"

using namespace outspan;

class SampleTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sampleNeedsNoRepairAndRepeatsNothing() {
    std::set<std::string> ids, passages;
    std::string warnings;
    for (const char* role : {"indomain_train", "indomain_val", "oodomain_train", "oodomain_val"}) {
      for (const Dataset& dataset :
           read_datasets({resource("sample") / role}, {.warn = [&](const std::string& text) { warnings += text; }})) {
        for (const Passage& passage : dataset.passages) QVERIFY(passages.insert(passage.text).second);
        for (const Question& question : dataset.questions) {
          QVERIFY(ids.insert(question.id).second);
          QCOMPARE(question.answers.at(0).span.value().of(dataset.passage_of(question)), question.answers[0].text);
        }
      }
    }
    QCOMPARE(warnings, "");
    QCOMPARE(ids.size(), 220);
  }
};

OUTSPAN_TEST(SampleTest);
#include "sample_test.moc"
