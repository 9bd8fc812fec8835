#include <QAbstractItemModelTester>
#include <QtWidgets>

#include "core/experiment/steps/step_files.h"
#include "core/store/answers/annotations.h"
#include "core/store/answers/imports.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/monitor.h"
#include "tests/support/program.h"
#include "tests/support/test.h"
#include "tests/support/tiny_study.h"
#include "ui/common/text.h"
#include "ui/compare/compare_view.h"
#include "ui/compare/export_dialog.h"
#include "ui/compare/import_dialog.h"
#include "ui/compare/passage/passage_view.h"
#include "ui/compare/questions/question_list.h"
#include "ui/compare/reader/answer_cards.h"
#include "ui/compare/reader/question_editor.h"
#include "ui/compare/reader/update_slider.h"
#include "ui/comparison/compared.h"
#include "ui/passage/passage_pane.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr std::string_view wide_file =
    "id,question,context,answer,other,baseline,augmented\n"
    "q1,Who lit the lamp?,Mara Voss lit the lamp. Tom slept.,Mara Voss,Mara Voss,Mara Voss,Mara Voss\n"
    "q2,Where is <b>it</b> & why?,\"It is in Oban, Scotland.\",Oban,Oban,\"Oban, Scotland\",Oban\n"
    "q3,When did it open?,It opened in May 1901. It shut in 1950.,May 1901,May 1901,May 1901,May 1901\n"
    "q4,Who slept?,Mara Voss lit the lamp. Tom slept.,Tom,1-May,Tom,Mara Voss\n";

void import_into(const Workspace& workspace, const Path& file) {
  store_import(workspace, prepare_import({file}, {}));
}

// Compare as the user has it: shown, active, and with the keyboard.
struct Window {
  explicit Window(const Path& folder) : session(Workspace::create(folder)), compared(session), view(compared) {
    view.resize(1200, 700);
    view.show();
    view.activateWindow();
    settle();
    list().setFocus();
  }

  void settle() const {
    if (!QTest::qWaitFor([&] { return !session.busy(); }, 60'000)) throw Error("The window stays busy.");
  }
  void press(const QString& keys) const {
    for (const QString& key : keys.split(' ')) {
      // Off screen, no window manager hands the keyboard back when a pop-up closes.
      QCoreApplication::processEvents();
      view.window()->activateWindow();
      if (!QTest::qWaitForWindowActive(view.window())) throw Error("Nothing has the keyboard.");
      const QKeyCombination combination = QKeySequence(key)[0];
      QTest::keyClick(QApplication::focusWidget(), combination.key(), combination.keyboardModifiers());
    }
  }
  static void type(const QString& text) { QTest::keyClicks(QApplication::focusWidget(), text); }

  template <class Widget>
  Widget& find(const QString& name = {}) const {
    for (QWidget* child : view.findChildren<QWidget*>(name)) {
      if (auto* found = dynamic_cast<Widget*>(child)) return *found;
    }
    throw Error("No such widget.");
  }
  PassagePane& pane() const { return *find<PassageView>().panes().front(); }
  QuestionList& list() const { return find<QuestionList>(); }
  std::string current() const { return compared.comparison().question(list().current().value()).id; }
  std::string card(std::size_t answer) const { return find<AnswerCards>().card_text(answer).toStdString(); }
  Names shown() const {
    Names names;
    for (const std::size_t model : compared.shown()) names.push_back(compared.comparison().model(model).name);
    return names;
  }
  // Opens the menu of a model's chip.
  void click_chip(int place) const {
    QTest::mouseClick(view.findChildren<QAbstractButton*>("chip").at(place), Qt::LeftButton);
  }
  // Until the dialog that was just answered has gone, and its change is shown.
  void finish() const {
    settle();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
  QStringList marks_in_row(int row) const {
    QStringList marks;
    const QAbstractItemModel& model = *list().model();
    for (int column = 2; column < model.columnCount(); ++column) {
      marks << model.index(row, column).data(Qt::AccessibleTextRole).toString();
    }
    return marks;
  }

  Session session;
  Compared compared;
  CompareView view;
};

// Follows captions down from the open menu, and triggers the last.
void choose_in_menu(const QStringList& captions) {
  auto* top = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  QMenu* menu = top;
  for (const QString& caption : captions) {
    if (menu) Q_EMIT menu->aboutToShow();
    const QList<QAction*> actions = menu ? menu->actions() : QList<QAction*>();
    const auto found =
        std::ranges::find(actions, caption, [](QAction* action) { return action->text().section('\t', 0, 0); });
    if (found == actions.end()) throw Error("No menu item " + caption.toStdString());
    menu = (*found)->menu();
    if (menu) continue;
    top->close();
    (*found)->trigger();
  }
}

void rename_chip(const Window& window, int place, const QString& name) {
  window.click_chip(place);
  choose_in_menu({"Rename…"});
  window.find<QInputDialog>().setTextValue(name);
  window.find<QInputDialog>().accept();
  window.finish();
}

void remove_chip(const Window& window, int place, const QString& answer) {
  window.click_chip(place);
  choose_in_menu({"Remove from workspace…"});
  for (QAbstractButton* button : window.find<QMessageBox>().buttons()) {
    if (button->text().remove('&') == answer) button->click();
  }
  window.finish();
}

}  // namespace

class CompareTest : public QObject {
  Q_OBJECT

  std::unique_ptr<TempDir> folder_;
  Path workspace() const { return *folder_ / "workspace"; }

 private Q_SLOTS:
  void init() {
    folder_ = std::make_unique<TempDir>();
    import_into(Workspace::create(workspace()), folder_->write("wide.csv", wide_file));
  }

  void listMarksEachAnswerAndKeepsTheModelContract() {
    Window window(workspace());
    const QAbstractItemModelTester tester(window.list().model(),
                                          QAbstractItemModelTester::FailureReportingMode::QtTest);
    QCOMPARE(window.shown(), Names({"baseline", "augmented", "other"}));
    QCOMPARE(window.marks_in_row(1), QStringList({"Partly right", "Right", "Right"}));
    QCOMPARE(window.marks_in_row(3), QStringList({"Right", "Wrong", "Wrong"}));

    window.press("J");
    window.list().sortByColumn(3, Qt::AscendingOrder);
    QCOMPARE(window.list().listed(), Rows({3, 0, 1, 2}));
    window.compared.set_filter("disagree");
    window.compared.show_models({0});
    window.compared.set_filter("");
    window.compared.set_filter("starred");
    QVERIFY(!window.list().current());
  }

  void keysWalkTheQuestions() {
    const Window window(workspace());
    window.press("J J K");
    QCOMPARE(window.current(), "q2");
    window.press("D");
    QCOMPARE(window.current(), "q4");
    window.press("D J");
    QCOMPARE(window.current(), "q4");
    window.press("Shift+D");
    QCOMPARE(window.list().selected(), Rows({1}));
    window.press("V Up");
    QCOMPARE(window.current(), "q1");
    QVERIFY(window.find<PassageView>().side_by_side());
  }

  void cardsNameTheErrorAndUsersTextStaysText() {
    const Window window(workspace());
    window.press("J");
    QCOMPARE(window.card(0), "baseline: Too long\nOban, Scotland\nEM 0 · F1 67");
    const QLabel& question = window.find<QLabel>("question");
    QCOMPARE(question.text(), "Where is <b>it</b> & why?");
    QCOMPARE(question.textFormat(), Qt::PlainText);
    VERIFY_CONTAINS(window.list().currentIndex().data(Qt::ToolTipRole).toString().toStdString(), "&lt;b&gt;it");
    window.press("D");
    VERIFY_CONTAINS(window.card(2), "Not found in the passage");
  }

  void typedFilterAndSearchNarrowTheListAndKeepTheQuestion() {
    const Window window(workspace());
    window.press("J J J F");
    Window::type("disagree and passage.length > 5");
    window.press("Return");
    QCOMPARE(window.list().listed(), Rows({1, 3}));
    QCOMPARE(window.current(), "q4");
    window.press("/");
    Window::type("scotland");
    QTRY_COMPARE(window.list().listed(), Rows({1}));
    QCOMPARE(window.find<QLabel>("summary").text(), "1 of 4 questions\nMean passage length 24.00");
    window.press("Esc X");
    QCOMPARE(window.list().listed().size(), 4);
  }

  void badFilterIsExplainedInPlaceAndChangesNothing() {
    const Window window(workspace());
    window.press("F");
    Window::type("disagree and baselnie.correct");
    window.press("Return");
    QVERIFY(window.find<QLineEdit>("filter").selectedText().startsWith("baselnie"));
    QVERIFY(window.compared.filter().find("baselnie") == std::string::npos);
  }

  void threeClicksListWhereOneModelBeatsAnother() {
    const Window window(workspace());
    window.click_chip(1);
    choose_in_menu({"Right where another is not", "baseline"});
    QCOMPARE(window.find<QLineEdit>("filter").text(), "augmented.correct and not baseline.correct");
    QCOMPARE(window.list().listed(), Rows({1}));
  }

  void modelsAreTickedByKeyboardInAListThatEscapeCloses() {
    const Window window(workspace());
    window.press("M");
    auto& models = window.find<QListWidget>("models");
    QTest::keyClick(&models, Qt::Key_Space);
    QCOMPARE(window.shown(), Names({"baseline", "augmented"}));
    QTest::keyClick(&models, Qt::Key_Escape);
    QVERIFY(!QApplication::activePopupWidget());
  }

  void marksAreStoredAtOnceAndCanBeUndone() {
    const Window window(workspace());
    const auto on_disk = [&] { return load_marks(Workspace::open(workspace()), window.compared.comparison())[1]; };
    window.press("J S T");
    Window::type("odd, it's \"long\", odd");
    window.press("Return N");
    Window::type("jks'); DROP TABLE annotations");
    QVERIFY(on_disk().starred);
    QCOMPARE(on_disk().tags, Names({"odd", "it's \"long\""}));
    QCOMPARE(on_disk().note, "jks'); DROP TABLE annotations");

    window.press("Esc Ctrl+Z");
    QCOMPARE(on_disk().note, "");
    QCOMPARE(window.find<QLineEdit>("note").text(), "");
    QCOMPARE(on_disk().tags.size(), 2);
    window.press("J Ctrl+Z Ctrl+Z");
    QVERIFY(!on_disk().starred && on_disk().tags.empty());
    window.press("Ctrl+Shift+Z");
    QVERIFY(on_disk().starred);
  }

  void tagsAreCompletedMarkedInTheListAndExported() {
    Window window(workspace());
    window.press("T");
    Window::type("wrong date");
    window.press("Return J T");
    Window::type("odd, WR");
    QAbstractItemView* popup = window.find<QLineEdit>("tags").completer()->popup();
    QCOMPARE(popup->model()->rowCount(), 1);
    QTest::keyClick(popup, Qt::Key_Down);
    QTest::keyClick(popup, Qt::Key_Return);
    QTRY_COMPARE(window.compared.marks(1).tags, Names({"odd", "wrong date"}));
    const auto marked = [&](int row) {
      return window.list().model()->index(row, 1).data(Qt::DecorationRole).isValid();
    };
    QVERIFY(marked(1) && !marked(2));

    window.view.export_questions();
    window.find<QComboBox>("format").setCurrentText("Markdown table");
    window.find<ExportDialog>().save(*folder_ / "tagged.md");
    window.finish();
    VERIFY_CONTAINS(read_file(*folder_ / "tagged.md"), "| odd, wrong date |");
    window.view.export_questions();
    QCOMPARE(window.find<QComboBox>("format").currentText(), "Markdown table");
  }

  void marksFollowTheirQuestionIntoAnotherImport() {
    Window window(workspace());
    window.press("J S");
    import_into(window.session.workspace(), folder_->write("again.csv",
                                                           "id,question,context,answer,late\n"
                                                           "q1,A new question?,Yes.,Yes,Yes\n"
                                                           "q2,Another with the old id?,No.,No,No\n"));
    import_into(window.session.workspace(), folder_->write("part.csv",
                                                           "id,question,context,answer,late\n"
                                                           "q2,Where is <b>it</b> & why?,It is in Oban.,Oban,Oban\n"));
    window.compared.choose_split("again");
    window.settle();
    QVERIFY(window.compared.context().marks.empty());
    window.compared.choose_split("part");
    window.settle();
    QVERIFY(window.compared.marks(0).starred);
  }

  void slicesAndChoiceOfModelsOutliveTheWindow() {
    ModelMark mark;
    {
      Window window(workspace());
      window.compared.show_models({2, 0});
      mark = window.compared.mark(2);
      window.compared.set_filter("augmented.wrong");
      window.press("L");
      choose_in_menu({"Save this filter as a slice…"});
      window.find<QInputDialog>().setTextValue("R&D");
      window.find<QInputDialog>().accept();
      window.settle();
    }
    const Window window(workspace());
    QCOMPARE(window.shown(), Names({"augmented", "other"}));
    QVERIFY(window.compared.mark(2) == mark);
    window.press("L");
    choose_in_menu({"R&&D"});
    QCOMPARE(window.list().listed(), Rows({3}));
    window.press("L");
    choose_in_menu({"Remove", "R&&D"});
    QVERIFY(saved_slices(window.session.workspace()).empty());
    window.press("Ctrl+Z");
    QCOMPARE(saved_slices(window.session.workspace()).at("R&D"), "augmented.wrong");
  }

  void unlabelledSplitShowsAgreementAndNoScores() {
    const Path other = *folder_ / "unlabelled";
    import_into(Workspace::create(other), folder_->write("test.csv",
                                                         "id,question,context,a,b,c\n"
                                                         "t1,Who?,Ann met Bob.,Ann,Ann,Bob\n"
                                                         "t2,Whom?,Ann met Bob.,Bob,Bob,Bob\n"));
    const Window window(other);
    QCOMPARE(window.marks_in_row(0), QStringList({"With the majority", "With the majority", "Differs"}));
    QCOMPARE(window.card(0), "a: With the majority\nAnn\nAgrees with B");
    QCOMPARE(window.find<QAbstractButton>("chip").accessibleDescription(), "agrees 75.0%, all 2 questions");
    QVERIFY(window.find<QLabel>("summary").text().endsWith("all agree on 50.0%"));
  }

  void chipSaysWhichQuestionsItsScoreCovers() {
    Window window(workspace());
    const auto chip = [&] { return window.find<QAbstractButton>("chip").accessibleDescription(); };
    QCOMPARE(chip(), "EM 75.0  F1 91.7, all 4 questions");
    window.compared.set_filter("disagree");
    QCOMPARE(chip(), "EM 50.0  F1 83.3, 2 filtered of 4");
    VERIFY_CONTAINS(window.find<QAbstractButton>("chip").toolTip().toStdString(), "91.7 without the filter");

    window.compared.set_filter("");
    window.view.import_predictions({qs(folder_->write("part.csv", "Id,Predicted\nq1,Tom\nq2,Oban\n").string())});
    window.settle();
    window.find<ImportDialog>().accept();
    window.settle();
    QCOMPARE(chip(), "EM 50.0  F1 50.0, answered 2 of 4");
  }

  void newQuestionIsNotMarkedAgainstTheOldGoldAnswer() {
    const Window window(workspace());
    const auto gold = [&] { return window.find<QuestionEditor>().edited().question.answers; };
    window.press("E End");
    Window::type(" Really?");
    QVERIFY(gold().empty() && window.find<QLineEdit>("edited gold").text().isEmpty());
    window.find<QuestionEditor>().findChild<QCheckBox*>()->click();
    QCOMPARE(gold().at(0).text, "Mara Voss");

    window.press("Esc E Ctrl+A");
    Window::type("Who slept?");
    window.press("Return");
    QVERIFY(window.find<QLabel>("gold").text().startsWith("No gold answer"));
    window.press("E Tab");
    Window::type("Tom");
    QCOMPARE(gold().at(0).span, Span({24, 27}));
  }

  void importReportsFaultsBeforeItStoresAnything() {
    Window window(workspace());
    window.view.import_predictions({qs(folder_->write("late.csv", "Id,Predicted\nq1,Tom\nq2,Perth\nq9,x\n").string())});
    window.settle();
    auto& dialog = window.find<ImportDialog>();
    const QTreeWidgetItem& row = *dialog.findChild<QTreeWidget*>()->topLevelItem(0);
    QCOMPARE(QStringList({row.text(0), row.text(1), row.text(2), row.text(3), row.text(4)}),
             QStringList({"late", "2", "2", "1", "1"}));
    VERIFY_CONTAINS(dialog.findChild<QPlainTextEdit*>()->toPlainText().toStdString(), "q9");
    QCOMPARE(window.compared.comparison().model_count(), 3);
    dialog.accept();
    window.settle();
    QCOMPARE(window.shown(), Names({"late", "baseline", "augmented", "other"}));
    QCOMPARE(window.marks_in_row(2).front(), "No prediction");
  }

  void importIsScoredInTheLanguageChosen() {
    Window window(workspace());
    const Path file =
        folder_->write("zh.csv", "id,question,context,answer,m\nz1,哪里？,他在北京大学。,北京大学,北京\n");
    window.view.import_predictions({qs(file.string())});
    window.settle();
    auto& dialog = window.find<ImportDialog>();
    const auto report = [&] { return dialog.findChild<QPlainTextEdit*>()->toPlainText().toStdString(); };
    VERIFY_CONTAINS(report(), "if they are in Chinese, use the Language list");
    auto& language = *dialog.findChild<QComboBox*>("language");
    const QTreeWidget& models = *dialog.findChild<QTreeWidget*>();
    models.topLevelItem(0)->setText(0, "typed");
    language.setCurrentIndex(language.findData("zh"));
    window.settle();
    QCOMPARE(models.topLevelItem(0)->text(0), "typed");
    models.topLevelItem(0)->setText(0, "m");
    VERIFY_CONTAINS(report(), "Every answer has its question");
    dialog.accept();
    window.settle();
    QCOMPARE(window.shown(), Names{"m"});
    VERIFY_CONTAINS(window.find<QAbstractButton>("chip").accessibleDescription().toStdString(), "F1 66.7");
  }

  void renamedImportKeepsItsMarkAndTakesNoOtherModelsNameOrMark() {
    import_into(Workspace::open(workspace()),
                folder_->write("far.csv", "id,question,context,answer,far\nf1,Who?,Ann.,Ann,Ann\n"));
    Window window(workspace());
    const auto letter = [&](const std::string& name) { return window.session.marks().of(name).letter(); };
    QCOMPARE(letter("other"), "A");  // the file's first column, as on the command line
    QCOMPARE(letter("far"), "D");

    rename_chip(window, 2, " R&D <b> ");
    QCOMPARE(window.shown(), Names({"baseline", "augmented", "R&D <b>"}));
    QCOMPARE(letter("R&D <b>"), "A");

    rename_chip(window, 2, "baseline");
    VERIFY_CONTAINS(window.find<QMessageBox>().text().toStdString(), "is called 'baseline'");
    window.find<QMessageBox>().close();
    QCOMPARE(window.shown(), Names({"baseline", "augmented", "R&D <b>"}));
    QCOMPARE(letter("baseline"), "B");

    rename_chip(window, 2, "far");
    QCOMPARE(window.shown().back(), "far");
    QCOMPARE(letter("far"), "D");
    rename_chip(window, 2, "near");
    QCOMPARE(letter("far"), "D");
  }

  void importsAreRemovedDownToTheLastAndTheirMarksStay() {
    Window window(workspace());
    window.press("J S");
    window.compared.set_filter("other.wrong");
    remove_chip(window, 2, "Cancel");
    QCOMPARE(window.shown().size(), 3);
    remove_chip(window, 2, "Remove");
    QCOMPARE(window.shown(), Names({"baseline", "augmented"}));
    QCOMPARE(window.list().listed().size(), 4);
    for (int left = 2; left > 0; --left) remove_chip(window, 0, "Remove");
    QVERIFY(window.shown().empty() && !window.list().isVisible());

    import_into(window.session.workspace(), *folder_ / "wide.csv");
    QTRY_COMPARE_WITH_TIMEOUT(window.shown().size(), 3, 60'000);
    QVERIFY(window.compared.marks(1).starred);
  }

  void exportWritesTheListedQuestionsOrAWholeSubmission() {
    Window window(workspace());
    window.compared.show_models({1});
    window.compared.set_filter("baseline.too_long");
    const auto exported = [&](const QString& format, const Path& name) {
      window.view.export_questions();
      auto& formats = window.find<QComboBox>("format");
      formats.setCurrentIndex(formats.findText(format, Qt::MatchStartsWith));
      window.find<ExportDialog>().save(*folder_ / name);
      window.finish();
      return read_file(*folder_ / name);
    };
    const std::string table = exported("LaTeX", "table.tex");
    QVERIFY(table.find("\\& why?") != std::string::npos);
    QVERIFY(table.find("lamp") == std::string::npos);
    VERIFY_CONTAINS(exported("Submission CSV", "submission.csv"), "q4,Tom");
  }

  void damagedModelIsLeftOutAndNamed() {
    const Catalogue catalogue = list_answers(Workspace::open(workspace()), {});
    write_file(catalogue.models.at(0).answers.begin()->second.file, "{");
    const Window window(workspace());
    QCOMPARE(window.shown(), Names({"baseline", "augmented"}));
    VERIFY_CONTAINS(window.compared.problems().at(0), "other is left out");
  }

  // The folds are the most sets, but no finished model answers them.
  void windowOpenedDuringCrossValidationShowsTheModelWhenItEnds() {
    Json study = tiny_study(2);
    study["models"].erase(0);
    study["models"][0]["from"] = tiny_model();
    study["models"][0]["stages"][0].update({{"select", "cross-validation"}, {"watch", Json::array()}});
    const Path trained = *folder_ / "trained";
    const Names command{"run", folder_->write("few.json", study.dump()), "--workspace", trained};
    QCOMPARE(run_outspan(command).status, 0);
    const Workspace unfinished = Workspace::open(trained);
    fs::remove_all(unfinished.steps() / Monitor(unfinished).refresh()->results.at(0).planned->answers);

    Window window(trained);
    QCOMPARE(window.shown(), Names());
    QCOMPARE(run_outspan(command).status, 0);
    window.session.refresh();
    window.settle();
    QCOMPARE(window.compared.split().name, "val");
    QCOMPARE(window.shown(), Names{"tuned"});
    QVERIFY(window.view.findChild<UpdateSlider*>()->isHidden());  // it was not evaluated as it trained

    // A fold has a history of its own, even if its weights went into a mean.
    const std::vector<Trial>& trials = window.session.snapshot()->runs.at(0).plan->trials;
    save_choice(unfinished.steps(), trials.back().selector, {.log = trials.back().log, .averaged = true});
    const Evaluated last = evaluations_of(window.session.workspace(), trials.front().log).back();
    window.session.show_in_compare({.points = {{"fold", trials.front().log, last.update, last.data}}});
    window.settle();
    QCOMPARE(window.shown(), Names{"fold"});
    QCOMPARE(window.compared.split().sets.size(), 3);
    QCOMPARE(window.compared.split().dataset_names().size(), 1);
    QVERIFY(!window.view.findChild<UpdateSlider*>()->isHidden());

    const Window reopened(trained);
    QCOMPARE(reopened.compared.split().name, "val");
    QCOMPARE(reopened.shown(), Names{"tuned"});
  }

  void trainedModelsCanBeWoundBackAndAskedAgain() {
    const Json stage{{"data", {"few"}}, {"steps", 40}, {"eval_every", 20}, {"lr", 0.01}, {"batch_size", 6}};
    const Json experiment{{"version", 1},
                          {"data", {{"few", tiny_questions()}}},
                          {"evaluate", {"few"}},
                          {"models",
                           {{{"name", "baseline"}, {"from", tiny_model()}},
                            {{"name", "augmented"}, {"from", "baseline"}, {"stages", Json::array({stage})}},
                            {{"name", "ensemble"}, {"ensemble", {{"of", Json::array({"augmented", "baseline"})}}}}}}};
    const Path trained = *folder_ / "trained";
    const Outcome run = run_outspan({"run", folder_->write("few.json", experiment.dump()), "--workspace", trained});
    QVERIFY2(run.status == 0, run.err.c_str());

    Window window(trained);
    const auto less_title = [&](std::size_t answer) {
      return window.card(answer).substr(window.card(answer).find('\n'));
    };
    const Names final_cards{window.card(0), window.card(1), window.card(2)};
    VERIFY_CONTAINS(window.card(0), "confidence");
    VERIFY_CONTAINS(window.card(2), "vote");
    QVERIFY(less_title(0) != less_title(1));
    QVERIFY(!window.view.findChild<UpdateSlider*>()->isHidden());
    window.press("[ [ [");
    VERIFY_CONTAINS(window.card(1), "augmented at update 0");
    QCOMPARE(less_title(1), less_title(0));
    window.press("J");
    window.settle();
    QCOMPARE(less_title(1), less_title(0));
    window.press("] ] ] K");
    window.settle();

    // Unchanged, the question gets the stored answers again.
    window.press("E Return");
    VERIFY_CONTAINS(window.card(0), "Asking…");
    window.settle();
    QCOMPARE(Names({window.card(0), window.card(1), window.card(2)}), final_cards);

    window.press("E Tab Tab Ctrl+A");
    Window::type("zebra");
    window.press("Ctrl+Return");
    window.settle();
    QCOMPARE(window.pane().text_layout().text(), "zebra");
    QVERIFY(window.pane().gold_boxes().empty());
    QVERIFY(!window.pane().underlines(2).empty());
    window.press("Esc");
    QCOMPARE(window.card(0), final_cards[0]);

    const Trial& trial = window.session.snapshot()->runs.at(0).plan->trials.at(0);
    const StepId data = window.session.snapshot()->results.at(0).data->id;
    window.session.show_in_compare({.points = {{"augmented, step 20", trial.log, 20, data}}});
    window.settle();
    QCOMPARE(window.shown(), Names({"augmented, step 20", "baseline", "augmented", "ensemble"}));
  }
};

OUTSPAN_TEST(CompareTest);
#include "compare_test.moc"
