#pragma once

#include <QUndoCommand>
#include <functional>

#include "ui/session/session.h"

namespace outspan {

// A change to the workspace, for an undo stack. One that cannot be stored is reported and dropped.
class UndoableChange : public QUndoCommand {
 public:
  using Action = std::function<void()>;

  // Changes in a row with the same `subject`, unless it is empty, become one.
  UndoableChange(Session& session, const QString& what, std::string subject, Action apply, Action revert);

  void redo() override { perform(apply_); }
  void undo() override;
  int id() const override { return subject_.empty() ? -1 : 1; }
  bool mergeWith(const QUndoCommand* next) override;

 private:
  void perform(const Action& action);

  Session& session_;
  std::string subject_;
  Action apply_;
  Action revert_;
};

// Gives a question this label.
QUndoCommand* label_change(Session& session, const Question& question, std::string_view passage, const Label& label);

}  // namespace outspan
