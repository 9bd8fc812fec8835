#pragma once

#include <cstdint>
#include <vector>

#include "core/base/reporter.h"
#include "core/engine/batch.h"
#include "core/engine/training/lessons.h"

namespace outspan {

// One meta-learning task. No question of `query`, nor an augmented copy of one, is in `support`.
struct Episode {
  std::vector<Batch> support;  // one for each inner step
  Batch query;                 // empty for Feed::support
};

// The training windows of several datasets, and the order in which a run meets them. Every draw depends only on the
// seed and its own index, so a resumed run needs no state from here.
class Examples {
 public:
  // `lessons` are as in TrainJob. Throws InputError if there is nothing to learn from.
  Examples(const std::vector<Dataset>& data, const Tokenizer& tokenizer, WindowShape shape,
           const TrainSettings& settings, const Reporter& reporter, const std::vector<Predictions>& lessons = {});

  std::int64_t total_updates() const;
  std::int64_t draws_in_update() const;  // batches, or episodes
  // The run's batches count from 0, through all its epochs. An epoch's last one may be short.
  Batch batch(std::int64_t index);
  Episode episode(std::int64_t index) const;

 private:
  struct Item {
    std::uint32_t dataset;
    std::uint32_t window;
    float difficulty;
  };
  using Family = std::vector<Item>;  // the windows of a question and of its copies
  using Task = std::vector<Family>;  // easiest first

  void add_items(const Dataset& source, std::uint32_t dataset, int max_length);
  void rate_difficulty(std::size_t vocabulary);
  void make_tasks(const std::vector<Dataset>& data);
  const Task& draw_task(Random& random) const;
  std::int64_t draws_in_epoch() const;
  std::int64_t batches_in_draw() const;
  std::vector<std::int64_t> choose_questions(const Task& task, std::int64_t index, Random& random) const;
  Sequence sequence(const Item& item) const;

  TrainSettings settings_;
  Windows::Use use_;
  std::vector<Windows> windows_;
  std::vector<Lessons> lessons_;  // for each dataset, or none
  std::vector<Item> items_;
  std::vector<Task> tasks_;
  std::vector<Item> order_;
  std::int64_t ordered_epoch_ = -1;
};

// Whether masked LM leaves out this window over a passage.
inline bool is_cut_off(const Window& window, const TrainSettings& settings) {
  return settings.long_passages == LongPassages::truncate && window.first_token > 0;
}

}  // namespace outspan
