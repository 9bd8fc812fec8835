#include "core/analysis/filter/conditions.h"

#include <algorithm>
#include <charconv>

#include "core/text/unicode.h"

namespace outspan {
namespace {

using Kind = FilterToken::Kind;

Names names_in(const std::vector<FilterTerm>& terms) {
  Names names;
  for (const FilterTerm& term : terms) names.push_back(term.name);
  return names;
}

const FilterTerm* find_term(const std::vector<FilterTerm>& terms, std::string_view name) {
  const auto found = std::ranges::find(terms, lowercase(name), &FilterTerm::name);
  return found == terms.end() ? nullptr : &*found;
}

// A hint that stays short where there are many choices.
std::string hint(std::string_view word, const Names& choices, std::string_view otherwise) {
  const std::string suggestion = suggest(word, choices);
  return suggestion.ends_with('?') ? suggestion : std::string(otherwise);
}

class Conditions {
 public:
  Conditions(const Comparison& comparison, const FilterContext& context)
      : comparison_(comparison), context_(context), question_terms_(question_terms(comparison, context)) {}

  RowTest test_of(const FilterToken& token, const FilterToken* sign, const FilterToken* value) const {
    const Subject subject = subject_of(token);
    std::vector<RowTest> tests;
    for (const FilterTerm& term : subject.terms) {
      if (term.flag && sign) fail_at(*sign, strf("'{}' takes no value; write it alone, or after 'not'.", term.name));
      if (!term.flag && !sign) {
        fail_at(token,
                strf("Compare '{0}' with something, as in {0} {1}.", term.name, term.number ? "> 1" : "= \"text\""));
      }
      if (term.flag) {
        tests.push_back(term.flag);
      } else {
        tests.push_back(term.number ? numbers(term, *sign, *value) : texts(term, *sign, *value));
      }
    }
    return combined(std::move(tests), subject.all);
  }

 private:
  // What a token names: one term, or the same one for each model of `any` and `all`.
  struct Subject {
    std::vector<FilterTerm> terms;
    bool all = false;
  };

  std::optional<std::size_t> find_model(const std::string& name) const {
    const Models models = comparison_.all_models();
    const auto name_of = [&](std::size_t model) { return comparison_.model(model).name; };
    if (const auto exact = std::ranges::find(models, name, name_of); exact != models.end()) return *exact;
    for (const auto& [letter, model] : context_.letters) {
      if (lowercase(letter) == lowercase(name)) return model;
    }
    const auto lower_name_of = [&](std::size_t model) { return lowercase(name_of(model)); };
    const auto loose = std::ranges::find(models, lowercase(name), lower_name_of);
    return loose == models.end() ? std::nullopt : std::optional(*loose);
  }

  // The model's name and the property in "name.property".
  static std::optional<std::pair<std::string, std::string>> parts_of(const FilterToken& token) {
    if (token.property) return std::pair(token.text, *token.property);
    const auto dot = token.text.rfind('.');
    if (token.kind == Kind::quoted || dot == std::string::npos) return std::nullopt;
    return std::pair(token.text.substr(0, dot), token.text.substr(dot + 1));
  }

  Subject subject_of(const FilterToken& token) const {
    if (const FilterTerm* term = find_term(question_terms_, token.text); term && !token.property) return {{*term}};
    const auto parts = parts_of(token);
    if (!parts && find_model(token.text))
      fail_at(token, strf("Say what about this model, as in {}.correct.", token.text));
    const std::string group = parts && !token.property ? lowercase(parts->first) : "";
    if (!parts || find_term(question_terms_, group)) {
      fail_at(token, strf("'{}' is not a term; {}", token.text,
                          hint(token.text, names_in(question_terms_), "to search for text, put it in quotes.")));
    }
    const auto& [name, property] = *parts;
    Models models = context_.shown;
    if (group != "any" && group != "all") {
      const auto model = find_model(name);
      if (!model) fail_at(token, strf("No model is named '{}'; {}", name, suggest(name, model_names())));
      models = {*model};
    }
    Subject subject{.all = group == "all"};
    for (const std::size_t model : models) {
      const auto terms = model_terms(comparison_, context_, model);
      const FilterTerm* term = find_term(terms, property);
      if (!term) {
        fail_at(token, strf("A model has no '{}'; {}", property,
                            hint(property, names_in(terms), "try correct, wrong, f1, confidence, answer or kind.")));
      }
      subject.terms.push_back(*term);
    }
    return subject;
  }

  Names model_names() const {
    Names names;
    for (const std::size_t model : comparison_.all_models())
      names.push_back(filter_name(comparison_.model(model).name));
    return names;
  }

  // The value as a term, if it is spelt like one.
  std::optional<FilterTerm> term_in(const FilterToken& value) const {
    const auto parts = parts_of(value);
    if (!parts) return std::nullopt;
    const bool of_model = value.property || find_model(parts->first);
    if (!of_model && !find_term(question_terms_, value.text)) return std::nullopt;
    const Subject subject = subject_of(value);
    return subject.terms.size() == 1 ? std::optional(subject.terms.front()) : std::nullopt;
  }

  RowTest numbers(const FilterTerm& term, const FilterToken& sign, const FilterToken& value) const {
    if (sign.text == "~") fail_at(sign, strf("'{}' is a number; compare it with =, < or >.", term.name));
    double number = 0;
    const char* const end = value.text.data() + value.text.size();
    const auto parsed = std::from_chars(value.text.data(), end, number);
    std::function<double(Row)> other = [number](Row) { return number; };
    if (value.property || parsed.ec != std::errc() || parsed.ptr != end) {
      other = term_in(value).value_or(FilterTerm{}).number;
      if (!other) fail_at(value, strf("'{}' is not a number; write one like 2000 or 0.5.", value.text));
    } else if (number > term.most) {
      fail_at(value, strf("'{}' runs from 0 to {}; use a smaller number.", term.name, term.most));
    }
    const bool less = sign.text.starts_with('<') || sign.text == "!=";
    const bool more = sign.text.starts_with('>') || sign.text == "!=";
    const bool equal = sign.text.ends_with('=') && sign.text != "!=";
    // An unknown value is NaN, which passes none of the three.
    return [=, own = term.number](Row row) {
      const double a = own(row);
      const double b = other(row);
      return (less && a < b) || (more && a > b) || (equal && a == b);
    };
  }

  RowTest equal_in_normal_form(const FilterTerm& term, const std::string& wanted) const {
    std::vector<TextTest> by_dataset;
    for (const Dataset& dataset : comparison_.datasets()) {
      const Language* language = &language_of(dataset);
      const std::string normal = normalize_answer(wanted, *language);
      by_dataset.emplace_back([=](std::string_view text) { return normalize_answer(text, *language) == normal; });
    }
    return [&comparison = comparison_, text = term.text, by_dataset](Row row) {
      return text(row, by_dataset[comparison.facts(row).dataset]);
    };
  }

  RowTest texts(const FilterTerm& term, const FilterToken& sign, const FilterToken& value) const {
    const auto passing = [&](TextTest test) -> RowTest {
      return [text = term.text, test = std::move(test)](Row row) { return text(row, test); };
    };
    if (sign.text == "~") return passing(text_holding(value.text));
    if (sign.text != "=" && sign.text != "!=")
      fail_at(sign, strf("'{}' is text; compare it with =, != or ~.", term.name));

    RowTest same;
    if (const auto other = term.key ? term_in(value) : std::nullopt) {
      if (other->name != term.name) fail_at(value, strf("Compare one model's {0} with another's {0}.", term.name));
      same = [a = term.key, b = other->key](Row row) { return a(row) == b(row); };
    } else if (term.normalized) {
      same = equal_in_normal_form(term, value.text);
    } else {
      const std::size_t size = lowercase(value.text).size();
      const TextTest holds = text_holding(value.text);
      const TextTest equal = [size, holds](std::string_view text) { return text.size() == size && holds(text); };
      if (std::ranges::count(term.choices, value.text) > 0) {
        same = passing([wanted = value.text](std::string_view text) { return text == wanted; });
      } else if (term.choices.empty() || std::ranges::any_of(term.choices, equal)) {
        same = passing(equal);
      } else {
        fail_at(value, strf("No {} is '{}'; {}", term.name, value.text, suggest(value.text, term.choices)));
      }
    }
    return sign.text == "=" ? same : negated(same);
  }

  const Comparison& comparison_;
  const FilterContext& context_;
  std::vector<FilterTerm> question_terms_;
};

}  // namespace

RowTest combined(std::vector<RowTest> tests, bool all) {
  if (tests.size() == 1) return std::move(tests.front());
  return [tests = std::move(tests), all](Row row) {
    const auto passes = [&](const RowTest& test) { return test(row); };
    return all ? std::ranges::all_of(tests, passes) : std::ranges::any_of(tests, passes);
  };
}

RowTest negated(RowTest test) {
  return [test = std::move(test)](Row row) { return !test(row); };
}

RowTest filter_condition(const Comparison& comparison, const FilterContext& context, const FilterToken& term,
                         const FilterToken* sign, const FilterToken* value) {
  return Conditions(comparison, context).test_of(term, sign, value);
}

Names filter_terms(const Comparison& comparison, const FilterContext& context) {
  Names terms = names_in(question_terms(comparison, context));
  if (comparison.model_count() == 0) return terms;
  Names subjects = {"any", "all"};
  for (const std::size_t model : comparison.all_models()) subjects.push_back(filter_name(comparison.model(model).name));
  for (const auto& [letter, model] : context.letters) subjects.push_back(letter);
  const Names properties = names_in(model_terms(comparison, context, 0));
  for (const std::string& subject : subjects) {
    for (const std::string& property : properties) terms.push_back(strf("{}.{}", subject, property));
  }
  return terms;
}

}  // namespace outspan
