#include "ui/label/label_view.h"

#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

#include <QKeyEvent>
#include "core/store/labels/collections.h"
#include "ui/common/controls.h"
#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/label/collection_bar.h"
#include "ui/label/label_queue.h"
#include "ui/label/tune_button.h"
#include "ui/session/undoable_change.h"

namespace outspan {

LabelView::LabelView(Session& session, QWidget* parent)
    : QWidget(parent),
      session_(session),
      bar_(new CollectionBar(session)),
      proposer_(new Proposer(session, this)),
      pages_(new QStackedWidget),
      lists_(new QTabWidget),
      passages_(new QListWidget),
      queue_(new LabelQueue(session, bar_->collection(), *proposer_)),
      progress_(muted_label()),
      origin_(muted_label()),
      typed_(new QLineEdit),
      question_text_(heading_label()),
      editor_(new LabelEditor) {
  progress_->setObjectName("progress");
  auto* tune = new TuneButton(
      session, [this] { return std::pair(session_.labels().applied_to(collection()), proposer_->starting_model()); });
  auto* top = new QHBoxLayout;
  top->addWidget(bar_);
  top->addWidget(menu_button("Models", [this](QMenu& menu) { proposer_->fill_menu(menu); }));
  top->addWidget(progress_, 1);
  top->addWidget(tune);
  pages_->addWidget(make_empty_state());
  pages_->addWidget(make_body());
  auto* column = new QVBoxLayout(this);
  column->addLayout(top);
  column->addWidget(pages_, 1);
  add_shortcuts();

  connect(bar_, &CollectionBar::collection_loaded, this, &LabelView::show_collection);
  connect(bar_, &CollectionBar::collection_loaded, tune,
          [this, tune] { tune->setDisabled(collection().passages.empty()); });
  connect(bar_, &CollectionBar::questions_changed, this, &LabelView::show_questions);
  connect(passages_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) show_passage(row);
  });
  connect(queue_, &LabelQueue::chosen, this, &LabelView::show_question);
  connect(queue_, &LabelQueue::progressed, this, [this] { progress_->setText(queue_->progress()); });
  // The first question was offered before any had been ranked.
  connect(queue_, &LabelQueue::ranked, this, [this] {
    const std::optional<std::size_t> first = queue_->next_open(std::nullopt);
    if (first && question_ && !works_by_passage() && std::exchange(unmoved_, false) && !editor_->touched())
      show_question(*first);
  });
  connect(typed_, &QLineEdit::returnPressed, this, &LabelView::ask_typed_question);
  connect(editor_, &LabelEditor::labelled, this, &LabelView::store);
  connect(proposer_, &Proposer::answered, this, &LabelView::show_proposals);
  connect(proposer_, &Proposer::models_changed, this, &LabelView::show_proposals);
  connect(&session, &Session::labels_changed, this, [this] {
    if (!question_) return;
    const Question& question = collection().questions[*question_];
    editor_->show_label(session_.labels().in_force(question, collection().passage_of(question)));
  });
}

QWidget* LabelView::make_empty_state() {
  auto* empty = new EmptyState("Nothing to label yet",
                               "Add text or Markdown documents and type questions about them, or open a file of "
                               "questions that lack answers. Your own files are never changed.");
  empty->add_button("Add documents…", [this] { bar_->choose_documents(); });
  empty->add_button("Add a folder…", [this] { bar_->choose_folder(); });
  empty->add_button("Open a file of questions…", [this] { bar_->choose_questions(); });
  return empty;
}

QWidget* LabelView::make_body() {
  passages_->setObjectName("passages");
  passages_->setUniformItemSizes(true);
  passages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  for (QListWidget* list : std::initializer_list<QListWidget*>{passages_, queue_}) {
    list->setSpacing(4);
    list->setFrameShape(QFrame::NoFrame);
  }
  lists_->addTab(passages_, "Passages");
  lists_->addTab(queue_, "Questions");
  typed_->setObjectName("new question");
  typed_->setPlaceholderText("Type a question about this passage, and press Enter");
  question_text_->setObjectName("question");
  for (QWidget* widget : std::initializer_list<QWidget*>{typed_, question_text_})
    widget->setFont(scaled_font(font(), 1.3, widget == question_text_));
  for (QLabel* label : {origin_, question_text_}) {
    label->setWordWrap(true);
    label->setMinimumWidth(1);
  }
  auto* head = new QVBoxLayout;
  head->setContentsMargins(14, 6, 8, 0);
  for (QWidget* widget : std::initializer_list<QWidget*>{origin_, typed_, question_text_}) head->addWidget(widget);
  auto* card = new Card;
  auto* column = new QVBoxLayout(card);
  column->setContentsMargins(3, 3, 3, 3);
  column->addLayout(head);
  column->addWidget(editor_, 1);
  auto* body = new QSplitter;
  body->addWidget(lists_);
  body->addWidget(card);
  body->setChildrenCollapsible(false);
  body->setHandleWidth(8);
  body->setSizes({2800, 7200});
  return body;
}

void LabelView::add_shortcuts() {
  const auto add = [this](const char* keys, const std::function<void()>& action) {
    new QShortcut(QKeySequence(keys), pages_->widget(1), this, action, Qt::WidgetWithChildrenShortcut);
  };
  add("PgDown", [this] { step(1); });
  add("PgUp", [this] { step(-1); });
  add("N", [this] { show_passage(passage_); });
  add("Ctrl+Z", [this] { changes_.undo(); });
  add("Ctrl+Shift+Z", [this] { changes_.redo(); });
  // An empty box has no typing to undo, but would take the key all the same.
  struct UndoPasser : QObject {
    using QObject::QObject;
    bool eventFilter(QObject* box, QEvent* event) override {
      const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
      return key && key->key() == Qt::Key_Z && key->modifiers().testFlag(Qt::ControlModifier) &&
             static_cast<QLineEdit*>(box)->text().isEmpty();
    }
  };
  typed_->installEventFilter(new UndoPasser(this));
}

const Dataset& LabelView::collection() const {
  return bar_->collection();
}

bool LabelView::works_by_passage() const {
  return lists_->currentWidget() == passages_;
}

void LabelView::show_collection() {
  changes_.clear();
  question_.reset();
  passage_ = 0;
  {
    const QSignalBlocker quiet(passages_);
    passages_->clear();
    for (std::size_t i = 0; i < collection().passages.size(); ++i) passages_->addItem(QString());
  }
  pages_->setCurrentIndex(collection().passages.empty() ? 0 : 1);
  show_questions();
  if (collection().passages.empty()) return progress_->clear();
  const std::optional<std::size_t> open = queue_->next_open(std::nullopt);
  lists_->setCurrentWidget(open ? queue_ : passages_);
  // Work goes on where the last question was typed.
  open ? show_question(*open)
       : show_passage(collection().questions.empty() ? 0 : collection().questions.back().passage);
  unmoved_ = true;
}

void LabelView::show_questions() {
  const bool gone = question_ && *question_ >= collection().questions.size();
  if (gone) question_.reset();
  queue_->reload();
  progress_->setText(queue_->progress());
  count_questions();
  if (gone) show_passage(passage_);
}

void LabelView::count_questions() {
  std::vector<std::size_t> counts(collection().passages.size());
  for (const Question& question : collection().questions) ++counts[question.passage];
  for (int i = 0; i < passages_->count(); ++i) {
    const auto& [title, text] = collection().passages[i];
    const QString heading =
        counts[i] > 0 ? QString("%1 · %2").arg(qs(title), counted(counts[i], "question")) : qs(title);
    passages_->item(i)->setText(heading + QChar::LineSeparator + qs(text.substr(0, 400)).simplified().left(120));
  }
}

void LabelView::show_passage(std::size_t passage) {
  passage_ = passage;
  unmoved_ = false;
  question_.reset();
  const QSignalBlocker quiet(passages_);
  passages_->setCurrentRow(static_cast<int>(passage));
  queue_->point_at(std::nullopt);
  origin_->setText(
      QString("%1 · passage %2 of %3 · Page Down and Page Up move on · Ctrl+Z undoes")
          .arg(qs(collection().passages[passage].title), grouped(passage + 1), grouped(collection().passages.size())));
  editor_->edit(collection().passages[passage].text, std::nullopt);
  typed_->show();
  typed_->setFocus();
  setFocusProxy(typed_);
  question_text_->hide();
}

void LabelView::show_question(std::size_t question) {
  const Question& shown = collection().questions[question];
  show_passage(shown.passage);
  question_ = question;
  queue_->point_at(question);
  origin_->setText(origin_->text() + " · N types a new question");
  question_text_->setText(qs(shown.text).simplified());
  question_text_->show();
  editor_->edit(collection().passage_of(shown), session_.labels().in_force(shown, collection().passage_of(shown)));
  editor_->setFocus();
  setFocusProxy(editor_);
  typed_->hide();
  show_proposals();
}

void LabelView::show_proposals() {
  if (!question_) return;
  const Question& question = collection().questions[*question_];
  editor_->show_proposals(proposer_->proposals(question, collection().passage_of(question)));
}

void LabelView::ask_typed_question() {
  if (typed_->text().trimmed().isEmpty()) return;
  const Question question = new_question(collection(), passage_, typed_->text().toStdString());
  const auto place = [&] {
    return std::ranges::find(collection().questions, question.id, &Question::id) - collection().questions.begin();
  };
  if (place() == std::ssize(collection().questions)) {
    changes_.push(new UndoableChange(
        session_, "the question “" + typed_->text().left(60) + "”", "",
        [this, question] { bar_->add_question(question); }, [this, question] { bar_->remove_question(question.id); }));
  }
  if (place() == std::ssize(collection().questions)) return;  // it could not be stored, so it stays in the box
  typed_->clear();
  show_question(place());
}

void LabelView::store(const Label& label, bool finished) {
  if (!question_) return;
  const Question& question = collection().questions[*question_];
  const std::string& passage = collection().passage_of(question);
  changes_.push(label_change(session_, question, passage, label));
  if (!finished || session_.labels().in_force(question, passage) != label) return;
  const std::optional<std::size_t> next = works_by_passage() ? std::nullopt : queue_->next_open(question_);
  next ? show_question(*next) : show_passage(passage_);
}

void LabelView::step(int direction) {
  QListWidget* list = works_by_passage() ? passages_ : queue_;
  if (list->count() > 0) list->setCurrentRow(std::clamp(list->currentRow() + direction, 0, list->count() - 1));
}

}  // namespace outspan
