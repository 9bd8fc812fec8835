#include "core/data/split.h"

#include <set>

#include "core/data/read.h"
#include "core/data/write.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// A document for each size, with that many passages of one question each.
Dataset documents_of(const std::vector<int>& sizes) {
  Dataset dataset{"notes"};
  for (int document = 0; const int size : sizes) {
    for (int i = 0; i < size; ++i) {
      const auto passage = static_cast<std::uint32_t>(dataset.passages.size());
      dataset.passages.push_back({strf("document {}", document), strf("gold {}", passage)});
      dataset.questions.push_back({strf("q{}", passage), "Which?", passage, {{"gold", Span{0, 4}}}});
    }
    ++document;
  }
  return dataset;
}

bool share_any(const Carved& parts, std::string Passage::* field) {
  return std::ranges::find_first_of(parts.kept.passages, parts.held_out.passages, {}, field, field) !=
         parts.kept.passages.end();
}

}  // namespace

class SplitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void documentsStayWholeNearTheShare() {
    const Dataset dataset = documents_of({40, 3, 9, 1, 12, 7, 5, 8, 2, 13});
    std::set<std::string> firsts;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const DataSplit split = split_dataset(dataset, 0.25, seed);
      QCOMPARE(split.unit, SplitUnit::document);
      QVERIFY(!share_any(split.parts, &Passage::title));
      QVERIFY(std::abs(std::ssize(split.parts.held_out.questions) - 25) <= 1);
      QCOMPARE(split.parts.kept.questions.size() + split.parts.held_out.questions.size(), 100);
      QVERIFY(split.parts.held_out == split_dataset(dataset, 0.25, seed).parts.held_out);
      firsts.insert(split.parts.held_out.questions.front().id);
    }
    QVERIFY(firsts.size() > 1);
  }

  void passagesAreUsedWhereDocumentsMissTheShare() {
    const Dataset dataset = documents_of({98, 2});
    const DataSplit split = split_dataset(dataset, 0.3, 1);
    QCOMPARE(split.unit, SplitUnit::passage);
    QVERIFY(std::abs(std::ssize(split.parts.held_out.questions) - 30) <= 1);
    QCOMPARE(split_dataset(dataset, 0.3, 1, SplitUnit::document).parts.held_out.questions.size(), 2);
  }

  void equalPassagesAndCopiesNeverStraddle() {
    Dataset dataset = documents_of(std::vector(12, 1));
    for (int i = 0; i < 4; ++i) {
      dataset.passages[i + 4].text = dataset.passages[i].text;
      dataset.questions[i + 8].source_id = dataset.questions[i].id;
    }
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const Carved parts = split_dataset(dataset, 0.5, seed).parts;
      QVERIFY(!share_any(parts, &Passage::text));
      for (const Question& copy : parts.held_out.questions) {
        QCOMPARE(std::ranges::count(parts.kept.questions, copy.source_id, &Question::id), 0);
      }
    }
  }

  void bothPartsHaveQuestionsOrItSaysWhy() {
    for (const double share : {0.001, 0.999}) {
      QCOMPARE(split_dataset(documents_of({1, 1}), share, 0).parts.kept.questions.size(), 1);
    }
    VERIFY_CONTAINS(error_of([] { split_dataset(documents_of({1}), 0.5, 0); }), "fewer than two passages");
    VERIFY_CONTAINS(error_of([] { split_dataset(documents_of({5}), 0.5, 0, SplitUnit::document); }), "by passage");
    VERIFY_CONTAINS(error_of([] { split_dataset(documents_of({5}), 1, 0); }), "between 0 and 1");
  }

  void labelSourcesSurviveSplittingAndWriting() {
    Dataset dataset = documents_of({2, 2});
    for (Question& question : dataset.questions) question.label_sources = {"typed", "some/\"model\""};
    const TempDir folder;
    const Dataset part = split_dataset(dataset, 0.5, 0).parts.held_out;
    write_squad(folder / "notes.json", part);
    QCOMPARE(read_dataset(folder / "notes.json").questions.at(1).label_sources, dataset.questions[0].label_sources);
  }

  void fewQuestionsAreCalledTooFew() {
    QVERIFY(resolution_of(10).too_few);
    VERIFY_CONTAINS(resolution_of(10).sentence, "too few to tell whether tuning helps: a difference below about 20 ");
    QVERIFY(!resolution_of(400).too_few);
  }
};

OUTSPAN_TEST(SplitTest);
#include "split_test.moc"
