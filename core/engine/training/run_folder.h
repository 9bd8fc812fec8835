#pragma once

#include <optional>

#include "core/base/json.h"
#include "core/base/lock.h"
#include "core/experiment/engine.h"

namespace outspan {

// The update at which a job pauses or ends.
std::int64_t last_update(const TrainJob& job, std::int64_t total);

// A job's hold on its folder. training.json there says what the run was made from and how far its saved model got.
class RunFolder {
 public:
  // Throws InputError if the folder holds work that this job would overwrite, and Error if another process has it.
  // `start` is the folder of the job's model.
  RunFolder(const TrainJob& job, const Path& start);

  // The earlier result, if the folder already holds what the job asks for.
  std::optional<TrainOutcome> finished() const;
  // To be called once the model is saved.
  void record(TrainOutcome outcome, std::int64_t total);

 private:
  const TrainJob& job_;
  std::optional<FileLock> lock_;
  Json record_;
};

}  // namespace outspan
