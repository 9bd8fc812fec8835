#pragma once

#include <memory>

#include "core/store/runs/runs.h"

namespace outspan {

// Follows a workspace. One thread at a time may use it.
class Monitor {
 public:
  explicit Monitor(const Workspace& workspace);
  ~Monitor();

  // Adopts run folders that the database lacks, indexes new events, and says how things stand.
  // After the first call it reads only what may have changed.
  std::shared_ptr<const Snapshot> refresh();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace outspan
