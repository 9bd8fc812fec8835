#pragma once

#include <QWidget>
#include <functional>
#include <set>

#include "core/store/runs/runs.h"

namespace outspan {

class Notice;

// Says when a run has fallen back to the CPU, once for each run, and offers to find out why.
class FallbackOffer : public QWidget {
 public:
  explicit FallbackOffer(const std::function<void()>& check, QWidget* parent = nullptr);

  void show_runs(const Snapshot& snapshot);
  // For another workspace, whose runs have the same numbers.
  void forget();

 private:
  Notice* notice_;
  std::set<RunId> watched_;  // seen queued or running; one that ended before this sitting is old news
  std::set<RunId> offered_;
};

}  // namespace outspan
