#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/engine/translation/network.h"

namespace outspan::translation {

struct Hypothesis {
  Tokens tokens;     // ends with the end token, unless it ran into its limit
  double score = 0;  // mean log-probability
};

// The most tokens that a translation of `source` may have. A model that goes past it is repeating itself.
std::size_t output_limit(const Tokens& source);

// For each source, its `beams` best translations, best first, as Transformers' beam search finds them.
std::vector<std::vector<Hypothesis>> beam_search(const Network& network, const std::vector<Tokens>& sources, int beams);

// For each source, one translation drawn from the 50 likeliest tokens at each step, with that source's own numbers.
std::vector<std::vector<Hypothesis>> sample(const Network& network, const std::vector<Tokens>& sources,
                                            double temperature, std::vector<Random> randoms);

}  // namespace outspan::translation
