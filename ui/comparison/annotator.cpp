#include "ui/comparison/annotator.h"

#include "core/store/answers/annotations.h"
#include "ui/common/text.h"
#include "ui/comparison/compared.h"

namespace outspan {
namespace {

class Change : public QUndoCommand {
 public:
  using Action = std::function<void()>;

  // Changes in a row with the same `subject`, unless it is empty, become one.
  Change(Session& session, const QString& what, std::string subject, Action apply, Action revert)
      : QUndoCommand(what),
        session_(session),
        subject_(std::move(subject)),
        apply_(std::move(apply)),
        revert_(std::move(revert)) {}

  void redo() override { perform(apply_); }
  void undo() override {
    perform(revert_);
    if (!isObsolete()) session_.notify("Undone: " + text());
  }

  int id() const override { return subject_.empty() ? -1 : 1; }
  bool mergeWith(const QUndoCommand* next) override {
    const auto* change = static_cast<const Change*>(next);
    if (change->subject_ != subject_ || change->isObsolete()) return false;
    apply_ = change->apply_;
    return true;
  }

 private:
  void perform(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      setObsolete(true);
      session_.report_error(qs(error.what()));
    }
  }

  Session& session_;
  std::string subject_;
  Action apply_;
  Action revert_;
};

}  // namespace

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
  push(new Change(compared_.session(), what, subject, setter(marks), setter(compared_.marks(row))));
}

void Annotator::set_slice(const std::string& name, const std::string& filter) {
  const Workspace& workspace = compared_.session().workspace();
  const auto setter = [&](const std::string& value) {
    return [workspace, name, value] { save_slice(workspace, name, value); };
  };
  push(new Change(compared_.session(), filter.empty() ? "removing the slice" : "saving the slice", "", setter(filter),
                  setter(saved_slices(workspace)[name])));
}

}  // namespace outspan
