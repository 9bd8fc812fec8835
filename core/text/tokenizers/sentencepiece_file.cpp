#include "core/text/tokenizers/sentencepiece_file.h"

#include <cstring>
#include <stdexcept>

#include "core/text/offsets.h"

namespace outspan {
namespace {

struct ProtoField {
  std::uint64_t number = 0;
  std::uint64_t integer = 0;
  std::string_view bytes;
};

std::string_view take_bytes(std::string_view& rest, std::uint64_t size) {
  if (size > rest.size()) throw std::out_of_range("field");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::uint64_t take_integer(std::string_view& rest) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(take_bytes(rest, 1).front());
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw std::out_of_range("integer");
}

// The fields of one message in the wire format of Protocol Buffers.
std::vector<ProtoField> fields_of(std::string_view rest) {
  enum : std::uint64_t { integer = 0, eight_bytes = 1, sized = 2, four_bytes = 5 };
  std::vector<ProtoField> fields;
  while (!rest.empty()) {
    const std::uint64_t tag = take_integer(rest);
    ProtoField& field = fields.emplace_back(ProtoField{.number = tag >> 3});
    switch (tag & 7) {
      case integer:
        field.integer = take_integer(rest);
        break;
      case eight_bytes:
        field.bytes = take_bytes(rest, 8);
        break;
      case sized:
        field.bytes = take_bytes(rest, take_integer(rest));
        break;
      case four_bytes:
        field.bytes = take_bytes(rest, 4);
        break;
      default:
        throw std::invalid_argument("wire type");
    }
  }
  return fields;
}

// The numbers here and below are those of sentencepiece_model.proto.
SentencePieceFile::Piece piece_of(std::string_view message) {
  enum : std::uint64_t { text = 1, score = 2, type = 3 };
  enum : std::uint64_t { unknown = 2, control = 3 };
  SentencePieceFile::Piece piece;
  for (const auto& [number, integer, bytes] : fields_of(message)) {
    if (number == text) piece.text = bytes;
    if (number == score && bytes.size() == sizeof piece.score) std::memcpy(&piece.score, bytes.data(), bytes.size());
    if (number == type) piece.is_unknown = integer == unknown;
    if (number == type) piece.is_control = integer == control;
  }
  if (find_invalid_utf8(piece.text)) throw std::invalid_argument("piece");
  return piece;
}

}  // namespace

SentencePieceFile read_sentencepiece(const Path& file) {
  enum : std::uint64_t { piece = 1, trainer = 2, normalizer = 3 };
  enum : std::uint64_t { unigram = 1, charsmap = 2, model_type = 3, byte_fallback = 35 };
  const std::string bytes = read_file(file);
  SentencePieceFile model;
  bool is_whole = false;
  for (const ProtoField& part : fields_of(bytes)) {
    if (part.number == piece) model.pieces.push_back(piece_of(part.bytes));
    if (part.number != trainer && part.number != normalizer) continue;
    is_whole |= part.number == normalizer;  // it comes after the pieces
    for (const ProtoField& field : fields_of(part.bytes)) {
      if (part.number == trainer && field.number == model_type) model.is_unigram = field.integer == unigram;
      if (part.number == trainer && field.number == byte_fallback) model.has_byte_fallback = field.integer != 0;
      if (part.number == normalizer && field.number == charsmap) model.charsmap = field.bytes;
    }
  }
  if (!is_whole) throw std::invalid_argument("normalizer");
  return model;
}

}  // namespace outspan
