#pragma once

#include <string>

#include "core/data/augment/augment.h"
#include "core/data/dataset.h"

// What every kind of augmentation shares.

namespace outspan {

// `settings.copies`, or the method's default.
int copy_count(const AugmentSettings& settings);

// The part of the dataset that gets copies: `settings.passages` of its passages, chosen by `settings.seed`.
Dataset augmentation_sources(const Dataset& dataset, const AugmentSettings& settings);

// Names the copies that one augmentation makes.
class CopyMaker {
 public:
  explicit CopyMaker(const AugmentSettings& settings);

  // Copy number `copy` (from 0) of a question, pointing at `passage` in the new dataset. It names its source, and its
  // id differs from those that any other copy number or settings give. The caller moves the answers' spans.
  Question copy_of(const Question& source, int copy, std::uint32_t passage) const;

 private:
  std::string tag_;
};

}  // namespace outspan
