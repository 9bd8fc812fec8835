#include "core/analysis/filter/filter.h"

#include "core/analysis/filter/conditions.h"

// filter    = all {"or" all}
// all       = unary {"and" unary}
// unary     = "not" unary | "(" filter ")" | quoted text | term [comparison value]

namespace outspan {
namespace {

using Kind = FilterToken::Kind;

class FilterParser {
 public:
  FilterParser(const Comparison& comparison, std::string_view filter, const FilterContext& context)
      : comparison_(comparison), context_(context), tokens_(filter_tokens(filter)) {}

  RowTest parse() {
    if (peek().kind == Kind::end) return [](Row) { return true; };
    RowTest test = chain(Kind::any_of, 0);
    if (peek().kind == Kind::close) fail_at(peek(), "This bracket was never opened; remove it.");
    if (peek().kind != Kind::end) fail_at(peek(), strf("Put 'and' or 'or' before '{}'.", peek().text));
    return test;
  }

 private:
  const FilterToken& peek() const { return tokens_[next_]; }
  const FilterToken& take() {
    const FilterToken& token = peek();
    if (token.kind != Kind::end) ++next_;
    return token;
  }

  RowTest chain(Kind link, int depth) {
    std::vector<RowTest> tests;
    do {
      if (!tests.empty()) take();
      tests.push_back(link == Kind::any_of ? chain(Kind::all_of, depth) : unary(depth));
    } while (peek().kind == link);
    return combined(std::move(tests), link == Kind::all_of);
  }

  RowTest unary(int depth) {
    const FilterToken& token = take();
    if (depth > 100) fail_at(token, "This filter is nested more than 100 levels deep; simplify it.");
    if (token.kind == Kind::negation) return negated(unary(depth + 1));
    if (token.kind == Kind::open) {
      RowTest inner = chain(Kind::any_of, depth + 1);
      if (peek().kind == Kind::end) fail_at(token, "This bracket never closes; add ')'.");
      if (peek().kind != Kind::close) fail_at(peek(), strf("Put 'and' or 'or' before '{}'.", peek().text));
      take();
      return inner;
    }
    if (token.kind == Kind::quoted && !token.property) return search_for(comparison_, context_, token.text);
    if (token.kind == Kind::end)
      fail_at(tokens_[next_ - 1], strf("Add a condition after '{}'.", tokens_[next_ - 1].text));
    if (token.kind != Kind::word && token.kind != Kind::quoted) {
      fail_at(token, strf("Put a condition before '{}', such as starred or A.correct.", token.text));
    }
    return condition(token);
  }

  RowTest condition(const FilterToken& token) {
    const FilterToken* sign = peek().kind == Kind::comparison ? &take() : nullptr;
    const FilterToken* value = sign ? &take() : nullptr;
    if (value && value->kind != Kind::word && value->kind != Kind::quoted)
      fail_at(*sign, strf("Add a value after '{}'.", sign->text));
    return filter_condition(comparison_, context_, token, sign, value);
  }

  const Comparison& comparison_;
  const FilterContext& context_;
  std::vector<FilterToken> tokens_;
  std::size_t next_ = 0;
};

}  // namespace

Rows filter_rows(const Comparison& comparison, std::string_view filter, const FilterContext& context) {
  const RowTest passes = FilterParser(comparison, filter, context).parse();
  Rows rows;
  for (Row row = 0; row < comparison.size(); ++row) {
    if (passes(row)) rows.push_back(row);
  }
  return rows;
}

}  // namespace outspan
