#include "core/engine/translation/search.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/base/error.h"
#include "core/base/interrupt.h"

namespace outspan::translation {
namespace {

constexpr std::int64_t sampled_choices = 50;

// One more token for the beam in `row`.
struct Candidate {
  std::int64_t row = 0;
  std::int64_t token = 0;
  double total = 0;  // log-probability of the whole beam
};

// Narrows one sentence's candidates, which come best first.
using Choose = std::function<void(std::size_t sentence, std::vector<Candidate>&)>;

struct Beam {
  Tokens tokens;
  double total = 0;
};

// Moves the best candidates that end into `finished`, and returns those that go on; none once the sentence is done.
std::vector<Candidate> advance(const std::vector<Candidate>& candidates, const std::vector<Beam>& beams,
                               std::size_t width, std::int64_t end_token, std::size_t limit,
                               std::vector<Hypothesis>& finished) {
  const std::size_t length = beams.front().tokens.size() + 1;
  std::vector<Candidate> open;
  for (std::size_t rank = 0; rank < candidates.size() && open.size() < width; ++rank) {
    const Candidate& candidate = candidates[rank];
    if (candidate.token != end_token && length < limit) {
      open.push_back(candidate);
    } else if (rank < width) {
      finished.push_back({beams[candidate.row].tokens, candidate.total / length});
      finished.back().tokens.push_back(candidate.token);
    }
  }
  std::ranges::stable_sort(finished, std::greater{}, &Hypothesis::score);
  if (finished.size() >= width) {
    finished.resize(width);
    if (!open.empty() && open.front().total / length <= finished.back().score) open.clear();
  }
  return open;
}

// Keeps `width` beams a sentence, and offers `choices` tokens for each. A finished sentence leaves the batch.
std::vector<std::vector<Hypothesis>> search(const Network& network, const std::vector<Tokens>& sources,
                                            std::size_t width, std::int64_t choices, const Choose& choose) {
  const c10::InferenceMode no_gradients;
  choices = std::min(choices, network.embeddings.size(0) - 1);
  Decoding decoding(network, sources);
  std::vector<std::vector<Hypothesis>> finished(sources.size());
  std::vector<std::size_t> active(sources.size());
  std::iota(active.begin(), active.end(), 0);
  std::vector<Beam> beams(sources.size());

  while (!active.empty()) {
    throw_if_interrupted();
    Tokens latest;
    for (const Beam& beam : beams) latest.push_back(beam.tokens.empty() ? network.start_token : beam.tokens.back());
    const at::Tensor logits = decoding.step(latest);
    logits.select(1, network.pad_token).fill_(-INFINITY);
    const auto [top_scores, top_tokens] = logits.log_softmax(-1).topk(choices);
    const at::Tensor scores = top_scores.cpu(), tokens = top_tokens.cpu();
    if (scores.isnan().any().item<bool>())
      throw InputError("The translator's weights give values that are not numbers; download or save it again.");
    const auto score_at = scores.accessor<float, 2>();
    const auto token_at = tokens.accessor<std::int64_t, 2>();

    const std::int64_t rows_each = std::ssize(beams) / std::ssize(active);
    std::vector<std::size_t> next_active;
    std::vector<Beam> next_beams;
    std::vector<std::int64_t> kept_places, kept_rows;
    for (std::int64_t place = 0; place < std::ssize(active); ++place) {
      const std::size_t sentence = active[place];
      std::vector<Candidate> candidates;
      for (std::int64_t row = place * rows_each; row < (place + 1) * rows_each; ++row) {
        for (std::int64_t i = 0; i < choices; ++i)
          candidates.push_back({row, token_at[row][i], beams[row].total + score_at[row][i]});
      }
      std::ranges::stable_sort(candidates, std::greater{}, &Candidate::total);
      choose(sentence, candidates);
      auto open =
          advance(candidates, beams, width, network.end_token, output_limit(sources[sentence]), finished[sentence]);
      if (open.empty()) continue;
      open.resize(width, {open.front().row, open.front().token, -INFINITY});  // more beams than tokens
      next_active.push_back(sentence);
      kept_places.push_back(place);
      for (const Candidate& candidate : open) {
        kept_rows.push_back(candidate.row);
        next_beams.push_back({beams[candidate.row].tokens, candidate.total});
        next_beams.back().tokens.push_back(candidate.token);
      }
    }
    active = std::move(next_active);
    beams = std::move(next_beams);
    if (!active.empty()) decoding.keep(kept_places, kept_rows);
  }
  return finished;
}

}  // namespace

std::size_t output_limit(const Tokens& source) {
  return 2 * source.size() + 16;
}

std::vector<std::vector<Hypothesis>> beam_search(const Network& network, const std::vector<Tokens>& sources,
                                                 int beams) {
  // One choice more than there are beams, because one may be the end token.
  return search(network, sources, beams, beams + 1, [](std::size_t, std::vector<Candidate>&) {});
}

std::vector<std::vector<Hypothesis>> sample(const Network& network, const std::vector<Tokens>& sources,
                                            double temperature, std::vector<Random> randoms) {
  return search(network, sources, 1, sampled_choices, [&](std::size_t sentence, std::vector<Candidate>& candidates) {
    std::vector<double> reach;
    reach.reserve(candidates.size());
    double sum = 0;
    for (const Candidate& candidate : candidates) {
      reach.push_back(sum += std::exp((candidate.total - candidates.front().total) / temperature));
    }
    const auto drawn = std::ranges::lower_bound(reach, randoms[sentence].uniform() * sum);
    candidates = {candidates[drawn - reach.begin()]};
  });
}

}  // namespace outspan::translation
