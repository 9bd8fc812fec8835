#include "core/data/augment/copies.h"

#include "core/base/hash.h"
#include "core/data/subset.h"

namespace outspan {

int copy_count(const AugmentSettings& settings) {
  return settings.copies.value_or(settings.method == Augmentation::synonyms ? 2 : 1);
}

Dataset augmentation_sources(const Dataset& dataset, const AugmentSettings& settings) {
  return take_share(dataset, settings.passages, settings.seed);
}

CopyMaker::CopyMaker(const AugmentSettings& settings) {
  // Naming every member stops this from compiling when a setting is added.
  const auto& [method, copies, seed, passages, replace, insert, remove, swaps, swap_share, forward, backward, language,
               beams, temperature, max_tokens] = settings;
  const std::string all = strf("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", copy_count(settings), seed, passages,
                               replace.value_or(-1), insert, remove, swaps, swap_share.value_or(-1), forward, backward,
                               language, beams, temperature.value_or(-1), max_tokens);
  tag_ = name_of(method) + '-' + sha256(all).substr(0, 8);
}

Question CopyMaker::copy_of(const Question& source, int copy, std::uint32_t passage) const {
  Question question = source;
  question.id = strf("{}-{}-{}", source.id, tag_, copy + 1);
  question.source_id = source.id;
  question.passage = passage;
  return question;
}

}  // namespace outspan
