#include "core/analysis/scoring/score.h"

#include <algorithm>
#include <iterator>

#include "core/text/unicode.h"

namespace outspan {
namespace {

bool is_ascii_punctuation(char c) {
  return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

std::vector<std::string_view> sorted_words(std::string_view normalized) {
  std::vector<std::string_view> words;
  while (!normalized.empty()) {
    const std::size_t size = std::min(normalized.find(' '), normalized.size());
    words.push_back(normalized.substr(0, size));
    normalized.remove_prefix(std::min(size + 1, normalized.size()));
  }
  std::ranges::sort(words);
  return words;
}

double word_f1(std::string_view gold, std::string_view answer) {
  const auto gold_words = sorted_words(gold);
  const auto answer_words = sorted_words(answer);
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(gold_words, answer_words, std::back_inserter(shared));
  if (shared.empty()) return 0;
  return 2.0 * static_cast<double>(shared.size()) / static_cast<double>(gold_words.size() + answer_words.size());
}

}  // namespace

std::string normalize_answer(std::string_view text) {
  std::string bare = lowercase(text);
  std::erase_if(bare, is_ascii_punctuation);

  std::string normal;
  bool gap = false;
  const auto put = [&](std::string_view piece) {
    if (gap && !normal.empty()) normal += ' ';
    normal += piece;
    gap = false;
  };
  // An article ends where Python's \b says, which may be at a curly quote or a dash as well as at a space.
  std::size_t word = 0;
  const auto end_word = [&](std::size_t end) {
    const std::string_view piece = std::string_view(bare).substr(word, end - word);
    if (piece == "a" || piece == "an" || piece == "the") {
      gap = true;
    } else if (!piece.empty()) {
      put(piece);
    }
  };
  for (std::size_t at = 0; at < bare.size();) {
    const std::size_t begin = at;
    const char32_t character = next_character(bare, at);
    if (is_letter(character) || is_digit(character)) continue;
    end_word(begin);
    word = at;
    if (is_space(character)) {
      gap = true;
    } else {
      put(std::string_view(bare).substr(begin, at - begin));
    }
  }
  end_word(bare.size());
  return normal;
}

std::uint64_t text_key(std::string_view text) {
  std::uint64_t key = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : text) key = (key ^ byte) * 0x100000001b3;
  return key == 0 ? 1 : key;
}

bool has_unanswerable(const Dataset& dataset) {
  return std::ranges::any_of(dataset.questions, &Question::unanswerable);
}

Gold::Gold(const Question& question, bool squad2) : squad2_(squad2) {
  for (const Answer& answer : question.answers) {
    std::string normal = normalize_answer(answer.text);
    // SQuAD 2.0 drops a gold answer such as ".", which would otherwise reward giving no answer.
    if (!(squad2 && normal.empty()) && std::ranges::count(answers_, normal) == 0) answers_.push_back(std::move(normal));
  }
  if (answers_.empty()) answers_.emplace_back();
}

Match Gold::match(std::string_view normalized) const {
  // SQuAD 1.1 counts shared words even when there are none to share.
  if (std::ranges::count(answers_, normalized) > 0) return {true, squad2_ || !normalized.empty() ? 1.0 : 0.0};
  Match best;
  for (const std::string& answer : answers_) best.f1 = std::max(best.f1, word_f1(answer, normalized));
  return best;
}

void Scores::add(Match match) {
  ++questions;
  exact_sum += match.exact;
  f1_sum += match.f1;
}

Scores& Scores::operator+=(const Scores& other) {
  questions += other.questions;
  missing += other.missing;
  exact_sum += other.exact_sum;
  f1_sum += other.f1_sum;
  return *this;
}

Scores score(const Dataset& dataset, const Predictions& predictions) {
  const bool squad2 = has_unanswerable(dataset);
  Scores scores;
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    if (!dataset.questions[i].labelled()) continue;
    const Prediction& prediction = predictions.at(i);
    if (prediction.missing()) {
      ++scores.missing;
      scores.add({});
    } else {
      scores.add(Gold(dataset.questions[i], squad2).match(normalize_answer(prediction.candidates.front().text)));
    }
  }
  return scores;
}

}  // namespace outspan
