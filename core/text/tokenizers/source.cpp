#include "core/text/tokenizers/source.h"

#include <openssl/evp.h>

#include "core/text/offsets.h"

namespace outspan {
namespace {

using Document = TokenizerSource::Document;

constexpr std::int64_t max_pieces = 4'000'000;

// Padding comes out as NUL bytes, which do a table of replacements no harm.
std::string from_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  if (size < 0) throw std::invalid_argument("base64");
  bytes.resize(size);
  return bytes;
}

TextPattern pattern_of(const Document& pattern) {
  const bool literal = pattern.contains("String");
  return TextPattern(pattern.at(literal ? "String" : "Regex").get<std::string>(), literal);
}

}  // namespace

std::optional<bool> TokenizerSource::flag(const char* key) const {
  const Document& value = member(settings, key);
  if (!settings_rule || value.is_null()) return std::nullopt;
  if (!value.is_boolean()) {
    throw InputError(
        strf("\"{}\" in {} is neither true nor false; correct it.", key, (folder / "tokenizer_config.json").string()));
  }
  return value.get<bool>();
}

std::vector<const Document*> TokenizerSource::components(const char* stage) const {
  const Document& component = member(whole, stage);
  if (component.is_null()) return {};
  if (text_of(component, "type") != "Sequence") return {&component};
  std::vector<const Document*> members;
  for (const char* list : {"normalizers", "pretokenizers", "processors"}) {
    for (const Document& one : member(component, list)) members.push_back(&one);
  }
  return members;
}

std::vector<Rewrite> TokenizerSource::rewrites() const {
  std::vector<Rewrite> found;
  for (const Document* normalizer : components("normalizer")) {
    const std::string type = text_of(*normalizer, "type");
    if (type == "NFC" || type == "NFD" || type == "NFKC" || type == "NFKD") {
      found.push_back(unicode_form(type));
    } else if (type == "Lowercase") {
      found.push_back(lowercasing());
    } else if (type == "Strip") {
      found.push_back(stripping(normalizer->at("strip_left"), normalizer->at("strip_right")));
    } else if (type == "Replace") {
      found.push_back(replacing(pattern_of(normalizer->at("pattern")), normalizer->at("content").get<std::string>()));
    } else if (type == "Precompiled") {
      const std::string charsmap = text_of(*normalizer, "precompiled_charsmap");
      if (!charsmap.empty()) found.push_back(precompiled(from_base64(charsmap)));
    } else {
      refuse(strf("the normalizer {}", type));
    }
  }
  return found;
}

void TokenizerSource::refuse(const std::string& component) const {
  throw InputError(strf("The tokenizer in {} needs {}, which Outspan does not have; choose another model.",
                        folder.string(), component));
}

const Document& member(const Document& object, const char* key) {
  static const Document null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string text_of(const Document& object, const char* key) {
  const Document& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

Document read_document(const Path& file) {
  Document document = Document::parse(read_file(file), nullptr, /*allow_exceptions=*/false);
  if (!document.is_object()) throw_damaged(file);
  return document;
}

void throw_damaged(const Path& file) {
  throw InputError(strf("{} is cut short or damaged; download or save the model again.", file.string()));
}

std::vector<std::string> read_lines(const Path& file) {
  const std::string bytes = read_file(file);
  std::vector<std::string> lines;
  for (std::string_view rest = utf8_text(bytes, file.string()); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

std::vector<std::string> pieces_of(const Document& vocabulary) {
  std::vector<std::string> pieces;
  for (const auto& [piece, value] : vocabulary.get_ref<const Document::object_t&>()) {
    const std::int64_t id = value.is_number_integer() ? value.get<std::int64_t>() : -1;
    if (id < 0 || id >= max_pieces) throw std::out_of_range("token id");
    if (id >= std::ssize(pieces)) pieces.resize(id + 1);
    pieces[id] = piece;
  }
  return pieces;
}

std::optional<TokenId> find_piece(const std::vector<std::string>& pieces, std::string_view piece) {
  const auto found = std::find(pieces.rbegin(), pieces.rend(), piece);
  return found == pieces.rend() ? std::nullopt : std::optional<TokenId>(pieces.rend() - found - 1);
}

bool has_files(const Path& folder, const Names& files) {
  std::error_code unreadable;
  return std::ranges::all_of(files, [&](const auto& file) { return fs::is_regular_file(folder / file, unreadable); });
}

}  // namespace outspan
