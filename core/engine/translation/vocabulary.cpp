#include "core/engine/translation/vocabulary.h"

#include <sentencepiece_processor.h>

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/text/unicode.h"

namespace outspan::translation {
namespace {

constexpr std::string_view space_mark = "▁";
constexpr std::size_t max_pieces = 1 << 22;

[[noreturn]] void refuse(const Path& file) {
  throw InputError(strf("{} is not a whole vocabulary; download or save the translator again.", file.string()));
}

std::vector<std::string> read_pieces_by_id(const Path& file) {
  const auto ids = nlohmann::json::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  if (!ids.is_object()) refuse(file);
  std::vector<std::string> pieces;
  for (const auto& [piece, id] : ids.items()) {
    if (!id.is_number_unsigned() || id >= max_pieces) refuse(file);
    pieces.resize(std::max(pieces.size(), id.get<std::size_t>() + 1));
    pieces[id.get<std::size_t>()] = piece;
  }
  return pieces;
}

}  // namespace

Vocabulary::Vocabulary(const Path& folder)
    : takes_prompt_(fs::exists(folder / "spiece.model")),
      files_{folder / (takes_prompt_ ? "spiece.model" : "source.spm")},
      cutter_(std::make_unique<sentencepiece::SentencePieceProcessor>()) {
  if (!fs::exists(files_.front())) {
    throw InputError(
        strf("{} has no source.spm or spiece.model; name a Marian or T5 model, with its tokenizer's files.",
             folder.string()));
  }
  if (!cutter_->LoadFromSerializedProto(read_file(files_.front())).ok()) refuse(files_.front());
  if (takes_prompt_) {
    for (int id = 0; id < cutter_->GetPieceSize(); ++id) pieces_.push_back(cutter_->IdToPiece(id));
  } else {
    pieces_ = read_pieces_by_id(files_.emplace_back(folder / "vocab.json"));
  }
  for (std::size_t id = 0; id < pieces_.size(); ++id) ids_.emplace(pieces_[id], id);
}

Vocabulary::~Vocabulary() = default;

std::optional<std::int64_t> Vocabulary::id_of(const std::string& piece) const {
  const auto found = ids_.find(piece);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Vocabulary::cut(std::string_view text) const {
  return cutter_->EncodeAsPieces(text);
}

std::optional<std::vector<std::int64_t>> Vocabulary::encode(std::string_view text) const {
  std::vector<std::int64_t> ids;
  for (const std::string& piece : cut(text)) {
    const auto id = id_of(piece);
    if (!id) return std::nullopt;
    ids.push_back(*id);
  }
  return ids;
}

std::optional<std::string> Vocabulary::decode(const std::vector<std::int64_t>& ids) const {
  std::string text;
  for (const std::int64_t id : ids) {
    // T5's sentinel tokens lie past its pieces.
    if (id >= std::ssize(pieces_) || pieces_[id] == "<unk>") return std::nullopt;
    text += pieces_[id];
  }
  for (std::size_t at = 0; (at = text.find(space_mark, at)) != std::string::npos;)
    text.replace(at, space_mark.size(), " ");
  return std::string(trimmed(text));
}

}  // namespace outspan::translation
