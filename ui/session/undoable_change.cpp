#include "ui/session/undoable_change.h"

#include "ui/common/text.h"

namespace outspan {

UndoableChange::UndoableChange(Session& session, const QString& what, std::string subject, Action apply, Action revert)
    : QUndoCommand(what),
      session_(session),
      subject_(std::move(subject)),
      apply_(std::move(apply)),
      revert_(std::move(revert)) {}

void UndoableChange::undo() {
  perform(revert_);
  if (!isObsolete()) session_.notify("Undone: " + text());
}

bool UndoableChange::mergeWith(const QUndoCommand* next) {
  const auto* change = static_cast<const UndoableChange*>(next);
  if (change->subject_ != subject_ || change->isObsolete()) return false;
  apply_ = change->apply_;
  return true;
}

void UndoableChange::perform(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    setObsolete(true);
    session_.report_error(qs(error.what()));
  }
}

QUndoCommand* label_change(Session& session, const Question& question, std::string_view passage, const Label& label) {
  const Label* before = session.labels().find(question, passage);
  const auto setter = [&](const std::optional<Label>& value) {
    return [&session, key = LabelKey(question, passage), value] { session.set_label(key, value); };
  };
  return new UndoableChange(session, "the label of “" + qs(question.text).simplified().left(60) + "”", "",
                            setter(label), setter(before ? std::optional(*before) : std::nullopt));
}

}  // namespace outspan
