#include "ui/comparison/filter_bar.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QCompleter>
#include <QLineEdit>
#include <QMenu>
#include <QStringListModel>
#include <QTimer>
#include <QToolButton>

#include "core/store/answers/annotations.h"
#include "core/text/offsets.h"
#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"
#include "ui/comparison/annotator.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/filter_menus.h"
#include "ui/comparison/verdict.h"

namespace outspan {
namespace {

QLineEdit* make_box(const QString& name, const QString& placeholder) {
  auto* box = new QLineEdit;
  box->setObjectName(name.toLower());
  box->setAccessibleName(name);
  box->setPlaceholderText(placeholder);
  box->setClearButtonEnabled(true);
  return box;
}

// The part of a term that lies before the cursor.
QString term_being_typed(const QLineEdit& box) {
  static const QRegularExpression last_term(R"([^\s()=<>!]*$)");
  return last_term.match(box.text().left(box.cursorPosition())).captured();
}

}  // namespace

FilterBar::FilterBar(Compared& compared, Annotator& annotator, QWidget* parent)
    : QWidget(parent),
      compared_(compared),
      annotator_(annotator),
      filters_(menu_button("Filter", [this](QMenu& menu) { add_all_filters(menu, compared_); })),
      filter_(make_box("Filter", "Type a filter, such as B.correct and not A.correct and passage.length > 2000")),
      search_(make_box("Search", "Search text")),
      slices_(menu_button("Slices", [this](QMenu& menu) { fill_slices(menu); })),
      problem_(new Notice),
      unapplied_(filter_->addAction(verdict_icon(Verdict::partial), QLineEdit::TrailingPosition)),
      completer_(new QCompleter(new QStringListModel(this), this)),
      pause_(new QTimer(this)) {
  auto* row = new QHBoxLayout;
  row->addWidget(filters_);
  row->addWidget(filter_, 3);
  row->addWidget(search_, 1);
  row->addWidget(slices_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(row);
  column->addWidget(problem_);

  // Half-typed text is often no filter yet, so a pause applies what works and only Enter complains.
  unapplied_->setVisible(false);
  pause_->setSingleShot(true);
  pause_->setInterval(200);
  connect(pause_, &QTimer::timeout, this, [this] { apply(/*explain=*/false); });
  for (QLineEdit* box : {filter_, search_}) {
    connect(box, &QLineEdit::textEdited, pause_, qOverload<>(&QTimer::start));
    connect(box, &QLineEdit::returnPressed, this, [this] {
      const bool completing = completer_->popup()->isVisible() && completer_->popup()->currentIndex().isValid();
      if (!completing && apply(/*explain=*/true)) Q_EMIT entered();
    });
  }
  completer_->setWidget(filter_);
  completer_->setCaseSensitivity(Qt::CaseInsensitive);
  completer_->setFilterMode(Qt::MatchContains);
  connect(filter_, &QLineEdit::textEdited, this, &FilterBar::offer_terms);
  connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, &FilterBar::insert_term);
  connect(&compared, &Compared::changed, this, &FilterBar::show_filter);
  show_filter();
}

void FilterBar::append(QWidget* widget) {
  layout()->itemAt(0)->layout()->addWidget(widget);
}

void FilterBar::focus_filter() {
  filter_->setFocus(Qt::ShortcutFocusReason);
}

void FilterBar::focus_search() {
  search_->setFocus(Qt::ShortcutFocusReason);
}

void FilterBar::open_filters() {
  filters_->click();
}

void FilterBar::open_slices() {
  slices_->click();
}

void FilterBar::clear() {
  filter_->clear();
  search_->clear();
  apply(/*explain=*/true);
}

bool FilterBar::apply(bool explain) {
  pause_->stop();
  const std::string typed = filter_->text().toStdString();
  try {
    compared_.set_filter(typed, search_->text().toStdString());
    problem_->say({});
    unapplied_->setVisible(false);
    return true;
  } catch (const FilterError& error) {
    unapplied_->setVisible(true);
    unapplied_->setToolTip(plain_tip(qs(strf("Not applied yet. {}", error.what()))));
    if (!explain) return false;
    problem_->say(qs(error.what()));
    const Offsets offsets(typed);
    const auto begin = static_cast<int>(offsets.utf16_of_byte(error.place.begin));
    filter_->setFocus();
    filter_->setSelection(begin, static_cast<int>(offsets.utf16_of_byte(error.place.end)) - begin);
    return false;
  }
}

void FilterBar::show_filter() {
  // New results must not wipe out a filter that is half typed.
  const QString filter = qs(compared_.filter());
  if (std::exchange(applied_, filter) == filter) return;
  problem_->say({});
  unapplied_->setVisible(false);
  if (filter_->text() != qs(compared_.typed_filter())) filter_->setText(qs(compared_.typed_filter()));
  if (search_->text() != qs(compared_.search())) search_->setText(qs(compared_.search()));
}

void FilterBar::offer_terms() {
  const QString typed = term_being_typed(*filter_);
  const QStringList terms = qs_list(filter_terms(compared_.comparison(), compared_.context()));
  if (typed.size() < 2 || terms.contains(typed) || QStringList{"and", "or", "not"}.contains(typed)) {
    completer_->popup()->hide();
    return;
  }
  static_cast<QStringListModel*>(completer_->model())->setStringList(terms);
  completer_->setCompletionPrefix(typed);
  completer_->complete();
}

void FilterBar::insert_term(const QString& term) {
  filter_->cursorBackward(/*mark=*/true, static_cast<int>(term_being_typed(*filter_).size()));
  filter_->insert(term + " ");
}

void FilterBar::fill_slices(QMenu& menu) {
  const auto slices = saved_slices(compared_.session().workspace());
  for (const auto& [name, filter] : slices) {
    QAction* action = menu.addAction(plain_caption(qs(name)), this, [this, text = qs(filter)] {
      filter_->setText(text);
      search_->clear();
      apply(/*explain=*/true);
    });
    action->setToolTip(plain_tip(qs(filter)));
  }
  menu.setToolTipsVisible(true);
  menu.addSeparator();
  menu.addAction("Save this filter as a slice…", this, &FilterBar::ask_slice_name)
      ->setEnabled(!compared_.filter().empty());
  QMenu* removals = menu.addMenu("Remove");
  removals->setEnabled(!slices.empty());
  for (const auto& slice : slices) {
    removals->addAction(plain_caption(qs(slice.first)), this,
                        [this, name = slice.first] { annotator_.set_slice(name, ""); });
  }
}

void FilterBar::ask_slice_name() {
  ask_text(this, "Save slice", "Name:", {}, [this](const QString& name) {
    if (name.isEmpty()) throw InputError("A slice needs a name.");
    annotator_.set_slice(name.toStdString(), compared_.filter());
  });
}

}  // namespace outspan
