// BERT's WordPiece (Wu et al., 2016): words and punctuation are split apart, and each takes its longest pieces first.

#include "core/text/offsets.h"
#include "core/text/tokenizers/special_tokens.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using Document = TokenizerSource::Document;

constexpr std::string_view continuation_mark = "##";
constexpr std::size_t usual_longest_word = 100;

bool is_ascii_alphanumeric(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9');
}

// Spaces and punctuation end a word.
bool ends_word(std::string_view text, std::size_t& at) {
  if (static_cast<unsigned char>(text[at]) < 0x80) return !is_ascii_alphanumeric(text[at++]);
  return is_punctuation(next_character(text, at));
}

PieceTrie index_of(const std::vector<std::string>& pieces, bool continuations) {
  std::vector<PieceTrie::Entry> entries;
  for (TokenId id = 0; id < std::ssize(pieces); ++id) {
    const std::string_view piece = pieces[id];
    if (piece.starts_with(continuation_mark) != continuations) continue;
    entries.emplace_back(piece.substr(continuations ? continuation_mark.size() : 0), id);
  }
  return PieceTrie(std::move(entries));
}

class WordPiece : public Segmenter {
 public:
  WordPiece(const std::vector<std::string>& pieces, TokenId unknown, std::size_t longest_word)
      : starts_(index_of(pieces, false)),
        continuations_(index_of(pieces, true)),
        unknown_(unknown),
        longest_word_(longest_word) {}

  void encode(const Normalized& normalized, Span part, Tokens& tokens) const override {
    const std::string_view text = normalized.text;
    std::size_t begin = part.begin;
    for (std::size_t at = begin, next = begin; at < part.end; at = next) {
      if (!ends_word(text, next)) continue;
      encode_word(normalized, begin, at, tokens);
      if (text[at] != ' ') encode_word(normalized, at, next, tokens);
      begin = next;
    }
    encode_word(normalized, begin, part.end, tokens);
  }

 private:
  void encode_word(const Normalized& normalized, std::size_t begin, std::size_t end, Tokens& tokens) const {
    const std::string_view text = std::string_view(normalized.text).substr(0, end);
    const bool too_long = end - begin > longest_word_ && count_code_points(text.substr(begin)) > longest_word_;
    const std::size_t earlier = tokens.ids.size();
    for (std::size_t at = begin; at < end;) {
      const auto [size, id] = (at == begin ? starts_ : continuations_).longest_prefix(text.substr(at));
      if (size == 0 || too_long) {
        tokens.ids.resize(earlier);
        tokens.spans.resize(earlier);
        return tokens.add(unknown_, normalized.origin(begin, end));
      }
      tokens.add(id, normalized.origin(at, at + size));
      at += size;
    }
  }

  PieceTrie starts_;
  PieceTrie continuations_;  // without their mark
  TokenId unknown_;
  std::size_t longest_word_;  // code points
};

// An uncased vocabulary has capitals only in tokens such as [CLS], and in the odd word that someone has added.
bool is_cased(const std::vector<std::string>& pieces) {
  const auto has_capital = [](const std::string& piece) {
    return !piece.starts_with('[') && !piece.starts_with('<') && lowercase(piece) != piece;
  };
  return std::ranges::count_if(pieces, has_capital) * 100 > std::ssize(pieces);
}

void check_components(const TokenizerSource& source) {
  for (const auto& [stage, wanted] :
       {std::pair{"normalizer", "BertNormalizer"}, {"pre_tokenizer", "BertPreTokenizer"}}) {
    const auto components = source.components(stage);
    if (components.empty()) source.refuse(strf("WordPiece without a {}", stage));
    for (const Document* component : components) {
      const std::string type = text_of(*component, "type");
      if (type != wanted) source.refuse(strf("WordPiece with the {} {}", stage, type));
      if (member(*component, "clean_text") == false && !source.has_class) source.refuse("\"clean_text\": false");
    }
  }
  if (text_of(source.whole.at("model"), "continuing_subword_prefix") != continuation_mark) {
    source.refuse("a \"continuing_subword_prefix\" other than ##");
  }
}

// Accents go with capitals unless a file says otherwise. The settings overrule tokenizer.json, if `with_settings`.
Normalization normalization_of(const TokenizerSource& source, bool with_settings) {
  const auto flag = [&](const char* setting, const char* stored_as) -> std::optional<bool> {
    if (with_settings && source.settings_rule && source.settings.contains(setting)) return source.flag(setting);
    const Document& stored = member(source.has_whole() ? *source.components("normalizer")[0] : source.whole, stored_as);
    return stored.is_null() ? std::nullopt : std::optional(stored.get<bool>());
  };
  const bool lowercase = flag("do_lower_case", "lowercase").value_or(true);
  return {lowercase, flag("strip_accents", "strip_accents").value_or(lowercase),
          flag("tokenize_chinese_chars", "handle_chinese_chars").value_or(true)};
}

TokenizerParts parts_of(std::vector<std::string> pieces, const TokenizerSource& source) {
  const Document& model = member(source.whole, "model");
  const Document& named = member(source.settings, "unk_token");
  const std::string stated = named.is_string() ? named.get<std::string>() : text_of(named, "content");
  const std::string unknown_name = !stated.empty() ? stated : model.is_null() ? "[UNK]" : text_of(model, "unk_token");
  const auto unknown = find_piece(pieces, unknown_name);
  if (!unknown) {
    throw InputError(strf("{} has no {} token; download or save the model again.", source.file.string(), unknown_name));
  }
  const std::size_t longest_word =
      model.is_null() ? usual_longest_word : model.at("max_input_chars_per_word").get<std::size_t>();

  TokenizerParts parts{.pieces = std::move(pieces)};
  parts.normalizer.bert = normalization_of(source, /*with_settings=*/true);
  parts.segmenter = std::make_unique<WordPiece>(parts.pieces, *unknown, longest_word);
  parts.is_plain_wordpiece = parts.normalizer.bert == normalization_of(source, /*with_settings=*/!source.has_whole());
  return parts;
}

}  // namespace

TokenizerParts read_wordpiece(const TokenizerSource& source) {
  if (source.has_whole()) {
    check_components(source);
    return parts_of(pieces_of(source.whole.at("model").at("vocab")), source);
  }
  std::vector<std::string> pieces = read_lines(source.file);
  // Transformers would lower the case, and the model would never see many of its pieces.
  if (!source.flag("do_lower_case").has_value() && is_cased(pieces)) {
    throw InputError(
        strf("{} is a cased vocabulary, but nothing says whether to lower the text's case; put "
             "{{\"do_lower_case\": false}} in a tokenizer_config.json beside it.",
             source.file.string()));
  }
  return parts_of(std::move(pieces), source);
}

TokenizerParts wordpiece_of(std::vector<std::string> pieces, bool lowercase) {
  TokenizerSource source{.file = "The vocabulary"};
  source.settings["do_lower_case"] = lowercase;
  TokenizerParts parts = parts_of(std::move(pieces), source);
  add_special_tokens(source, Document::object(), tokenizer_kinds().front(), parts);
  return parts;
}

}  // namespace outspan
