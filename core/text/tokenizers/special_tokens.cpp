#include "core/text/tokenizers/special_tokens.h"

#include <map>
#include <set>
#include <utility>

namespace outspan {
namespace {

using Document = TokenizerSource::Document;
using TokensById = std::map<std::int64_t, AddedToken>;

// From its text alone, or from an object with its switches.
AddedToken token_of(const Document& token) {
  if (token.is_string()) return {.text = token.get<std::string>(), .special = true};
  return {.text = token.at("content").get<std::string>(),
          .special = token.value("special", false),
          .normalized = token.value("normalized", false),
          .single_word = token.value("single_word", false),
          .takes_left_spaces = token.value("lstrip", false),
          .takes_right_spaces = token.value("rstrip", false)};
}

// Those that the settings name: "cls_token" and the like, and the `lists` of extra ones.
std::vector<AddedToken> named_tokens(const Document& settings, const Names& lists) {
  std::vector<AddedToken> tokens;
  for (const auto& [key, value] : settings.get_ref<const Document::object_t&>()) {
    if (key.ends_with("_token") && (value.is_string() || value.is_object())) tokens.push_back(token_of(value));
  }
  for (const std::string& list : lists) {
    for (const Document& token : member(settings, list.c_str())) tokens.push_back(token_of(token));
  }
  for (AddedToken& token : tokens) token.special = true;
  return tokens;
}

TokensById tokens_in_whole(const TokenizerSource& source) {
  TokensById tokens;
  for (const Document& token : member(source.whole, "added_tokens")) tokens[token.at("id")] = token_of(token);
  return tokens;
}

TokensById tokens_in_settings(const TokenizerSource& source) {
  TokensById tokens;
  for (const auto& [id, token] : member(source.settings, "added_tokens_decoder").items()) {
    tokens[std::stoll(id)] = token_of(token);
  }
  return tokens;
}

// The tokens that come with an id, from the file that Transformers prefers for each.
TokensById numbered_tokens(const TokenizerSource& source, const Document& listed) {
  TokensById tokens = tokens_in_settings(source);
  if (source.settings.contains("added_tokens_decoder") && source.has_class) return tokens;
  tokens.merge(tokens_in_whole(source));
  // Transformers 5 overlooks the list of special_tokens_map.json here, so those tokens match in any case.
  const std::vector<AddedToken> named = named_tokens(source.settings, {"extra_special_tokens"});
  for (const auto& [text, id] : listed.get_ref<const Document::object_t&>()) {
    const bool special = std::ranges::find(named, text, &AddedToken::text) != named.end();
    tokens.try_emplace(id, AddedToken{.text = text, .special = special, .normalized = !special});
  }
  return tokens;
}

// Gives each token the id of its piece, or else the next free one, whatever id its file states.
class Adder {
 public:
  explicit Adder(TokenizerParts& parts) : parts_(parts) {}

  TokenId add(AddedToken token) {
    if (const auto known = ids_.find(token.text); known != ids_.end()) return known->second;
    token.id = find_piece(parts_.pieces, token.text).value_or(std::ssize(parts_.pieces));
    if (token.id == std::ssize(parts_.pieces)) parts_.pieces.push_back(token.text);
    parts_.added.push_back(token);
    return ids_[token.text] = token.id;
  }

 private:
  TokenizerParts& parts_;
  std::map<std::string, TokenId> ids_;
};

// The pair of tokenizer.json's post-processor, in which -1 stands for each of the two texts.
std::vector<TokenId> stored_pair(const TokenizerSource& source, int& passage_type) {
  std::vector<TokenId> pair;
  for (const Document* processor : source.components("post_processor")) {
    const std::string type = text_of(*processor, "type");
    if (type == "BertProcessing" || type == "RobertaProcessing") {
      const TokenId separator = processor->at("sep").at(1);
      pair = {processor->at("cls").at(1), -1, separator, -1, separator};
      passage_type = type == "BertProcessing" ? 1 : 0;
      if (type == "RobertaProcessing") pair.insert(pair.begin() + 2, separator);
    } else if (type == "TemplateProcessing") {
      for (const Document& item : processor->at("pair")) {
        if (item.contains("Sequence")) {
          pair.push_back(-1);
          passage_type = item.at("Sequence").at("type_id");
          continue;
        }
        const auto name = item.at("SpecialToken").at("id").get<std::string>();
        for (const Document& id : processor->at("special_tokens").at(name).at("ids")) pair.push_back(id);
      }
    } else if (type != "ByteLevel") {
      source.refuse(strf("the post-processor {}", type));
    }
  }
  return pair;
}

// Returns whether tokenizer.json has a template.
bool take_stored_template(const TokenizerSource& source, TokenizerParts& parts) {
  const std::vector<TokenId> pair = stored_pair(source, parts.pair.passage_type);
  if (std::ranges::count(pair, -1) == std::ssize(pair)) return false;
  const auto is_known = [&](TokenId id) { return id >= -1 && id < std::ssize(parts.pieces); };
  if (!std::ranges::all_of(pair, is_known)) throw_damaged(source.file);
  const bool usual = pair.size() >= 5 && std::ranges::count(pair, -1) == 2 && pair[1] == -1 && pair.end()[-2] == -1;
  if (!usual || parts.pair.passage_type < 0 || parts.pair.passage_type > 1) {
    source.refuse("a pair template other than \"start, question, separators, passage, end\"");
  }
  parts.special.cls = pair.front();
  parts.special.separator = pair.back();
  parts.pair.between.assign(pair.begin() + 2, pair.end() - 2);
  return true;
}

void assign_roles(const TokenizerSource& source, const TokenizerKind& kind, TokenizerParts& parts, Adder& adder) {
  const auto find = [&](const char* key, const char* SpecialNames::* role) -> std::optional<TokenId> {
    if (const Document& named = member(source.settings, key); !named.is_null()) return adder.add(token_of(named));
    if (source.has_class || kind.algorithm == "WordPiece") {
      if (find_piece(parts.pieces, kind.special.*role)) return adder.add({.text = kind.special.*role, .special = true});
    }
    for (const TokenizerKind& other : tokenizer_kinds()) {
      if (const auto id = find_piece(parts.pieces, other.special.*role); id && !source.has_class) return id;
    }
    return std::nullopt;
  };
  const auto require = [&](const char* key, const char* SpecialNames::* role) {
    if (const auto id = find(key, role)) return *id;
    throw InputError(strf("{} has no {} token; name the one that it uses as \"{}\" in tokenizer_config.json.",
                          source.file.string(), kind.special.*role, key));
  };
  SpecialIds& special = parts.special;
  if (source.has_class || !take_stored_template(source, parts)) {
    special.cls = require("cls_token", &SpecialNames::cls);
    special.separator = require("sep_token", &SpecialNames::separator);
    parts.pair = {std::vector<TokenId>(kind.separators, special.separator), kind.passage_type};
  }
  special.mask = require("mask_token", &SpecialNames::mask);
  // Batches are not padded, and bytes are never unknown, so a tokenizer can do without these two.
  special.pad = find("pad_token", &SpecialNames::pad).value_or(special.separator);
  special.unknown = find("unk_token", &SpecialNames::unknown).value_or(special.separator);
}

// Whether the main file's list and BERT's five tokens are all that is added, each with the id stated and no switches.
bool adds_only_plain_tokens(const TokenizerSource& source, const TokenizerKind& kind, const TokenizerParts& parts) {
  const auto [pad, unknown, cls, separator, mask] = kind.special;
  const std::set<std::string> usual = {pad, unknown, cls, separator, mask};
  TokensById stated = source.has_whole() ? tokens_in_whole(source) : tokens_in_settings(source);
  for (const AddedToken& token : parts.added) {
    if (token.single_word) return false;
    const auto same = stated.extract(token.id);
    const bool as_stated = same && same.mapped().text == token.text && same.mapped().normalized == token.normalized;
    if (!usual.contains(token.text) && (!as_stated || token.takes_left_spaces || token.takes_right_spaces))
      return false;
  }
  return stated.empty() && parts.pair.passage_type == 1 && parts.pair.between.size() == 1;
}

}  // namespace

void add_special_tokens(const TokenizerSource& source, const Document& listed, const TokenizerKind& kind,
                        TokenizerParts& parts) {
  const std::vector<AddedToken> own = std::exchange(parts.added, {});
  const std::vector<AddedToken> named =
      named_tokens(source.settings, {"extra_special_tokens", "additional_special_tokens"});
  Adder adder(parts);
  for (const auto& [id, token] : numbered_tokens(source, listed)) adder.add(token);
  // A new token that has a role gets its id before the extra ones.
  for (const AddedToken& token : named) {
    if (find_piece(parts.pieces, token.text)) adder.add(token);
  }
  for (const AddedToken& token : own) adder.add(token);
  assign_roles(source, kind, parts, adder);
  for (const AddedToken& token : named) adder.add(token);
  if (member(source.settings, "split_special_tokens") == true)
    std::erase_if(parts.added, std::mem_fn(&AddedToken::special));
  parts.is_plain_wordpiece = parts.is_plain_wordpiece && adds_only_plain_tokens(source, kind, parts);
}

}  // namespace outspan
