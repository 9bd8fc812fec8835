#include "ui/data/data_view.h"

#include <QAbstractItemModelTester>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>

#include "core/base/hash.h"
#include "core/base/install.h"
#include "tests/support/http_server.h"
#include "tests/support/test.h"
#include "tests/ui/shown.h"
#include "ui/common/text.h"
#include "ui/data/column_picker.h"
#include "ui/data/example_pane.h"
#include "ui/data/roles.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string lamp = "😀 The <b>old</b> keeper lit the big lamp in Oban.\r\nThe boat came home late.";

// The answer is "Oban", whatever its offset says.
std::string squad(const Names& passages, int offset) {
  Json paragraphs = Json::array();
  for (const std::string& passage : passages) {
    const Json answer{{"text", "Oban"}, {"answer_start", offset}};
    const Json question{
        {"id", strf("q{}", paragraphs.size())}, {"question", "Where is it?"}, {"answers", Json::array({answer})}};
    paragraphs.push_back({{"context", passage}, {"qas", Json::array({question})}});
  }
  return Json{{"data", Json::array({Json{{"paragraphs", paragraphs}}})}}.dump();
}

struct Data : Shown<DataView> {
  void open(const std::vector<Path>& paths) {
    view.open(paths);
    settle();
  }
  // Through the window, as a desktop delivers it, with a move proposed. Returns the action that its source is told of.
  Qt::DropAction drop(const QUrl& url, const QWidget& onto, Qt::DropActions offered = Qt::CopyAction | Qt::MoveAction) {
    QMimeData dragged;
    dragged.setUrls({url});
    const QPoint place = onto.mapTo(&view, onto.rect().center());
    QDragEnterEvent enter(place, offered, &dragged, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(view.windowHandle(), &enter);
    if (!enter.isAccepted()) return Qt::IgnoreAction;
    QDropEvent release(place, offered, &dragged, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(view.windowHandle(), &release);
    settle();
    return release.isAccepted() ? release.dropAction() : Qt::IgnoreAction;
  }
  QStringList row(int index) const {
    const auto& table = find<QTableWidget>();
    QStringList cells;
    for (int column = 0; column < table.columnCount(); ++column) {
      const auto* role = qobject_cast<QComboBox*>(table.cellWidget(index, column));
      if (role || table.item(index, column)) cells << (role ? role->currentText() : table.item(index, column)->text());
    }
    return cells;
  }
  // The passage's bold text, which is the answer.
  QString highlighted(const QString& pane) const {
    QString text;
    for (QTextBlock block = find<QTextEdit>(pane).document()->findBlockByNumber(2); block.isValid();
         block = block.next()) {
      for (auto piece = block.begin(); !piece.atEnd(); ++piece) {
        if (piece.fragment().charFormat().fontWeight() == QFont::Bold) text += piece.fragment().text();
      }
    }
    return text;
  }
};

}  // namespace

class DataViewTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void coursesFolderSetsEveryRole() {
    const TempDir folder;
    DataGroups expected;
    const Names folders{"indomain_train", "indomain_val", "oodomain_train", "oodomain_val", "oodomain_test"};
    for (std::size_t i = 0; i < folders.size(); ++i) {
      expected[data_roles()[i]] = {folder.write("datasets/" + folders[i] + "/race", "{}").parent_path()};
    }
    for (const Path& opened : {folder.path(), folder / "datasets", folder / "datasets/"}) {
      QVERIFY(with_paths({{"ood_val", {"/earlier"}}}, {opened}) == expected);
    }
    QVERIFY(with_paths({}, {folder / "datasets/indomain_val/race"}).contains("id_val"));
    QVERIFY(with_paths({}, {folder.write("test/train/dev-v1.1.json", "{}")}).contains("ood_val"));
  }

  void pickedColumnsAreUsedAndRemembered() {
    Data data;
    const Path file = data.folder.write("faq.csv", "body,question,reply\nOban is a port.,What is it?,a port\n");
    data.open({file});
    QCOMPARE(data.row(0).last(), "unreadable");
    data.find<QPushButton>("Columns…").click();
    data.settle();
    auto& picker = data.find<ColumnPicker>();
    auto& use = *picker.findChild<QPushButton*>("Use these columns");
    QVERIFY(!use.isEnabled());
    const auto pick = [&](const QString& role, const QString& column) {
      auto& box = *picker.findChild<QComboBox*>(role);
      box.setCurrentText(column);
      Q_EMIT box.activated(box.currentIndex());
      data.settle();
      return picker.findChild<QLabel*>("outcome")->text().toStdString();
    };
    VERIFY_CONTAINS(pick("passage", "body"), "'reply' has no role");
    VERIFY_CONTAINS(pick("answer", "reply"), "has the answer “a port”");
    QCOMPARE(picker.findChild<QComboBox*>("question")->currentText(), "Automatic: question");
    use.click();
    data.settle();
    QCOMPARE(data.highlighted("original"), "a port");
    const FileOptions stored = load_file_options(Workspace::open(data.session.workspace().folder()));
    QCOMPARE(describe(stored.at(file).columns), "passage=body, answer=reply");
  }

  void chosenLanguageCountsWordsAndIsRemembered() {
    Data data;
    const Path file = data.folder.write("zh.csv", "context,question,answer\n书在河的北岸。,在哪里？,河的北岸\n");
    data.open({file});
    const auto answer_words = [&] { return data.row(0).at(7); };
    QCOMPARE(answer_words(), "1");
    data.find<QPushButton>("Language").menu()->actions().last()->trigger();
    data.settle();
    QCOMPARE(answer_words(), "4");
    QCOMPARE(load_file_options(data.session.workspace()).at(file).language, "zh");
  }

  void problemsNameTheRowAndGoOnceTheFileIsMended() {
    Data data;
    data.open({data.folder.write("faq.csv", "context,question,answer\nOban is a port.,Where?,Ayr\n")});
    data.find<QTabWidget>().setCurrentIndex(2);
    VERIFY_CONTAINS(data.find<QTreeView>("Problems").model()->index(0, 1).data().toString().toStdString(), "at line 2");
    data.folder.write("faq.csv", "context,question,answer\nOban is a port.,Where?,Oban\n");
    QTRY_COMPARE_WITH_TIMEOUT(data.find<QTabWidget>().tabText(2), "Problems (0)", 60'000);
  }

  void browsingScrollsToTheAnswer() {
    Data data;
    data.open({data.folder.write("long.json", squad({std::string(400, '\n') + "Oban" + std::string(400, '\n')}, 400))});
    const auto& pane = data.find<QTextEdit>("original");
    const QTextCursor answer = pane.document()->find("Oban", pane.document()->findBlockByNumber(3).position());
    QVERIFY(pane.viewport()->rect().contains(pane.cursorRect(answer)));
  }

  void countsProblemsAndSharedPassagesLeadToTheirQuestions() {
    Data data;
    data.open({data.folder.write("train.json", squad({"Oban is a port.", lamp}, 0)),
               data.folder.write("dev.json", squad({"We left Oban.", lamp, "Go to Oban now."}, 8))});
    QCOMPARE(data.row(0), QStringList({"train", "ood_train", "2", "2", "–", "–", "9.5", "1", "1", "1"}));
    QCOMPARE(data.row(1), QStringList({"dev", "ood_val", "3", "3", "–", "–", "4", "1", "2", "1"}));

    auto& tabs = data.find<QTabWidget>();
    QCOMPARE(tabs.tabText(2), "Problems (3)");
    tabs.setCurrentIndex(3);
    auto& shared = data.find<QTreeView>("Shared passages");
    const QAbstractItemModelTester tester(shared.model());
    QCOMPARE(shared.model()->rowCount(), 1);
    Q_EMIT shared.activated(shared.model()->index(0, 0));
    data.settle();
    QCOMPARE(data.find<QTableWidget>().currentRow(), 1);
    VERIFY_CONTAINS(data.find<QTextEdit>("original").toPlainText().toStdString(), "😀 The <b>old</b> keeper");
    QCOMPARE(data.highlighted("original"), "Oban");

    retype(data.view, "search", "GO TO");
    data.settle();
    QCOMPARE(data.find<QTreeView>("Questions").model()->rowCount(), 1);
  }

  void roleChangesAndClosingLeaveTheFoldersOtherFiles() {
    Data data;
    data.open({resource("sample")});
    QCOMPARE(data.row(2).mid(0, 2), QStringList({"exams", "ood_train"}));
    Q_EMIT qobject_cast<QComboBox*>(data.find<QTableWidget>().cellWidget(2, 1))->textActivated("ood_test");
    data.settle();
    QCOMPARE(data.session.data().at("ood_train").size(), 2);
    QCOMPARE(data.row(7).mid(0, 2), QStringList({"exams", "ood_test"}));
    data.find<QTableWidget>().selectRow(7);
    data.click("Close");
    QVERIFY(!data.session.data().contains("ood_test"));
    data.find<QTableWidget>().selectAll();
    data.click("Close");
    QVERIFY(data.session.data().empty());
  }

  void droppedFilesOpenWhereverTheyLandAndAreNeverMoved() {
    Data data;
    const auto file = [&](const std::string& name) {
      return QUrl::fromLocalFile(qs(data.folder.write(name, squad({lamp}, 0)).string()));
    };
    QCOMPARE(data.drop(file("é #1 100%.json"), data.view), Qt::CopyAction);
    QCOMPARE(data.row(0).front(), "é #1 100%");
    QCOMPARE(data.drop(file("b.json"), data.find<QTableWidget>()), Qt::CopyAction);
    QCOMPARE(data.drop(file("c.json"), data.find<QTextEdit>("original")), Qt::CopyAction);
    data.find<QTabWidget>().setCurrentIndex(1);
    QCOMPARE(data.drop(file("d.json"), data.find<QGraphicsView>()), Qt::CopyAction);
    QCOMPARE(data.drop(file("e.json"), data.view, Qt::MoveAction), Qt::IgnoreAction);
    QCOMPARE(data.drop(QUrl("about:blank"), data.view), Qt::IgnoreAction);
    QCOMPARE(data.find<QTableWidget>().rowCount(), 4);
  }

  void fileThatAFolderPassesOverIsNamed() {
    for (const Path inner : {"mine", "oodomain_val"}) {
      Data data;
      data.folder.write("data" / inner / "race.json", squad({lamp}, 0));
      data.folder.write("data" / inner / "sources.tsv", "url\tbytes\na\t9\n");
      data.open({inner == "mine" ? data.folder / "data/mine" : data.folder / "data"});
      QCOMPARE(data.find<QTableWidget>().rowCount(), 1);
      VERIFY_CONTAINS(data.find<QLabel>("remark").text().toStdString(), "sources.tsv holds no passages or questions");
    }
  }

  void wordsAreCountedAsFiltersCountThem() {
    Data data;
    data.open({data.folder.write("train.json", squad({"Oban\u00a0is\u3000a port."}, 0))});
    QCOMPARE(data.row(0).at(6), "4");
  }

  void unreadableFileIsNamedAndTheRestStillOpen() {
    Data data;
    data.open({data.folder.write("bad.json", "{\"data\": ["), data.folder.write("good.json", squad({lamp}, 0))});
    VERIFY_CONTAINS(data.find<QLabel>("failure").text().toStdString(), "bad.json");
    QCOMPARE(data.row(0).back(), "unreadable");
    QCOMPARE(data.row(1).at(2), "1");
    data.open({data.folder / "missing"});
    VERIFY_CONTAINS(data.find<QLabel>("failure").text().toStdString(), "missing");
  }

  void previewKeepsTheAnswerAndTranslatesThroughTheProgram() {
    Data data;
    qputenv("OUTSPAN_CACHE", (data.folder / "cache").c_str());
    data.open({data.folder.write("train.json", squad({lamp}, 0))});
    data.click("Preview augmentation");
    const auto copy = [&] { return data.find<QTextEdit>("copy").toPlainText(); };
    const QString first = copy();
    QVERIFY(first != data.find<QTextEdit>("original").toPlainText());
    QCOMPARE(data.highlighted("copy"), "Oban");
    data.click("Another");
    QVERIFY(copy() != first);

    data.find<QComboBox>("/method").setCurrentText("back-translation");
    const auto translate_with = [&](const Path& model) {
      data.click("Settings…");
      for (const char* field : {"/forward", "/backward"}) retype(data.view, field, qs(model.string()));
      data.find<QDialog>().close();
      data.click("Translate");
      wait_until([&] { return !copy().startsWith("Translating"); }, "the translation");
    };
    translate_with(data.folder / "no-model");
    VERIFY_CONTAINS(copy().toStdString(), "no-model");
    translate_with(fixture("translation/marian"));
    QCOMPARE(data.highlighted("copy"), "Oban");
  }

  void changedWordsAreThoseOutsideTheCommonSequence() {
    const std::string edited = "the large cat sat  down on a mat";
    Names words;
    for (const Span span : changed_words("the big cat sat on a red mat", edited)) words.emplace_back(span.of(edited));
    QCOMPARE(words, Names({"large", "down"}));
  }

  void mrqaDataArrivesSplitAndMarked() {
    std::string lines;
    for (int i = 0; i < 6; ++i) {
      lines += strf(R"({{"context": "Oban {0}", "qas": [{{"qid": "q{0}", "question": "Where?", "answers": ["Oban"], )"
                    R"("detected_answers": [{{"text": "Oban", "char_spans": [[0, 3]]}}]}}]}})"
                    "\n",
                    i);
    }
    const HttpServer server([&](const HttpRequest& request) { return file_reply(request, lines); });
    MrqaFile file{server.url() + "/RACE.jsonl",
                  std::ssize(lines),
                  sha256("other"),
                  "race",
                  {{"oodomain_train", 2}, {"oodomain_val", 0}}};
    Data data;
    data.view.fetch_mrqa(data.folder / "mrqa", {file});
    data.settle();
    VERIFY_CONTAINS(data.find<QLabel>("failure").text().toStdString(), "checksum");
    file.sha256 = sha256(lines);
    data.view.fetch_mrqa(data.folder / "mrqa", {file});
    data.settle();
    QCOMPARE(data.row(0).mid(0, 3), QStringList({"race", "ood_train", "2"}));
    QCOMPARE(data.row(1).mid(0, 3), QStringList({"race", "ood_val", "4"}));
    VERIFY_CONTAINS(data.find<QLabel>("remark").text().toStdString(), "not the course's own");
  }
};

OUTSPAN_TEST(DataViewTest);
#include "data_view_test.moc"
