#pragma once

#include <cstdint>

#include "core/base/names.h"
#include "core/data/subset.h"

// Two parts of a dataset for a user to train and score on. Unlike carve(), it counts questions and knows documents.

namespace outspan {

// A document is the passages that have one title. `automatic` is `document` where that comes near the share.
enum class SplitUnit { automatic, document, passage };
inline Names names_of(SplitUnit) {
  return {"auto", "document", "passage"};
}

struct DataSplit {
  Carved parts;
  SplitUnit unit = SplitUnit::passage;  // what was kept whole; never `automatic`
};

// Holds out about `share` of the questions. Passages with equal text stay together, as do a question and its augmented
// copies. Both parts have questions: it throws InputError if they cannot.
DataSplit split_dataset(const Dataset& dataset, double share, std::uint64_t seed,
                        SplitUnit unit = SplitUnit::automatic);

// What a comparison on this many held-out questions can show, as a sentence.
struct Resolution {
  bool too_few = false;
  std::string sentence;
};

Resolution resolution_of(std::size_t held_out_questions);

}  // namespace outspan
