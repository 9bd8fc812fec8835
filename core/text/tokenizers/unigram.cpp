#include "core/text/tokenizers/unigram.h"

#include <algorithm>

#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::string_view mark = "▁";
constexpr double unknown_penalty = 10;

PieceTrie index_of(const std::vector<std::string>& pieces) {
  std::vector<PieceTrie::Entry> entries;
  entries.reserve(pieces.size());
  for (const std::string& piece : pieces) entries.emplace_back(piece, entries.size());
  return PieceTrie(std::move(entries));
}

class Unigram : public Segmenter {
 public:
  Unigram(const std::vector<std::string>& pieces, std::vector<double> scores, TokenId unknown, WordMarking marking)
      : pieces_(index_of(pieces)),
        scores_(std::move(scores)),
        unknown_(unknown),
        unknown_score_(std::ranges::min(scores_) - unknown_penalty),
        marking_(marking) {}

  void encode(const Normalized& normalized, Span part, Tokens& tokens) const override {
    std::size_t begin = part.begin;
    for (std::size_t at = begin, next = begin; at < part.end; at = next) {
      const char32_t character = next_character(normalized.text, next);
      const bool isolated = marking_.isolates_punctuation && is_punctuation(character);
      if (!isolated && !(marking_.drops_spaces && is_white_space(character))) continue;
      encode_stretch(normalized, begin, at, tokens);
      if (isolated) encode_stretch(normalized, at, next, tokens);
      begin = next;
    }
    encode_stretch(normalized, begin, part.end, tokens);
  }

 private:
  // The best way to reach a byte of a word.
  struct Arrival {
    double score = 0;
    std::size_t from = 0;
    TokenId id = -1;
  };

  void encode_stretch(const Normalized& normalized, std::size_t begin, std::size_t end, Tokens& tokens) const {
    if (begin == end) return;
    const std::string_view text = std::string_view(normalized.text).substr(0, end);
    const auto starts_word = [&](std::size_t at) { return text[at] == ' ' || text.substr(at).starts_with(mark); };
    const bool is_first = normalized.origins[begin].begin == 0;
    const bool wants_mark =
        marking_.prefix == WordMarking::Prefix::always || (marking_.prefix == WordMarking::Prefix::first && is_first);
    thread_local Normalized word;
    word.clear();
    if (wants_mark && !starts_word(begin)) word.append(mark, normalized.origins[begin]);
    std::size_t copied = begin;
    for (std::size_t at = begin; at < end; ++at) {
      if (!starts_word(at)) continue;
      word.append(normalized, copied, at);
      if (marking_.splits_at_marks) {
        encode_word(word, tokens);
        word.clear();
      }
      word.append(mark, normalized.origins[at]);
      copied = at + (text[at] == ' ' ? 1 : mark.size());
    }
    word.append(normalized, copied, end);
    encode_word(word, tokens);
  }

  // Viterbi's algorithm.
  void encode_word(const Normalized& word, Tokens& tokens) const {
    const std::string_view text = word.text;
    thread_local std::vector<Arrival> best;
    best.assign(text.size() + 1, {});
    for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
      next_character(text, next);
      const auto offer = [&](std::size_t end, TokenId id, double score) {
        const double total = score + best[at].score;
        if (best[end].id < 0 || total > best[end].score) best[end] = {total, at, id};
      };
      bool is_known = false;
      pieces_.prefixes(text.substr(at), [&](std::size_t size, TokenId id) {
        offer(at + size, id, scores_[id]);
        is_known |= at + size == next;
      });
      if (!is_known) offer(next, unknown_, unknown_score_);
    }

    const std::ptrdiff_t earlier = std::ssize(tokens.ids);
    for (std::size_t end = text.size(), begin = 0; end > 0; end = begin) {
      const TokenId id = best[end].id;
      begin = best[end].from;
      // A run of unknown characters is one token.
      while (id == unknown_ && begin > 0 && best[begin].id == unknown_) begin = best[begin].from;
      tokens.add(id, word.origin(begin, end));
    }
    std::reverse(tokens.ids.begin() + earlier, tokens.ids.end());
    std::reverse(tokens.spans.begin() + earlier, tokens.spans.end());
  }

  PieceTrie pieces_;
  std::vector<double> scores_;
  TokenId unknown_;
  double unknown_score_;
  WordMarking marking_;
};

}  // namespace

std::unique_ptr<Segmenter> make_unigram(const std::vector<std::string>& pieces, std::vector<double> scores,
                                        TokenId unknown, WordMarking marking) {
  if (unknown < 0 || unknown >= std::ssize(pieces)) throw std::out_of_range("unknown token");
  return std::make_unique<Unigram>(pieces, std::move(scores), unknown, marking);
}

}  // namespace outspan
