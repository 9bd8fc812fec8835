// The two kinds that segment with a unigram model. They differ in how a SentencePiece file becomes a tokenizer.

#include "core/text/tokenizers/kinds.h"
#include "core/text/tokenizers/sentencepiece_file.h"
#include "core/text/tokenizers/unigram.h"

namespace outspan {
namespace {

using Document = TokenizerSource::Document;
using Prefix = WordMarking::Prefix;

struct UnigramDraft {
  TokenizerParts parts;
  std::vector<double> scores;
  TokenId unknown = -1;
  WordMarking marking;

  void add(const std::string& piece, double score) {
    parts.pieces.push_back(piece);
    scores.push_back(score);
  }
  TokenizerParts finish() {
    parts.segmenter = make_unigram(parts.pieces, std::move(scores), unknown, marking);
    return std::move(parts);
  }
};

WordMarking stored_marking(const TokenizerSource& source) {
  auto splitters = source.components("pre_tokenizer");
  if (splitters.empty()) source.refuse("Unigram without the pre_tokenizer Metaspace");
  const Document& last = *splitters.back();
  WordMarking marking;
  for (const Document* splitter : splitters) {
    const std::string type = text_of(*splitter, "type");
    const bool known = splitter == &last ? type == "Metaspace" && text_of(last, "replacement") == "▁"
                                         : type == "WhitespaceSplit" || text_of(*splitter, "behavior") == "Isolated";
    if (!known || type == "Split") source.refuse(strf("Unigram with the pre_tokenizer {} as it is set here", type));
    marking.drops_spaces |= type == "WhitespaceSplit";
    marking.isolates_punctuation |= type == "Punctuation";
  }
  const std::string scheme = text_of(last, "prepend_scheme");
  if (scheme == "first") marking.prefix = Prefix::first;
  if (scheme == "never" || member(last, "add_prefix_space") == false) marking.prefix = Prefix::never;
  marking.splits_at_marks = member(last, "split") != false;
  return marking;
}

UnigramDraft stored_unigram(const TokenizerSource& source) {
  const Document& model = source.whole.at("model");
  if (member(model, "byte_fallback") == true) source.refuse("Unigram with \"byte_fallback\"");
  if (member(model, "unk_id").is_null()) source.refuse("Unigram without \"unk_id\"");
  UnigramDraft draft{.unknown = model.at("unk_id"), .marking = stored_marking(source)};
  draft.parts.normalizer.rewrites = source.rewrites();
  for (const Document& entry : model.at("vocab")) draft.add(entry.at(0).get<std::string>(), entry.at(1));
  return draft;
}

SentencePieceFile read_unigram_file(const TokenizerSource& source) {
  SentencePieceFile file = read_sentencepiece(source.file);
  if (!file.is_unigram) source.refuse("a SentencePiece model other than unigram");
  if (file.has_byte_fallback) source.refuse("SentencePiece with \"byte_fallback\"");
  return file;
}

// fairseq put four tokens of its own in place of the file's first three, and the mask last.
UnigramDraft xlm_roberta_file(const TokenizerSource& source) {
  const SentencePieceFile file = read_unigram_file(source);
  UnigramDraft draft{.unknown = 3, .marking = {.drops_spaces = true}};
  for (const char* token : {"<s>", "<pad>", "</s>", "<unk>"}) draft.add(token, 0);
  for (std::size_t i = 3; i < file.pieces.size(); ++i) draft.add(file.pieces[i].text, file.pieces[i].score);
  draft.add("<mask>", 0);
  if (!file.charsmap.empty()) draft.parts.normalizer.rewrites = {precompiled(file.charsmap)};
  return draft;
}

UnigramDraft deberta_file(const TokenizerSource& source) {
  const SentencePieceFile file = read_unigram_file(source);
  UnigramDraft draft;
  for (const SentencePieceFile::Piece& piece : file.pieces) {
    if (piece.is_unknown) draft.unknown = std::ssize(draft.scores);
    if (piece.is_control) draft.parts.added.push_back({.text = piece.text, .special = true});
    draft.add(piece.text, piece.score);
  }
  if (!source.settings.contains("mask_token")) draft.parts.added.push_back({.text = "[MASK]", .special = true});
  const Rewrite strip_end = stripping(/*left=*/false, /*right=*/true);
  if (file.charsmap.empty()) {
    draft.parts.normalizer.rewrites = {replacing(TextPattern(R"(\s{2,}|[\n\r\t])"), " "), unicode_form("NFC"),
                                       strip_end};
  } else {
    draft.parts.normalizer.rewrites = {precompiled(file.charsmap), strip_end, replacing(TextPattern(" {2,}"), " ")};
  }
  return draft;
}

}  // namespace

TokenizerParts read_xlm_roberta(const TokenizerSource& source) {
  UnigramDraft draft = source.has_whole() ? stored_unigram(source) : xlm_roberta_file(source);
  if (const auto marks = source.flag("add_prefix_space"); marks && source.has_class) {
    draft.marking.prefix = *marks ? Prefix::always : Prefix::never;
  }
  return draft.finish();
}

TokenizerParts read_deberta(const TokenizerSource& source) {
  UnigramDraft draft = source.has_whole() ? stored_unigram(source) : deberta_file(source);
  if (const auto marks = source.flag("add_prefix_space"))
    draft.marking.prefix = *marks ? Prefix::always : Prefix::first;
  draft.marking.isolates_punctuation = source.flag("split_by_punct").value_or(draft.marking.isolates_punctuation);
  if (const auto lowers = source.flag("do_lower_case")) {
    std::vector<Rewrite>& rewrites = draft.parts.normalizer.rewrites;
    std::erase_if(rewrites, [](const Rewrite& rewrite) { return rewrite.name == lowercasing().name; });
    if (*lowers) rewrites.insert(rewrites.begin(), lowercasing());
  }
  return draft.finish();
}

}  // namespace outspan
