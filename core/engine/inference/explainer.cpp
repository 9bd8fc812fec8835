#include "core/engine/inference/explainer.h"

#include <torch/csrc/autograd/autograd.h>

#include "core/base/interrupt.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr int path_points = 8;

// A span in one window, and whether it counts for or against.
struct Term {
  const Window* window = nullptr;
  std::pair<int, int> positions;
  float sign = 1;
};

// In the window where it has the most text on its shorter side. "No answer" is position 0 of `otherwise`.
Term locate(const Windows& windows, Span span, std::string_view passage, const Window& otherwise) {
  if (span.size() == 0) return {&otherwise};
  Term best;
  int most_room = -1;
  for (const Window& window : windows.all()) {
    const auto positions = windows.positions_of(window, trimmed(span, passage));
    const int room =
        positions ? std::min(positions->first - window.passage_at, window.length() - positions->second) : -1;
    if (room <= most_room) continue;
    most_room = room;
    best = {&window, *positions};
  }
  if (!best.window) throw InputError("No window holds all of that answer; raise max_length or overlap.");
  return best;
}

// [T]: each token's share of the terms, which all lie in one window.
at::Tensor token_weights(Network& network, const Model& model, const Batch& window, const std::vector<Term>& terms,
                         bool normalised, const std::function<void()>& advance, const Reporter& reporter) {
  const at::Device place = network.device.place;
  Batch masked = window;
  for (TokenId& id : masked[0].ids) {
    if (!model.tokenizer.is_special(id)) id = model.tokenizer.special().mask;
  }
  const Packed packed = pack(window, place);
  const at::Tensor& table = model.weights.at("words");
  const at::Tensor start = table.index_select(0, pack(masked, place).ids);
  const at::Tensor way = table.index_select(0, packed.ids) - start;
  at::Tensor gradients = at::zeros_like(way);
  for (int point = 0; point < path_points; ++point) {
    advance();
    network.run(window, reporter, [&] {
      Pass pass{network.kernels};
      pass.words = (start + way * ((point + 0.5) / path_points)).requires_grad_();
      at::Tensor scores = span_logits(model.weights, encode(model.config, model.weights, packed, pass), pass);
      if (normalised) scores = scores.log_softmax(0);
      at::Tensor total = at::zeros({}, scores.options());
      for (const Term& term : terms)
        total = total + term.sign * (scores[term.positions.first][0] + scores[term.positions.second][1]);
      gradients += torch::autograd::grad({total}, {pass.words})[0];
    });
  }
  return ((gradients * way).sum(1) / path_points).cpu();
}

std::vector<WordWeight> unweighted_words(std::string_view text) {
  std::vector<WordWeight> words;
  for (const Span word : word_spans(text)) words.push_back({word});
  return words;
}

void add_to_words(std::vector<WordWeight>& words, std::span<const Span> tokens, const float* weights) {
  for (const Span token : tokens) {
    const auto word =
        std::ranges::upper_bound(words, token.begin, {}, [](const WordWeight& it) { return it.span.end; });
    if (word != words.end() && word->span.overlaps(token)) word->weight += *weights;
    ++weights;
  }
}

}  // namespace

Explanation explain_answer(Network& network, const Model& model, const Query& query, Span answer,
                           std::optional<Span> over, const Reporter& reporter) {
  const WindowShape shape = fitting_shape(shape_of(query.settings), model, reporter);
  const Windows windows(query.dataset(), model.tokenizer, shape, Windows::Use::prediction);
  const Term other = locate(windows, over.value_or(Span{}), query.passage, windows[0]);
  const Term own = locate(windows, answer, query.passage, *other.window);
  std::map<const Window*, std::vector<Term>> by_window{{own.window, {own}}};
  if (over) by_window[over->size() > 0 ? other.window : own.window].push_back({other.window, other.positions, -1});

  Explanation explanation{answer, over, unweighted_words(query.passage), unweighted_words(query.question)};
  Tokens question;
  encode_spaced(model.tokenizer, query.question, shape.spacing, question);
  std::int64_t done = 0;
  const auto advance = [&] {
    throw_if_interrupted();
    reporter.progress({"Explaining", done++, path_points * std::ssize(by_window)});
  };
  for (const auto& [window, terms] : by_window) {
    const at::Tensor weights =
        token_weights(network, model, {sequence_of(windows, *window)}, terms, !over, advance, reporter);
    const std::size_t asked = window->passage_at - 1 - model.tokenizer.pair_template().between.size();
    add_to_words(explanation.question, std::span(question.spans).first(asked), weights.data_ptr<float>() + 1);
    add_to_words(explanation.passage, windows.spans(*window), weights.data_ptr<float>() + window->passage_at);
  }
  return explanation;
}

}  // namespace outspan
