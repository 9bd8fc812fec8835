#include "core/data/augment/word_editor.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

bool starts_with_vowel(std::string_view word) {
  return std::string_view("aeiou").find(word.front()) != std::string_view::npos;
}

// Calls use(index) for up to `count` of the candidates, drawn without repeats from those not yet edited.
void draw(std::vector<std::uint32_t> candidates, std::size_t count, Random& random,
          const std::vector<std::optional<std::string>>& edits, auto&& use) {
  while (count > 0 && !candidates.empty()) {
    std::swap(candidates[random.below(candidates.size())], candidates.back());
    if (!edits[candidates.back()]) {
      use(candidates.back());
      --count;
    }
    candidates.pop_back();
  }
}

}  // namespace

void EditedText::replace(Span span, std::string_view text) {
  edited_ += original_.substr(copied_, span.begin - copied_);
  edited_ += text;
  copied_ = span.end;
  shifts_.push_back({span.end, std::ssize(edited_) - span.end});
}

Span EditedText::moved(Span span) const {
  const auto later = std::ranges::upper_bound(shifts_, span.begin, {}, &Shift::from);
  const std::int64_t by = later == shifts_.begin() ? 0 : std::prev(later)->by;
  return span_between(span.begin + by, span.end + by);
}

WordEditor::Case WordEditor::case_of(std::string_view word) {
  std::size_t capitals = 0;
  for (std::size_t at = 0; at < word.size();) {
    const char32_t character = next_character(word, at);
    if (is_digit(character)) return Case::other;
    capitals += is_upper(character) ? 1 : 0;
  }
  if (capitals == 0) return Case::lower;
  if (capitals == 1 && is_upper(word.front())) return Case::capital;
  // Shorter words in capitals are mostly acronyms.
  return capitals == word.size() && word.size() >= 5 ? Case::upper : Case::other;
}

WordEditor::WordEditor(std::string_view text, const std::vector<Span>& locked, const Thesaurus& thesaurus)
    : text_(text) {
  for (const Span span : word_spans(text)) words_.push_back({span, case_of(span.of(text))});
  std::vector<char> is_locked(text.size());
  for (const Span span : locked) std::fill_n(is_locked.begin() + span.begin, span.size(), 1);
  const std::vector<Span> sentences = sentence_spans(text);
  auto sentence = sentences.begin();
  std::string lower;

  for (std::uint32_t index = 0; index < words_.size(); ++index) {
    Word& word = words_[index];
    const auto [begin, end] = word.span;
    while (sentence->end <= begin) ++sentence;
    const bool opens = index == 0 || words_[index - 1].span.begin < sentence->begin;
    const std::string before = std::exchange(lower, lowercase(word.span.of(text)));
    const bool after_article = before == "a" || before == "an";
    const bool gap = !opens && text[begin - 1] == ' ' && !is_locked[begin - 1] && !after_article;
    if (gap) after_gap_.push_back(index);
    if (std::ranges::count(std::span(is_locked).subspan(begin, end - begin), 1) > 0) continue;

    if (word.form == Case::lower) movable_.push_back(index);
    if (word.form == Case::lower && gap) removable_.push_back(index);
    // A capital marks a name, unless it only opens a sentence.
    const bool capital_follows = index + 1 < words_.size() && words_[index + 1].form == Case::capital;
    if (word.form == Case::other || (word.form == Case::capital && (!opens || capital_follows))) continue;
    word.synonyms = thesaurus.synonyms(lower, before);
    if (after_article) {
      std::erase_if(word.synonyms, [&](auto other) { return starts_with_vowel(other) != starts_with_vowel(lower); });
    }
    if (!word.synonyms.empty()) replaceable_.push_back(index);
  }
}

std::string WordEditor::synonym_for(const Word& word, Random& random) {
  std::string synonym(word.synonyms[random.below(word.synonyms.size())]);
  const std::size_t capitals = word.form == Case::upper ? synonym.size() : word.form == Case::capital ? 1 : 0;
  // The thesaurus holds only a to z.
  for (std::size_t i = 0; i < capitals; ++i) synonym[i] -= 'a' - 'A';
  return synonym;
}

EditedText WordEditor::edit(const EditCounts& counts, Random& random) const {
  std::vector<std::optional<std::string>> edits(words_.size());  // empty text removes the word
  draw(replaceable_, counts.replace, random, edits,
       [&](std::uint32_t i) { edits[i] = synonym_for(words_[i], random); });
  draw(removable_, counts.remove, random, edits, [&](std::uint32_t i) { edits[i] = ""; });

  std::vector<std::uint32_t> movable = movable_;
  std::erase_if(movable, [&](std::uint32_t i) { return edits[i] && edits[i]->empty(); });
  for (std::size_t done = 0; done < counts.swap && movable.size() >= 2; ++done) {
    const std::size_t first = random.below(movable.size());
    const std::size_t second = (first + 1 + random.below(movable.size() - 1)) % movable.size();
    for (const std::uint32_t i : {movable[first], movable[second]}) {
      if (!edits[i]) edits[i] = words_[i].span.of(text_);
    }
    std::swap(edits[movable[first]], edits[movable[second]]);
  }

  std::vector<std::string> inserted(words_.size());  // in the gap before each word
  for (std::size_t done = 0; done < counts.insert && !replaceable_.empty() && !after_gap_.empty(); ++done) {
    const std::vector<std::string_view>& synonyms = words_[replaceable_[random.below(replaceable_.size())]].synonyms;
    std::string& gap = inserted[after_gap_[random.below(after_gap_.size())]];
    gap += ' ';
    gap += synonyms[random.below(synonyms.size())];
  }

  EditedText edited(text_);
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const auto [begin, end] = words_[i].span;
    if (!inserted[i].empty()) edited.replace({begin - 1, begin - 1}, inserted[i]);
    if (edits[i]) edited.replace({edits[i]->empty() ? begin - 1 : begin, end}, *edits[i]);
  }
  return edited;
}

}  // namespace outspan
