// Byte-level BPE (Radford et al., 2019), as in RoBERTa and ModernBERT: each word starts as its bytes, and neighbours
// merge in the order that training found.

#include <queue>
#include <unordered_map>

#include "core/text/offsets.h"
#include "core/text/tokenizers/kinds.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using Document = TokenizerSource::Document;
using MergeList = std::vector<std::pair<std::string, std::string>>;

// A word keeps the one space before it.
constexpr auto word_pattern = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

struct ByteLevel {
  bool adds_space = false;         // before a text that has none, so that its first word looks like any other
  bool trims_spans = true;         // a token's span leaves out its spaces
  bool keeps_first_space = false;  // but not a single one at the start of the text
};

// A vocabulary spells each byte as a visible character: itself if it is one, or else the next from U+0100 on.
std::array<std::string, 256> byte_spellings() {
  std::array<std::string, 256> spellings;
  char32_t substitute = 0x100;
  for (char32_t byte = 0; byte < spellings.size(); ++byte) {
    const bool visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    append_character(spellings[byte], visible ? byte : substitute++);
  }
  return spellings;
}

class BytePairs : public Segmenter {
 public:
  // Throws std::out_of_range for a merge of pieces that the vocabulary lacks.
  BytePairs(const std::vector<std::string>& pieces, const MergeList& merges, const std::string& unknown, ByteLevel how)
      : how_(how) {
    std::unordered_map<std::string_view, TokenId> ids;
    for (TokenId id = 0; id < std::ssize(pieces); ++id) ids[pieces[id]] = id;
    const TokenId missing = !unknown.empty() && ids.contains(unknown) ? ids.at(unknown) : none;
    std::ranges::transform(byte_spellings(), byte_ids_.begin(),
                           [&](const std::string& byte) { return ids.contains(byte) ? ids.at(byte) : missing; });
    for (std::uint32_t rank = 0; rank < merges.size(); ++rank) {
      const auto& [left, right] = merges[rank];
      merges_[key_of(ids.at(left), ids.at(right))] = {rank, ids.at(left + right)};
    }
  }

  void encode(const Normalized& normalized, Span part, Tokens& tokens) const override {
    thread_local Normalized spaced;
    spaced.clear();
    if (how_.adds_space && normalized.text[part.begin] != ' ') spaced.append(" ", normalized.origins[part.begin]);
    spaced.append(normalized, part.begin, part.end);
    words_.for_each_match(spaced.text, [&](Span word) { encode_word(spaced, word, tokens); });
  }

 private:
  static constexpr TokenId none = -1;

  struct Merge {
    std::uint32_t rank = 0;
    TokenId id = 0;
  };
  // One for each byte of a word. A merge lengthens the left symbol and turns the right one's id to `none`.
  struct Symbol {
    TokenId id = none;
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
  };
  struct Offer {
    std::uint32_t rank = 0;
    std::uint32_t left = 0;
    TokenId right_id = 0;
    TokenId left_id = 0;
    TokenId merged_id = 0;
    bool operator>(const Offer& other) const { return rank != other.rank ? rank > other.rank : left > other.left; }
  };

  static std::uint64_t key_of(TokenId left, TokenId right) {
    return std::uint64_t{static_cast<std::uint32_t>(left)} << 32 | static_cast<std::uint32_t>(right);
  }

  // A queue keeps a long word, such as a line of Chinese, from taking quadratic time.
  void merge(std::vector<Symbol>& symbols) const {
    thread_local std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    const auto offer = [&](std::uint32_t left) {
      if (symbols[left].next == symbols.size()) return;
      const TokenId right_id = symbols[symbols[left].next].id;
      const auto found = merges_.find(key_of(symbols[left].id, right_id));
      if (found != merges_.end()) offers.push({found->second.rank, left, right_id, symbols[left].id, found->second.id});
    };
    for (std::uint32_t left = 0; left < symbols.size(); ++left) offer(left);
    while (!offers.empty()) {
      const Offer best = offers.top();
      offers.pop();
      Symbol& left = symbols[best.left];
      const bool overtaken = left.id != best.left_id || symbols[left.next].id != best.right_id;
      if (overtaken) continue;
      Symbol& right = symbols[left.next];
      left.id = best.merged_id;
      left.next = right.next;
      right.id = none;
      if (left.next < symbols.size()) symbols[left.next].previous = best.left;
      if (best.left > 0) offer(left.previous);
      offer(best.left);
    }
  }

  void encode_word(const Normalized& normalized, Span word, Tokens& tokens) const {
    thread_local std::vector<Symbol> symbols;
    symbols.clear();
    for (std::uint32_t at = 0; at < word.size(); ++at) {
      symbols.push_back({byte_ids_[static_cast<unsigned char>(normalized.text[word.begin + at])], at - 1, at + 1});
    }
    merge(symbols);
    for (std::uint32_t at = 0; at < symbols.size(); at = symbols[at].next) {
      if (symbols[at].id == none) continue;  // a byte that the vocabulary lacks
      tokens.add(symbols[at].id, span_of(normalized, word.begin + at, word.begin + symbols[at].next));
    }
  }

  Span span_of(const Normalized& normalized, std::size_t begin, std::size_t end) const {
    Span span = normalized.origin(begin, end);
    if (!how_.trims_spans) return span;
    const std::string_view bytes = std::string_view(normalized.text).substr(begin, end - begin);
    const std::size_t leading = std::min(bytes.find_first_not_of(' '), bytes.size());
    const std::size_t kept_end = bytes.find_last_not_of(' ') + 1;
    const bool spared = how_.keeps_first_space && span.begin == 0 && leading == 1;
    if (leading > 0 && !spared) span.begin = normalized.origins[begin + leading - 1].end;
    if (kept_end < bytes.size()) span.end = std::max(span.begin, normalized.origins[begin + kept_end].begin);
    return span;
  }

  ByteLevel how_;
  TextPattern words_{word_pattern};
  std::array<TokenId, 256> byte_ids_{};
  std::unordered_map<std::uint64_t, Merge> merges_;
};

std::pair<std::string, std::string> split_merge(const std::string& line) {
  const std::size_t space = line.find(' ');
  if (space == std::string::npos) throw std::invalid_argument("merge");
  return {line.substr(0, space), line.substr(space + 1)};
}

// "Ġ" spells the space.
bool is_merged_word(const std::string& piece) {
  return piece.starts_with("Ġ") && piece != "Ġ";
}

MergeList stored_merges(const TokenizerSource& source) {
  const Document& model = source.whole.at("model");
  for (const char* key : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    if (!text_of(model, key).empty()) source.refuse(strf("BPE with \"{}\"", key));
  }
  for (const char* key : {"byte_fallback", "ignore_merges"}) {
    if (member(model, key) == true) source.refuse(strf("BPE with \"{}\"", key));
  }
  MergeList merges;
  for (const Document& merge : model.at("merges")) {
    merges.push_back(merge.is_string() ? split_merge(merge.get<std::string>()) : merge.get<MergeList::value_type>());
  }
  return merges;
}

ByteLevel stored_byte_level(const TokenizerSource& source) {
  const auto splitters = source.components("pre_tokenizer");
  if (splitters.empty()) source.refuse("BPE without the pre_tokenizer ByteLevel");
  for (const Document* splitter : splitters) {
    const std::string type = text_of(*splitter, "type");
    if (type != "ByteLevel") source.refuse(strf("BPE with the pre_tokenizer {}", type));
    if (member(*splitter, "use_regex") == false) source.refuse("ByteLevel with \"use_regex\": false");
  }
  ByteLevel how{.adds_space = splitters[0]->at("add_prefix_space"), .trims_spans = false};
  for (const Document* processor : source.components("post_processor")) {
    if (!processor->contains("trim_offsets")) continue;
    how.trims_spans = processor->at("trim_offsets");
    how.keeps_first_space = processor->at("add_prefix_space");
  }
  return how;
}

}  // namespace

TokenizerParts read_byte_bpe(const TokenizerSource& source) {
  ByteLevel how = source.has_whole() ? stored_byte_level(source) : ByteLevel{};
  how.trims_spans = source.flag("trim_offsets").value_or(how.trims_spans);
  if (const auto adds_space = source.flag("add_prefix_space")) how.adds_space = how.keeps_first_space = *adds_space;

  TokenizerParts parts{.normalizer = {.rewrites = source.rewrites()}, .trims_added = how.trims_spans};
  if (source.has_whole()) {
    const Document& model = source.whole.at("model");
    parts.pieces = pieces_of(model.at("vocab"));
    parts.segmenter =
        std::make_unique<BytePairs>(parts.pieces, stored_merges(source), text_of(model, "unk_token"), how);
    return parts;
  }
  parts.pieces = pieces_of(read_document(source.file));
  const Path merges_file = source.folder / "merges.txt";
  try {
    MergeList merges;
    for (const std::string& line : read_lines(merges_file)) {
      const std::string pair(trimmed(line));
      if (!pair.empty() && !pair.starts_with("#version")) merges.push_back(split_merge(pair));
    }
    // Without merges, every text would pass as its bytes.
    if (merges.empty() && std::ranges::any_of(parts.pieces, is_merged_word)) throw_damaged(merges_file);
    parts.segmenter = std::make_unique<BytePairs>(parts.pieces, merges, "", how);
  } catch (const std::logic_error&) {
    throw_damaged(merges_file);
  }
  return parts;
}

}  // namespace outspan
