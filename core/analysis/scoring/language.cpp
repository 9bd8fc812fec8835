#include "core/analysis/scoring/language.h"

#include <algorithm>
#include <map>

#include "core/text/unicode.h"

namespace outspan {

std::span<const Language> languages() {
  using Punctuation = Language::Punctuation;
  using Unit = Language::Unit;
  static const std::vector<Language> table = {
      {.name = "Default", .benchmark = "SQuAD", .removed = Punctuation::ascii, .articles = {"a", "an", "the"}},
      {.code = "ar", .name = "Arabic", .benchmark = "MLQA", .script = Script::arabic, .joined_article = "ال"},
      {.code = "de",
       .name = "German",
       .benchmark = "MLQA",
       .articles = {"der", "die", "das", "den", "dem", "des", "ein", "eine", "einen", "einem", "eines", "einer"}},
      {.code = "en", .name = "English", .benchmark = "MLQA", .articles = {"a", "an", "the"}},
      {.code = "es",
       .name = "Spanish",
       .benchmark = "MLQA",
       .articles = {"el", "la", "los", "las", "un", "una", "unos", "unas"}},
      {.code = "hi", .name = "Hindi", .benchmark = "MLQA", .script = Script::devanagari},
      {.code = "ja",
       .name = "Japanese",
       .benchmark = "JSQuAD",
       .script = Script::kana,
       .removed = Punctuation::none,
       .full_stop = "。",
       .unit = Unit::character_or_space,
       .always_squad2 = true},
      {.code = "ko",
       .name = "Korean",
       .benchmark = "KorQuAD",
       .script = Script::hangul,
       .removed = Punctuation::ascii,
       .separators = U"'\"‘’()<>〈〉《》",
       .unit = Unit::character},
      {.code = "vi", .name = "Vietnamese", .benchmark = "MLQA", .articles = {"cái", "chiếc", "của", "là", "những"}},
      {.code = "zh", .name = "Chinese", .benchmark = "MLQA", .script = Script::han, .unit = Unit::word_or_han},
  };
  return table;
}

const Language& find_language(std::string_view code) {
  if (code.empty()) return languages().front();
  const std::span<const Language> coded = languages().subspan(1);
  const std::string without_region = lowercase(code.substr(0, code.find_first_of("-_")));
  if (const auto found = std::ranges::find(coded, without_region, &Language::code); found != coded.end()) return *found;
  Names codes;
  for (const Language& language : coded) codes.push_back(language.code);
  throw InputError(strf("There are no scoring rules for the language '{}'; use {}, or name none for SQuAD's rules.",
                        code, join(codes)));
}

std::string caption_of(const Language& language) {
  return strf("{}, by {}'s rules", language.name, language.benchmark);
}

std::optional<std::string> language_warning(const Dataset& dataset, std::string_view how) {
  if (!dataset.language.empty()) return std::nullopt;
  std::size_t worded = 0;
  std::size_t unscorable = 0;
  std::map<Script, std::size_t> scripts;
  for (const Question& question : dataset.questions) {
    if (question.answers.empty() || !has_letter(question.answers.front().text)) continue;
    ++worded;
    const std::string& answer = question.answers.front().text;
    if (script_of(answer) == Script::other) continue;
    ++unscorable;
    // A Japanese answer often has no kana, but its question has.
    ++scripts[script_of(answer + question.text)];
  }
  if (2 * unscorable <= worded) return std::nullopt;

  const auto commonest = std::ranges::max_element(scripts, {}, [](const auto& entry) { return entry.second; });
  const auto language = std::ranges::find(languages(), commonest->first, &Language::script);
  const std::string fault = strf("Most answers in {} are in a script that SQuAD's rules cannot score", dataset.name);
  if (language == languages().end()) return fault + ", and no language here has rules for it; do not rely on F1.";
  std::string remedy(how);
  if (const std::size_t at = remedy.find("CODE"); at != std::string::npos) remedy.replace(at, 4, language->code);
  return strf("{}; if they are in {}, use {}.", fault, language->name, remedy);
}

}  // namespace outspan
