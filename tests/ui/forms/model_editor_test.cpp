#include "ui/forms/model_editor.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>

#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

class ModelEditorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void listGivesEachModelsFactsAndTheFieldTakesAnyName() {
    const TempDir cache;
    qputenv("HF_HUB_CACHE", cache.path().string());
    const std::string repository = "models--deepset--tinyroberta-squad2/";
    const std::string commit(40, 'c');
    cache.write(repository + "refs/main", commit);
    for (const char* file : {"/config.json", "/tokenizer.json", "/model.safetensors"}) {
      cache.write(repository + "snapshots/" + commit + file, "{}");
    }

    Draft draft;
    const Place place("/from");
    draft.replace(Json::object());
    const std::unique_ptr<QWidget> editor(model_editor(draft, place, {"baseline"}));
    editor->show();
    auto& box = *editor->findChild<QComboBox*>();
    const auto facts = [&](const QString& name) {
      QStringList cells;
      for (int column = 1; column < box.model()->columnCount(); ++column) {
        cells << box.model()->index(box.findText(name), column).data().toString();
      }
      return cells.join('|');
    };
    QCOMPARE(facts("deepset/tinyroberta-squad2"), "82 million|English|CC-BY-4.0|as it is|yes");
    QCOMPARE(facts("FacebookAI/xlm-roberta-base"), "277 million|100 languages|MIT|after training|no");
    QVERIFY(draft.at(place).is_null());

    box.showPopup();
    const QModelIndex licence = box.model()->index(box.findText("FacebookAI/roberta-base"), 3);
    box.view()->setCurrentIndex(licence);
    QTest::keyClick(box.view(), Qt::Key_Return);
    QCOMPARE(draft.text_at(place), "FacebookAI/roberta-base");

    box.lineEdit()->clear();
    QTest::keyClicks(&box, "lab/our-own");
    QCOMPARE(draft.text_at(place), "lab/our-own");
  }
};

OUTSPAN_TEST(ModelEditorTest);
#include "model_editor_test.moc"
