#include "core/data/windows.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "core/base/error.h"
#include "core/data/subset.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr int max_question_tokens = 64;

// Calls work(index, scratch) for each index below `count`, on all cores if there is enough to share.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t, Tokens&)>& work) {
  constexpr std::size_t share = 64;
  std::atomic<std::size_t> taken = 0;
  const auto drain = [&] {
    Tokens scratch;
    for (std::size_t first = taken.fetch_add(share); first < count; first = taken.fetch_add(share)) {
      for (std::size_t index = first; index < std::min(first + share, count); ++index) work(index, scratch);
    }
  };
  const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), count / (4 * share));
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (auto& other : others) other.get();
}

std::optional<Span> first_span(const Question& question) {
  const auto placed = std::ranges::find_if(question.answers, [](const Answer& a) { return a.span.has_value(); });
  return placed == question.answers.end() ? std::nullopt : placed->span;
}

// The tokens [first, last) overlap the part.
std::pair<std::size_t, std::size_t> overlapping(const std::vector<Span>& spans, Span part) {
  const auto first = std::ranges::upper_bound(spans, part.begin, {}, &Span::end);
  const auto last = std::ranges::lower_bound(first, spans.end(), part.end, {}, &Span::begin);
  return {first - spans.begin(), last - spans.begin()};
}

}  // namespace

Windows::Windows(const Dataset& dataset, const Tokenizer& tokenizer, WindowShape shape, Use use)
    : special_(tokenizer.special()),
      pair_(tokenizer.pair_template()),
      first_equal_(first_equal_passages(dataset)),
      passages_(dataset.passages.size()) {
  const int template_size = static_cast<int>(pair_.between.size()) + 2;
  if (shape.max_length < template_size + 2 || shape.max_length > UINT16_MAX || shape.overlap < 0) {
    throw InputError(strf("Windows cannot have {} tokens and overlap by {}; the usual values are 384 and 128.",
                          shape.max_length, shape.overlap));
  }
  for_each_in_parallel(passages_.size(), [&](std::size_t passage, Tokens& scratch) {
    if (first_equal_[passage] != passage) return;
    encode_spaced(tokenizer, dataset.passages[passage].text, shape.spacing, scratch);
    passages_[passage] = scratch;  // a copy has no spare capacity
  });
  if (use == Use::passages) {
    for (std::uint32_t passage = 0; passage < passages_.size(); ++passage) {
      if (!passages_[passage].ids.empty()) add_windows({.passage = passage, .passage_at = 1}, shape);
    }
    return;
  }

  questions_.resize(dataset.questions.size());
  const std::ptrdiff_t longest = std::min(max_question_tokens, (shape.max_length - template_size) / 2);
  for_each_in_parallel(questions_.size(), [&](std::size_t question, Tokens& scratch) {
    encode_spaced(tokenizer, dataset.questions[question].text, shape.spacing, scratch);
    questions_[question].assign(scratch.ids.begin(), scratch.ids.begin() + std::min(longest, std::ssize(scratch.ids)));
  });
  for (std::uint32_t index = 0; index < questions_.size(); ++index) {
    const Question& question = dataset.questions[index];
    const std::optional<Span> answer = first_span(question);
    if (use == Use::training && !answer && !question.unanswerable) {
      ++(question.labelled() ? counts_.unplaced : counts_.unlabelled);
      continue;
    }
    const std::size_t first_window = windows_.size();
    const auto passage_at = static_cast<std::uint16_t>(1 + questions_[index].size() + pair_.between.size());
    add_windows({.question = index, .passage = question.passage, .passage_at = passage_at}, shape);
    // A token's span may include the space before it, which must not draw it into the answer.
    if (answer) label(first_window, trimmed(*answer, dataset.passages[question.passage].text));
  }
}

void Windows::add_windows(Window window, WindowShape shape) {
  const std::size_t total = tokens_of(window.passage).ids.size();
  const int room = shape.max_length - window.passage_at - 1;
  const int step = room - (shape.overlap < room ? shape.overlap : room / 2);
  for (;; window.first_token += step) {
    window.passage_size = static_cast<std::uint16_t>(std::min<std::size_t>(room, total - window.first_token));
    windows_.push_back(window);
    if (window.first_token + window.passage_size == total) return;
  }
}

std::optional<std::pair<int, int>> Windows::positions_of(const Window& window, Span part) const {
  const auto [first, last] = overlapping(tokens_of(window.passage).spans, part);
  if (first >= last || first < window.first_token || last > window.first_token + window.passage_size)
    return std::nullopt;
  const auto start = static_cast<int>(window.passage_at + first - window.first_token);
  return std::pair(start, start + static_cast<int>(last - first) - 1);
}

void Windows::label(std::size_t first_window, Span answer) {
  bool fits = false;
  for (Window& window : std::span(windows_).subspan(first_window)) {
    const auto positions = positions_of(window, answer);
    if (!positions) continue;
    window.start = static_cast<std::uint16_t>(positions->first);
    window.end = static_cast<std::uint16_t>(positions->second);
    fits = true;
  }
  if (!fits) ++counts_.unfit;
}

void Windows::append_ids(const Window& window, std::vector<TokenId>& ids) const {
  ids.push_back(special_.cls);
  if (window.passage_at > 1) {
    ids.insert(ids.end(), questions_[window.question].begin(), questions_[window.question].end());
    ids.insert(ids.end(), pair_.between.begin(), pair_.between.end());
  }
  const auto part = passage_ids(window.passage).subspan(window.first_token, window.passage_size);
  ids.insert(ids.end(), part.begin(), part.end());
  ids.push_back(special_.separator);
}

int Windows::second_type_at(const Window& window) const {
  const bool has_question = window.passage_at > 1;
  return has_question && pair_.passage_type == 1 ? window.passage_at : window.length();
}

std::span<const Span> Windows::spans(const Window& window) const {
  return std::span(tokens_of(window.passage).spans).subspan(window.first_token, window.passage_size);
}

std::span<const TokenId> Windows::passage_ids(std::uint32_t passage) const {
  return tokens_of(passage).ids;
}

std::size_t Windows::count_tokens(std::uint32_t passage, Span part) const {
  const auto [first, last] = overlapping(tokens_of(passage).spans, part);
  return last - first;
}

}  // namespace outspan
