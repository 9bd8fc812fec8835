#include "core/engine/translation/rewrite.h"

#include <algorithm>
#include <optional>
#include <set>

#include "core/text/occurrences.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan::translation {
namespace {

using Fits = std::function<bool(std::string_view)>;

// The space nearest to the middle, but the end of a clause if one lies in the middle half.
std::optional<std::uint32_t> best_cut(std::string_view text, Span piece) {
  std::optional<std::uint32_t> best;
  std::int64_t least = 0;
  const std::int64_t middle = piece.begin + piece.size() / 2;
  for (std::uint32_t at = piece.begin + 1; at < piece.end; ++at) {
    if (text[at] != ' ' && text[at] != '\n') continue;
    const bool ends_clause = std::string_view(",;:").find(text[at - 1]) != std::string_view::npos;
    const std::int64_t cost = std::abs(at - middle) + (ends_clause ? 0 : piece.size() / 4);
    if (!best || cost < least) {
      best = at;
      least = cost;
    }
  }
  return best;
}

void add_pieces(std::string_view text, std::string_view part, const Fits& fits, std::vector<Span>& pieces) {
  if (!has_letter(part)) return;
  part = trimmed(part);
  const Span piece(part.data() - text.data(), part.data() + part.size() - text.data());
  if (fits(part)) {
    pieces.push_back(piece);
  } else if (const auto cut = best_cut(text, piece)) {
    add_pieces(text, Span{piece.begin, *cut}.of(text), fits, pieces);
    add_pieces(text, Span{*cut, piece.end}.of(text), fits, pieces);
  }
}

// The second of three occurrences is the second of three in the paraphrase. If their number changed, it is not known.
std::optional<Span> find_again(std::string_view original, Span answer, std::string_view paraphrase) {
  const auto before = occurrences(original, answer.of(original)), after = occurrences(paraphrase, answer.of(original));
  const auto place = std::ranges::find(before, answer);
  if (place == before.end() || before.size() != after.size()) return std::nullopt;
  return after[place - before.begin()];
}

// Gives each answer its old spelling in the paraphrase, and returns their places there, unless one is lost.
std::optional<std::vector<Span>> carry_answers(std::string_view original, const std::vector<Span>& answers,
                                               std::string& paraphrase) {
  for (const Span answer : answers) {
    if (answer.end > original.size() || answer.begin > answer.end) return std::nullopt;  // it reaches past the piece
    if (const auto place = find_again(original, answer, paraphrase))
      paraphrase.replace(place->begin, place->size(), answer.of(original));
  }
  std::vector<Span> places;
  for (const Span answer : answers) {
    const auto place = find_again(original, answer, paraphrase);
    if (!place || place->of(paraphrase) != answer.of(original)) return std::nullopt;
    places.push_back(*place);
  }
  return places;
}

// Runs of digits, and of the underscores that make an exam question's blank.
std::multiset<std::string> fixtures_of(std::string_view text) {
  constexpr std::string_view kept = "0123456789_";
  std::multiset<std::string> runs;
  for (std::size_t begin = 0, end = 0; (begin = text.find_first_of(kept, end)) != std::string_view::npos;) {
    end = text.find_first_not_of(kept, begin);
    runs.emplace(text[begin] == '_' ? "_" : text.substr(begin, end - begin));
  }
  return runs;
}

// Translators drop clauses, repeat themselves and change numbers.
bool is_sound(std::string_view original, std::string_view paraphrase) {
  return 2 * paraphrase.size() >= original.size() && paraphrase.size() <= 2 * original.size() + 8 &&
         fixtures_of(original) == fixtures_of(paraphrase);
}

}  // namespace

std::vector<Span> pieces_of(std::string_view text, const Fits& fits) {
  std::vector<Span> pieces;
  for (const Span sentence : sentence_spans(text)) add_pieces(text, sentence.of(text), fits, pieces);
  return pieces;
}

std::string rewrite(std::string_view text, std::span<const Span> pieces, std::span<const std::string> paraphrases,
                    std::span<Span* const> answers, Tally& tally) {
  std::string result(text);
  // From the last piece back, so that those still to come have not moved.
  for (std::size_t i = pieces.size(); i-- > 0;) {
    const Span piece = pieces[i];
    const std::string_view original = piece.of(text);
    std::string paraphrase = paraphrases[i];
    if (!is_sound(original, paraphrase)) {
      ++tally.damaged;
      continue;
    }
    std::vector<Span> inside;
    for (const Span* answer : answers) {
      if (answer->overlaps(piece)) inside.push_back({answer->begin - piece.begin, answer->end - piece.begin});
    }
    const auto places = paraphrase == original ? inside : carry_answers(original, inside, paraphrase);
    ++(!places ? tally.answer_lost : paraphrase == original ? tally.unchanged : tally.paraphrased);
    if (!places || paraphrase == original) continue;

    result.replace(piece.begin, piece.size(), paraphrase);
    const auto moved = [](Span span, std::uint32_t by) { return Span{span.begin + by, span.end + by}; };
    auto place = places->begin();
    for (Span* answer : answers) {
      if (answer->overlaps(piece)) {
        *answer = moved(*place++, piece.begin);
      } else if (answer->begin >= piece.end) {
        *answer = moved(*answer, paraphrase.size() - piece.size());
      }
    }
  }
  return result;
}

}  // namespace outspan::translation
