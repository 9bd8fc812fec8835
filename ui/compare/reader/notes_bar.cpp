#include "ui/compare/reader/notes_bar.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QToolButton>

#include "core/store/answers/annotations.h"
#include "ui/common/text.h"
#include "ui/compare/reader/tag_completer.h"
#include "ui/comparison/annotator.h"
#include "ui/comparison/compared.h"
#include "ui/comparison/verdict.h"

namespace outspan {
namespace {

Names split_tags(const QString& text) {
  Names tags;
  for (const QString& part : text.split(',')) {
    const std::string tag = part.simplified().toStdString();
    if (!tag.empty()) add_once(tags, tag);
  }
  return tags;
}

}  // namespace

NotesBar::NotesBar(Compared& compared, Annotator& annotator, QWidget* parent)
    : QWidget(parent),
      compared_(compared),
      annotator_(annotator),
      star_(new QToolButton),
      tags_(new QLineEdit),
      note_(new QLineEdit),
      completer_(new TagCompleter(tags_)) {
  star_->setAutoRaise(true);
  star_->setAccessibleName("Star");
  star_->setToolTip("Star (S)");
  tags_->setObjectName("tags");
  tags_->setAccessibleName("Tags");
  tags_->setPlaceholderText("Tags, by commas (T)");
  note_->setObjectName("note");
  note_->setAccessibleName("Note");
  note_->setPlaceholderText("Note (N)");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(star_);
  row->addWidget(tags_, 2);
  row->addWidget(note_, 3);

  connect(star_, &QToolButton::clicked, this, &NotesBar::toggle_star);
  connect(tags_, &QLineEdit::textEdited, this, &NotesBar::store_tags);
  // Queued, because the line takes the completion from the same signal.
  connect(completer_, qOverload<const QString&>(&QCompleter::highlighted), this, &NotesBar::store_tags,
          Qt::QueuedConnection);
  connect(completer_, qOverload<const QString&>(&QCompleter::activated), this, &NotesBar::store_tags,
          Qt::QueuedConnection);
  connect(note_, &QLineEdit::textEdited, this, [this](const QString& text) {
    if (row_) annotator_.set_note(*row_, text.toStdString());
  });
  for (QLineEdit* line : {tags_, note_}) connect(line, &QLineEdit::returnPressed, this, &NotesBar::entered);
  connect(&compared, &Compared::marks_changed, this, &NotesBar::show_marks);
}

void NotesBar::follow(std::optional<Row> row) {
  if (std::exchange(row_, row) != row) tags_listed_ = false;
  show_marks();
}

void NotesBar::store_tags() {
  // Before the first letter is stored, or the half-typed tag would be offered too.
  if (!std::exchange(tags_listed_, true)) completer_->offer(qs_list(used_tags(compared_.session().workspace())));
  if (row_) annotator_.set_tags(*row_, split_tags(tags_->text()));
}

void NotesBar::toggle_star() {
  if (row_) annotator_.toggle_star(*row_);
}

void NotesBar::focus_tags() {
  tags_->setFocus();
}

void NotesBar::focus_note() {
  note_->setFocus();
}

void NotesBar::show_marks() {
  const Marks marks = row_ ? compared_.marks(*row_) : Marks();
  star_->setIcon(star_icon(marks.starred));
  // Text that already means the same is left alone, with its cursor and any comma just typed.
  if (split_tags(tags_->text()) != marks.tags) tags_->setText(qs_list(marks.tags).join(", "));
  if (note_->text() != qs(marks.note)) note_->setText(qs(marks.note));
  note_->setToolTip(plain_tip(note_->text()));
}

}  // namespace outspan
