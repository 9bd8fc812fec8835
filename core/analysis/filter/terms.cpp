#include "core/analysis/filter/terms.h"

#include <algorithm>
#include <cstring>

#include "core/analysis/filter/slices.h"
#include "core/analysis/filter/wording.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double known_or_nan(double value) {
  return value < 0 ? unknown : value;
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

// The window shows a run of spaces and line ends as one space, so that is what users type. Says whether it has any.
bool join_spaces(std::string& text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  text.erase(std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), text.end());
  return text.find(' ') != std::string::npos;
}

const Marks& marks_of(const FilterContext& context, Row row) {
  static const Marks none;
  const auto found = context.marks.find(row);
  return found == context.marks.end() ? none : found->second;
}

// A passage's questions come together, so its text is tested once for all of them.
auto passage_tester(const Comparison& c) {
  return [&c, last = std::uint64_t{0}, passed = false](Row row, const TextTest& test) mutable {
    const std::uint64_t passage = c.facts(row).passage_key;
    if (passage != last) passed = test(c.passage(row));
    last = passage;
    return passed;
  };
}

bool any_gold(const Question& question, const TextTest& test) {
  return std::ranges::any_of(question.answers, std::cref(test), &Answer::text);
}

bool in_list(const FilterContext& context, Row row, const TextTest& test) {
  return std::ranges::any_of(context.lists, [&](const auto& list) {
    return std::ranges::binary_search(list.second, row) && test(list.first);
  });
}

std::size_t count_right(const Comparison& c, const Models& models, Row row) {
  return std::ranges::count_if(models, [&](std::size_t model) { return c.judged(model, row).correct(); });
}

}  // namespace

std::vector<FilterTerm> question_terms(const Comparison& c, const FilterContext& context) {
  Names lists;
  for (const auto& [name, rows] : context.lists) lists.push_back(name);
  const Names words = names_of(QuestionWord{});
  const Names kinds = names_of(PhraseKind{});
  const auto wordings = context.wordings ? context.wordings : std::make_shared<const Wordings>(c);
  return {
      {.name = "agree", .flag = [&](Row r) { return c.agree(context.shown, r); }},
      {.name = "disagree", .flag = [&](Row r) { return !c.agree(context.shown, r); }},
      {.name = "starred", .flag = [&](Row r) { return marks_of(context, r).starred; }},
      {.name = "tagged", .flag = [&](Row r) { return !marks_of(context, r).tags.empty(); }},
      {.name = "noted", .flag = [&](Row r) { return !marks_of(context, r).note.empty(); }},
      {.name = "labelled", .flag = [&](Row r) { return c.question(r).labelled(); }},
      {.name = "unanswerable", .flag = [&](Row r) { return c.question(r).unanswerable; }},
      {.name = "right", .number = [&](Row r) { return static_cast<double>(count_right(c, context.shown, r)); }},
      {.name = "passage.length", .number = [&](Row r) { return c.facts(r).passage_length; }},
      {.name = "question.length", .number = [&](Row r) { return count_words(c.question(r).text, c.language(r)); }},
      {.name = "answer.length", .number = [&](Row r) { return known_or_nan(c.facts(r).answer_words); }},
      {.name = "answer.position",
       .number = [&](Row r) { return known_or_nan(c.facts(r).answer_position); },
       .most = 100},
      {.name = "overlap", .number = [wordings](Row r) { return known_or_nan(wordings->of(r).overlap); }, .most = 100},
      {.name = "unseen", .number = [wordings](Row r) { return known_or_nan(wordings->of(r).unseen); }, .most = 100},
      {.name = "answer.kind",
       .text =
           [wordings, kinds](Row r, const TextTest& test) {
             const std::optional<PhraseKind> kind = wordings->of(r).answer_kind;
             return kind && test(kinds[static_cast<int>(*kind)]);
           },
       .choices = kinds},
      {.name = "question.word",
       .text = [&c, words](Row r, const TextTest& test) { return test(words[static_cast<int>(c.facts(r).word)]); },
       .choices = words},
      {.name = "dataset",
       .text = [&](Row r, const TextTest& test) { return test(c.dataset(r).name); },
       .choices = c.dataset_names()},
      {.name = "id", .text = [&](Row r, const TextTest& test) { return test(c.question(r).id); }},
      {.name = "question", .text = [&](Row r, const TextTest& test) { return test(c.question(r).text); }},
      {.name = "passage", .text = passage_tester(c)},
      {.name = "answer",
       .text = [&](Row r, const TextTest& test) { return any_gold(c.question(r), test); },
       .normalized = true},
      {.name = "tag",
       .text = [&](Row r,
                   const TextTest& test) { return std::ranges::any_of(marks_of(context, r).tags, std::cref(test)); }},
      {.name = "list",
       .text = [&](Row r, const TextTest& test) { return in_list(context, r, test); },
       .choices = lists},
      {.name = "note", .text = [&](Row r, const TextTest& test) { return test(marks_of(context, r).note); }},
  };
}

std::vector<FilterTerm> model_terms(const Comparison& c, const FilterContext& context, std::size_t model) {
  const Judgements& all = c.model(model).judged;
  const auto& of = all.answers;
  const Names kinds = names_of(ErrorKind{});
  Models others = context.shown;
  std::erase(others, model);
  std::vector<FilterTerm> terms = {
      {.name = "correct", .flag = [&](Row r) { return of[r].correct(); }},
      {.name = "verbatim", .flag = [&, model](Row r) { return is_right(c, model, r, Rightness::verbatim); }},
      {.name = "partial", .flag = [&](Row r) { return of[r].partial(); }},
      {.name = "wrong", .flag = [&](Row r) { return of[r].wrong(); }},
      {.name = "alone", .flag = [&, others](Row r) { return of[r].correct() && count_right(c, others, r) == 0; }},
      {.name = "ambiguous", .flag = [&](Row r) { return of[r].ambiguous; }},
      {.name = "em", .number = [&](Row r) { return of[r].labelled ? 100.0 * of[r].correct() : unknown; }, .most = 100},
      {.name = "f1", .number = [&](Row r) { return of[r].labelled ? of[r].f1 : unknown; }, .most = 100},
      {.name = "confidence", .number = [&](Row r) { return known_or_nan(of[r].probability); }, .most = 1},
      {.name = "length",
       .number = [&](Row r) { return of[r].missing() ? unknown : count_words(all.text(r), c.language(r)); }},
      {.name = "answer",
       .text = [&](Row r, const TextTest& test) { return !of[r].missing() && test(all.text(r)); },
       .key = [&](Row r) { return of[r].key; },
       .normalized = true},
      {.name = "kind",
       .text = [&, kinds](Row r, const TextTest& test) { return test(kinds[static_cast<int>(of[r].kind)]); },
       .key = [&](Row r) { return static_cast<std::uint64_t>(of[r].kind); },
       .choices = kinds},
  };
  for (std::size_t i = 1; i < kinds.size(); ++i) {
    terms.push_back({.name = kinds[i], .flag = [&, i](Row r) { return of[r].kind == static_cast<ErrorKind>(i); }});
  }
  return terms;
}

TextTest text_holding(std::string_view part) {
  std::string wanted = lowercase(part);
  const bool spaced = join_spaces(wanted);
  return [wanted, spaced, plain = is_ascii(wanted), lower = std::string()](std::string_view text) mutable {
    if (text.size() < wanted.size()) return false;
    if (plain) {
      lower.resize(text.size());
      std::ranges::transform(text, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; });
    } else if (is_ascii(text)) {
      return false;
    } else {
      lower = lowercase(text);
    }
    if (spaced) join_spaces(lower);
    return ::memmem(lower.data(), lower.size(), wanted.data(), wanted.size()) != nullptr;
  };
}

RowTest search_for(const Comparison& c, const FilterContext& context, std::string_view part) {
  return [&, test = text_holding(part), in_passage = passage_tester(c)](Row row) mutable {
    const Question& question = c.question(row);
    const Marks& marks = marks_of(context, row);
    // An answer with a place is part of the passage, which has been searched.
    const auto in_answer = [&](std::size_t model) {
      return !c.judged(model, row).span() && test(c.answer(model, row));
    };
    return in_passage(row, test) || test(question.text) || test(question.id) || any_gold(question, test) ||
           std::ranges::any_of(context.shown, in_answer) || test(marks.note) ||
           std::ranges::any_of(marks.tags, std::cref(test));
  };
}

}  // namespace outspan
