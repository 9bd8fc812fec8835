#pragma once

#include <QWidget>
#include <map>
#include <vector>

#include "ui/curves/stage_curves.h"

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace outspan {

class Session;
struct Run;

// The runs that train, newest first, with a tick for each stage of each model. Until the user ticks something, it
// follows the newest run.
class StagePicker : public QWidget {
  Q_OBJECT

 public:
  // More lines than this cannot be told apart.
  static constexpr std::size_t most_stages = 16;

  explicit StagePicker(Session& session, QWidget* parent = nullptr);

  // Ticks this run alone.
  void pick(RunId run);
  bool has_runs() const { return !items_.empty(); }

  struct Ticked {
    std::vector<StageCurves> stages;  // named and coloured, but without trials; at most `most_stages`
    std::size_t count = 0;            // of all that are ticked
  };
  Ticked ticked() const;

 Q_SIGNALS:
  void changed();

 private:
  void renew();
  void add_run(const Run& run);
  void tick_only(RunId run);
  void apply_filter();

  Session& session_;
  QLineEdit* filter_;
  QTreeWidget* tree_;
  std::map<RunId, QTreeWidgetItem*> items_;
  bool following_ = true;
  RunId wanted_ = 0;  // picked before the session had loaded it
};

}  // namespace outspan
