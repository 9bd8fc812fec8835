#include <QtWidgets>
#include <csignal>

#include "core/base/install.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/report/model_card.h"
#include "core/store/labels/collections.h"
#include "tests/support/byte_level_model.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_model.h"
#include "tests/support/tiny_study.h"
#include "tests/ui/shown.h"
#include "ui/analyse/analyse_view.h"
#include "ui/analyse/sheet_view.h"
#include "ui/common/text.h"
#include "ui/compare/compare_view.h"
#include "ui/label/collection_bar.h"
#include "ui/label/label_view.h"
#include "ui/label/proposer.h"
#include "ui/passage/passage_pane.h"
#include "ui/session/model_servers.h"
#include "ui/shell/main_window.h"

using namespace outspan;
using namespace outspan::test;

namespace {

// The window, with tiny models to propose answers, and a user at its keyboard.
struct Labeller {
  explicit Labeller(const Path& folder, const Names& models = {tiny_model()})
      : window(with_models(folder, models), false) {
    window.resize(1300, 760);
    window.show();
    window.show_view(View::label);
    settle();
  }
  ~Labeller() {
    std::ignore = QTest::qWaitFor([this] { return !window.session().busy(); }, 60000);
  }

  static Workspace with_models(const Path& folder, const Names& models) {
    Workspace workspace = Workspace::create(folder);
    Json chosen;
    for (const std::string& model : models) chosen.push_back({{"model", model}});
    workspace.set_setting("label.models", chosen.dump());
    return workspace;
  }

  void settle() {
    // Ranking asks its next question from the event loop.
    wait_until([this] { return !window.session().busy() && (QTest::qWait(5), !window.session().busy()); },
               "the window");
  }
  void press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
      window.activateWindow();
      if (!QTest::qWaitForWindowActive(&window)) throw Error("Nothing has the keyboard.");
      const QKeyCombination combination = QKeySequence(key)[0];
      QTest::keyClick(QApplication::focusWidget(), combination.key(), combination.keyboardModifiers());
      settle();
    }
  }
  void enter(const QString& text) {
    press("Shift");
    QTest::keyClicks(QApplication::focusWidget(), text);
    press("Return");
  }
  CollectionBar& bar() { return static_cast<LabelView&>(window.show_view(View::label)).collections(); }
  Dataset labelled() { return window.session().labels().applied_to(bar().collection()); }
  std::string text_of(const char* name) { return visible<QLabel>(window, name).text().toStdString(); }
  bool says(const QString& words) {
    return std::ranges::any_of(window.findChildren<QLabel*>(),
                               [&](const QLabel* it) { return it->isVisible() && it->text().contains(words); });
  }

  MainWindow window;
};

Names answer_texts(const Question& question) {
  Names texts;
  for (const Answer& answer : question.answers) texts.push_back(answer.text);
  return texts;
}

Path tiny_workspace(const TempDir& folder) {
  const Outcome run =
      run_outspan({"run", folder.write("study.json", tiny_study(4).dump()), "--workspace", folder / "workspace"});
  if (run.status != 0) throw Error(run.err);
  return folder / "workspace";
}

}  // namespace

class LabelTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void wrappedPassageGetsTheProposalOfItsCleanTwin() {
    const TempDir folder;
    const ByteLevelModel model;
    Labeller user(folder / "workspace", {model.path()});
    Proposer proposer(user.window.session());
    const auto proposed = [&](const std::string& passage) {
      const Question question{"1", "Who built it?"};
      proposer.proposals(question, passage);
      wait_until([&] { return !proposer.waiting(); }, "the proposal");
      return proposer.proposals(question, passage).at(0).prediction.candidates.at(0).probability.value();
    };
    QCOMPARE(proposed("Ada built\n  the mill.\n\nIt grinds rye."), proposed("Ada built the mill. It grinds rye."));
  }

  void folderOfTextBecomesATunedModelThatAnswers() {
    const TempDir folder;
    for (int i = 0; i < 4; ++i)
      folder.write(strf("letters/{}.txt", i), strf("Ada built mill {0} in 190{0}.\r\nBen sold it.", i));
    Labeller user(folder / "workspace");
    user.bar().add_documents({folder / "letters"});
    user.settle();
    for (int passage = 0; passage < 4; ++passage) {
      user.enter("Who built it?");
      user.press("1");
      user.enter("When?");
      user.press("/");
      user.enter("19");
      user.enter("Who sold it?");
      user.press("/");
      user.enter("ben");
      user.press("PgDown");
    }
    QCOMPARE(user.text_of("progress"), "12 of 12 questions done");
    QCOMPARE(answer_texts(user.labelled().questions.at(10)), Names{"1903"});

    visible<QPushButton>(user.window, "tune").click();
    VERIFY_CONTAINS(visible<QMessageBox>(user.window).text().toStdString(), "too few to tell");
    visible<QPushButton>(user.window, "start tuning").click();
    wait_until([&] { return user.says("Gold: "); }, "the comparison");
    QVERIFY(user.says("too few to tell"));
    const Session& session = user.window.session();
    const std::vector<ModelScores>& rows = session.report()->rows;
    QVERIFY(rows.size() == 2 && rows[0].model == "no fine-tuning" && rows[1].model == "recommended");
    QCOMPARE(join(rows[0].warnings_on()),
             "1 of the labels of letters was accepted from this model, which flatters its score.");

    export_with_card(session.workspace(), *session.report(), rows[1].seeds.at(0).at(0), folder / "tuned");
    const Outcome asked =
        run_outspan({"ask", "--model", folder / "tuned", "--question", "Who sold it?", folder / "letters", "--json"});
    QCOMPARE(asked.json()["answers"].size(), 5);
    QCOMPARE(read_file(folder / "letters/0.txt"), "Ada built mill 0 in 1900.\r\nBen sold it.");
  }

  void keysSelectAddExcludeAndUndoAndEachChangeIsStored() {
    const TempDir folder;
    Labeller user(folder / "workspace");
    user.bar().add_documents({folder.write("mill.md", "Zoë 🙂 built the <b>old</b> red mill. The red door stays.")});
    user.settle();
    user.enter("What is red?");
    user.press("/");
    QTest::keyClicks(QApplication::focusWidget(), "RED");
    user.press("Down Esc Right A Shift+Right Return");
    const Question first = user.labelled().questions.at(0);
    QCOMPARE(answer_texts(first), Names({"red door", "door"}));
    QCOMPARE(first.label_sources, Names{"typed"});
    user.enter("Who sold it?");
    user.press("U");
    user.enter("Nonsense?");
    user.press("X");

    // Another connection sees them at once, so a kill could lose none.
    const Workspace other = Workspace::open(folder / "workspace");
    const auto stored = [&] { return Labels(other).applied_to(load_collection(other, "mill")); };
    QVERIFY(stored().questions.size() == 2 && stored().questions[0] == first && stored().questions[1].unanswerable);
    user.bar().export_to(folder / "out.json");
    QVERIFY(read_dataset(folder / "out.json").questions == stored().questions);
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z");
    QVERIFY(stored().questions.size() == 2 && !stored().questions[1].labelled());
    user.press("Ctrl+Shift+Z");
    QVERIFY(stored().questions.at(1).unanswerable);
  }

  void doubtfulQuestionsComeFirstAndTheFileStays() {
    const TempDir folder;
    const std::string table =
        "question,context\nWho?,a\nWho built it?,Ada built the mill by the river in 1902 and Ben sold it.\nWhen?,b\n";
    Labeller user(folder / "workspace", {tiny_model(), tiny_bert()});
    user.bar().open_questions(folder.write("open.csv", table));
    user.settle();
    QCOMPARE(visible<QListWidget>(user.window, "questions").item(0)->text(), "Who built it?");
    QCOMPARE(user.text_of("question"), "Who built it?");
    user.press("2");
    QCOMPARE(user.labelled().questions.at(1).label_sources, Names{tiny_bert()});
    QCOMPARE(user.text_of("progress"), "1 of 3 questions done");
    VERIFY_CONTAINS(error_of([&] { user.bar().export_to(folder / "open.csv"); }), "choose another name");
    user.bar().open_questions(folder / "open.csv");
    user.settle();
    QCOMPARE(user.text_of("progress"), "1 of 3 questions done");
    QCOMPARE(read_file(folder / "open.csv"), table);
  }

  void correctionIsScoredAgainWithoutAModelAndOldResultsStay() {
    const TempDir folder;
    Labeller user(tiny_workspace(folder));
    const double before = user.window.session().report()->rows.at(0).pooled.value().em.mean;
    user.window.session().show(View::compare);
    user.settle();
    user.press("R 1 J R X");
    QVERIFY(user.says("relabelled or excluded 2 questions"));
    for (int times = 0; times < 2; ++times) {
      user.window.session().show_in_compare({.run = 1, .split = "val"});
      user.settle();
      visible<QPushButton>(user.window, "Score again").click();
      user.settle();
    }
    QVERIFY(!user.says("relabelled or excluded"));
    const Json results = run_outspan({"results", "--workspace", folder / "workspace", "--imported", "--json"}).json();
    QCOMPARE(results.size(), 4);
    QCOMPARE(results[0]["em"].get<double>(), before);
    QVERIFY(results[2]["model"] == "baseline, labels 2" && results[2]["questions"] == 5 && results[2]["em"] >= 20);
    VERIFY_CONTAINS(results[2]["warnings"].dump(), "accepted from this model");
    VERIFY_CONTAINS(results[3]["warnings"].dump(), "its own training data");
  }

  void explanationShadesTheQuestionAndIsKept() {
    const TempDir folder;
    const Path workspace = tiny_workspace(folder);
    for (const bool kept : {false, true}) {
      Labeller user(workspace);
      user.window.session().show(View::compare);
      user.settle();
      const std::string plain = user.text_of("question");
      const std::vector<QRectF> lanes = visible<PassagePane>(user.window).underlines(1);
      user.press("Y");
      VERIFY_CONTAINS(user.text_of("question"), "background-color");
      QVERIFY(user.says("speak for baseline's answer"));
      QCOMPARE(visible<PassagePane>(user.window).underlines(1), lanes);
      QCOMPARE(user.window.session().model_servers().process_id(tiny_model()).has_value(), !kept);
      user.press("Esc");
      QCOMPARE(user.text_of("question"), plain);
    }
  }

  void probesRunFromTheirPageAndItsNumbersLeadToQuestions() {
    const TempDir folder;
    Labeller user(tiny_workspace(folder));
    auto& analyse = static_cast<AnalyseView&>(user.window.show_view(View::analyse));
    analyse.show_page("Probes");
    user.settle();
    visible<QPushButton>(user.window, "Run tests…").click();
    visible<QLineEdit>(user.window, "find").setText("the");
    visible<QDialog>(user.window).accept();
    const Session& session = user.window.session();
    wait_until([&] { return session.snapshot()->find(2) && session.snapshot()->find(2)->state == RunState::done; },
               "the tests");
    QCOMPARE(session.report()->rows.size(), 2);
    user.window.session().show(View::analyse);
    user.settle();
    auto& table = visible<SheetView>(user.window, "upper");
    QCOMPARE(table.sheet().rows.size(), 8);
    QVERIFY(user.text_of("edited question").substr(8) != user.text_of("original question").substr(10));
    const QString count = table.sheet().rows[7][1].text;
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(7, 1)).center());
    user.settle();
    QVERIFY(qs(user.text_of("summary")).startsWith(count + ' '));
  }

  void serversAreBoundedRestartedAndEndedWhenIdle() {
    ModelServers servers;
    servers.set_limits({1, std::chrono::minutes(1)});
    const auto ask = [&](const std::string& model) {
      std::optional<ServerReply<Prediction>> reply;
      servers.ask(model, {"Who?", "Ada built it."}, &servers,
                  [&](ServerReply<Prediction> given) { reply = std::move(given); });
      wait_until([&] { return reply.has_value(); }, "an answer");
      return reply.value();
    };
    const Prediction first = ask(tiny_model()).value;
    const qint64 process = servers.process_id(tiny_model()).value();
    QVERIFY(ask(tiny_model()).value == first && servers.process_id(tiny_model()) == process);
    ::kill(static_cast<pid_t>(process), SIGKILL);
    QVERIFY(!first.missing() && ask(tiny_model()).value == first);
    servers.set_limits({1, std::chrono::milliseconds(50)});
    QVERIFY(ask(tiny_bert()).error.isEmpty() && !servers.process_id(tiny_model()));
    wait_until([&] { return !servers.process_id(tiny_bert()); }, "the idle server to end");
    VERIFY_CONTAINS(ask(fixture("inputs")).error.toStdString(), "config.json");
  }

  void sampleShowsEveryAnalysisWithNoModel() {
    const TempDir folder;
    fs::copy(resource("sample/workspace"), folder.path(), fs::copy_options::recursive);
    Labeller user(folder.path());
    auto& analyse = static_cast<AnalyseView&>(user.window.show_view(View::analyse));
    for (const QString page : {"Weak spots", "Suspects", "Probes", "Trust"}) {
      analyse.show_page(page);
      user.settle();
      QVERIFY2(visible<SheetView>(user.window, page == "Probes" ? "upper" : "lower").sheet().rows.size() > 3,
               qPrintable(page));
    }
    VERIFY_CONTAINS(to_csv(sheet_table(visible<SheetView>(user.window, "lower").sheet())), "id_val");
    QVERIFY(user.says("fitted on id_val"));
    user.window.session().show(View::compare);
    user.settle();
    user.press("Y");
    QVERIFY(user.says("speak for control's answer"));
  }
};

OUTSPAN_TEST(LabelTest);
#include "label_test.moc"
