#pragma once

#include <QUndoStack>
#include <string>

#include "core/analysis/filter/filter.h"

namespace outspan {

class Compared;

// Changes stars, tags, notes and saved slices so that each change can be undone. One that cannot be stored is
// reported and dropped.
class Annotator : public QUndoStack {
 public:
  explicit Annotator(Compared& compared, QObject* parent = nullptr);

  void toggle_star(Row row);
  // Typing into the same question's tags, or its note, is undone in one step.
  void set_tags(Row row, const Names& tags);
  void set_note(Row row, const std::string& note);
  // An empty filter removes the slice.
  void set_slice(const std::string& name, const std::string& filter);

 private:
  void set_marks(Row row, const Marks& marks, const QString& what, bool merges);

  Compared& compared_;
};

}  // namespace outspan
