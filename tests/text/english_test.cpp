#include "core/text/english.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class EnglishTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void entitiesAreRunsOfCapitalsOrFigures() {
    const std::string text =
        "Later Zoë Marsh's boat left Oban on May 3, 1901 with 1,200 crates. Oban wept. Rain fell, and I'm told it was "
        "cold.";
    Names found;
    for (const Entity& entity : find_entities(text))
      found.push_back(strf("{} {}", name_of(entity.kind), entity.span.of(text)));
    QCOMPARE(found, Names({"name Later Zoë Marsh", "name Oban", "date May 3, 1901", "number 1,200", "name Oban"}));
  }

  void answersHaveAKind() {
    const std::map<std::string, std::string> kinds{
        {"in 1902", "date"},         {"two boats", "number"},    {"3.5%", "number"}, {"the Bank of São Paulo", "name"},
        {"rye and spelt", "phrase"}, {"He left Oban", "phrase"}, {"", "phrase"},     {"4000", "number"}};
    for (const auto& [text, kind] : kinds) QCOMPARE(name_of(kind_of_phrase(text)), kind);
  }
};

OUTSPAN_TEST(EnglishTest);
#include "english_test.moc"
