#include "ui/comparison/annotator.h"

#include "core/store/answers/annotations.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"
#include "ui/session/undoable_change.h"

namespace outspan {

Annotator::Annotator(Compared& compared, QObject* parent) : QUndoStack(parent), compared_(compared) {}

void Annotator::toggle_star(Row row) {
  Marks marks = compared_.marks(row);
  marks.starred = !marks.starred;
  set_marks(row, marks, marks.starred ? "star" : "removing the star", /*merges=*/false);
}

void Annotator::set_tags(Row row, const Names& tags) {
  Marks marks = compared_.marks(row);
  if (std::exchange(marks.tags, tags) != tags) set_marks(row, marks, "tags", /*merges=*/true);
}

void Annotator::set_note(Row row, const std::string& note) {
  Marks marks = compared_.marks(row);
  if (std::exchange(marks.note, note) != note) set_marks(row, marks, "note", /*merges=*/true);
}

void Annotator::set_marks(Row row, const Marks& marks, const QString& what, bool merges) {
  // The question, not its row: another split may be in view by the time this is undone.
  const Question& question = compared_.comparison().question(row);
  const auto setter = [&](const Marks& value) {
    return [&compared = compared_, question, value] { compared.set_marks(question, value); };
  };
  const std::string subject = merges ? what.toStdString() + question.id + question.text : "";
  push(new UndoableChange(compared_.session(), what, subject, setter(marks), setter(compared_.marks(row))));
}

void Annotator::set_slice(const std::string& name, const std::string& filter) {
  const Workspace& workspace = compared_.session().workspace();
  const auto setter = [&](const std::string& value) {
    return [workspace, name, value] { save_slice(workspace, name, value); };
  };
  push(new UndoableChange(compared_.session(), filter.empty() ? "removing the slice" : "saving the slice", "",
                          setter(filter), setter(saved_slices(workspace)[name])));
}

}  // namespace outspan
