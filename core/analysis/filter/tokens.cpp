#include "core/analysis/filter/tokens.h"

#include <algorithm>

#include "core/analysis/filter/filter.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using enum FilterToken::Kind;

// A sign comes before any shorter one that it starts with.
constexpr std::pair<std::string_view, FilterToken::Kind> signs[] = {
    {"==", comparison}, {"!=", comparison}, {"<=", comparison}, {">=", comparison}, {"=", comparison},
    {"<", comparison},  {">", comparison},  {"~", comparison},  {"&&", all_of},     {"&", all_of},
    {"||", any_of},     {"|", any_of},      {"!", negation},    {"(", open},        {")", close}};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  FilterToken next() {
    skip_spaces();
    const std::size_t begin = at_;
    FilterToken token = at_ == text_.size() ? FilterToken{} : scan();
    token.place = span_from(begin);
    return token;
  }

 private:
  void skip_spaces() {
    for (std::size_t after = at_; at_ < text_.size(); at_ = after) {
      if (!is_space(next_character(text_, after))) break;
    }
  }

  Span span_from(std::size_t begin) const {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
  }

  FilterToken scan() {
    for (const auto& [sign, kind] : signs) {
      if (!text_.substr(at_).starts_with(sign)) continue;
      at_ += sign.size();
      return {kind, std::string(sign == "==" ? "=" : sign)};
    }
    if (text_[at_] == '"' || text_[at_] == '\'') return scan_quoted();
    const std::string text = scan_word();
    const std::string lower = lowercase(text);
    if (lower == "contains") return {comparison, "~"};
    if (lower == "and") return {all_of, text};
    if (lower == "or") return {any_of, text};
    return {lower == "not" ? negation : word, text};
  }

  std::string scan_word() {
    const std::size_t begin = at_;
    for (std::size_t after = at_; at_ < text_.size(); at_ = after) {
      const char32_t character = next_character(text_, after);
      if (is_space(character) || std::u32string_view(U"=!<>~&|()\"").find(character) != std::u32string_view::npos)
        break;
    }
    return std::string(span_from(begin).of(text_));
  }

  FilterToken scan_quoted() {
    const std::size_t begin = at_;
    const char quote = text_[at_++];
    FilterToken token{quoted};
    for (; at_ < text_.size() && text_[at_] != quote; ++at_) {
      const char following = at_ + 1 < text_.size() ? text_[at_ + 1] : '\0';
      const bool escapes = text_[at_] == '\\' && (following == quote || following == '\\');
      if (escapes) ++at_;
      token.text += text_[at_];
    }
    if (at_ == text_.size())
      throw FilterError(strf("This quote never closes; add {} after the text.", quote), span_from(begin));
    ++at_;
    if (text_.substr(at_).starts_with('.')) token.property = scan_word().substr(1);
    return token;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<FilterToken> filter_tokens(std::string_view filter) {
  Scanner scanner(filter);
  std::vector<FilterToken> tokens = {scanner.next()};
  while (tokens.back().kind != end) tokens.push_back(scanner.next());
  return tokens;
}

std::string filter_text(std::string_view text) {
  std::string spelled = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') spelled += '\\';
    spelled += c;
  }
  return spelled + '"';
}

std::string filter_name(std::string_view name) {
  static const Names reserved = {"and", "or", "not", "contains", "any", "all", "passage", "question", "answer"};
  bool plain = !name.empty() && std::ranges::count(reserved, lowercase(name)) == 0;
  for (std::size_t at = 0; plain && at < name.size();) {
    const char32_t character = next_character(name, at);
    plain = is_letter(character) || is_digit(character) || character == U'_' || character == U'-';
  }
  return plain ? std::string(name) : filter_text(name);
}

std::string filter_both(std::string_view first, std::string_view second) {
  if (trimmed(first).empty() || trimmed(second).empty()) return strf("{}{}", trimmed(first), trimmed(second));
  const auto enclosed = [](std::string_view filter) {
    int depth = 0;
    try {
      for (const FilterToken& token : filter_tokens(filter)) {
        depth += (token.kind == open) - (token.kind == close);
        if (token.kind == any_of && depth == 0) return strf("({})", filter);
      }
    } catch (const FilterError&) {
      return std::string(filter);  // filter_rows will say what is wrong with it
    }
    return std::string(filter);
  };
  return enclosed(trimmed(first)) + " and " + enclosed(trimmed(second));
}

}  // namespace outspan
