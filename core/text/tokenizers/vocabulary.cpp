#include "core/text/tokenizers/vocabulary.h"

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

// A vocabulary has a key for each piece, too many for the ordered Json.
using Document = nlohmann::json;

constexpr std::int64_t max_pieces = 4'000'000;

[[noreturn]] void throw_damaged(const Path& file) {
  throw InputError(strf("{} is cut short or damaged; download or save the model again.", file.string()));
}

// Calls read(document), and turns a missing key or a value of the wrong type into a message.
void read_document(const Path& file, const std::function<void(const Document&)>& read) {
  try {
    read(Document::parse(read_file(file)));
  } catch (const Document::exception&) {
    throw_damaged(file);
  } catch (const std::logic_error&) {
    throw_damaged(file);
  }
}

void set_piece(WordPieceVocabulary& vocabulary, std::int64_t id, const std::string& piece) {
  if (id < 0 || id >= max_pieces) throw std::out_of_range("token id");
  if (id >= std::ssize(vocabulary.pieces)) vocabulary.pieces.resize(id + 1);
  vocabulary.pieces[id] = piece;
}

std::int64_t id_of(const Document& value) {
  return value.is_number_integer() ? value.get<std::int64_t>() : -1;
}

void add_token(WordPieceVocabulary& vocabulary, std::int64_t id, const Document& token) {
  const auto text = token.at("content").get<std::string>();
  set_piece(vocabulary, id, text);
  vocabulary.added.push_back({text, static_cast<TokenId>(id), token.value("normalized", false)});
}

// Accents go with capitals unless the file says otherwise.
Normalization read_normalization(const Document& settings, const char* lowercase_key, const char* ideograph_key) {
  const bool lowercase = settings.value(lowercase_key, true);
  const auto strip = settings.find("strip_accents");
  return {lowercase, strip == settings.end() || strip->is_null() ? lowercase : strip->get<bool>(),
          settings.value(ideograph_key, true)};
}

void read_tokenizer_json(const Document& document, WordPieceVocabulary& vocabulary) {
  const Document& model = document.at("model");
  const Document& normalizer = document.at("normalizer");
  if (!model.contains("max_input_chars_per_word") || model.value("continuing_subword_prefix", "") != "##" ||
      !normalizer.is_object() || normalizer.value("type", "") != "BertNormalizer") {
    throw InputError(
        strf("{} is not BERT's WordPiece tokenizer; choose a BERT or DistilBERT model.", vocabulary.origin));
  }
  vocabulary.normalization = read_normalization(normalizer, "lowercase", "handle_chinese_chars");
  vocabulary.longest_word = std::clamp<std::int64_t>(id_of(model.at("max_input_chars_per_word")), 1, 1000);
  for (const auto& [piece, id] : model.at("vocab").items()) set_piece(vocabulary, id_of(id), piece);
  if (!document.contains("added_tokens")) return;
  for (const Document& token : document.at("added_tokens")) add_token(vocabulary, id_of(token.at("id")), token);
}

void read_vocab_txt(const Path& file, WordPieceVocabulary& vocabulary) {
  const std::string bytes = read_file(file);
  for (std::string_view rest = utf8_text(bytes, file.string()); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    vocabulary.pieces.emplace_back(line);
  }
}

void read_tokenizer_config(const Document& config, WordPieceVocabulary& vocabulary) {
  vocabulary.normalization = read_normalization(config, "do_lower_case", "tokenize_chinese_chars");
  if (!config.contains("added_tokens_decoder")) return;
  for (const auto& [id, token] : config.at("added_tokens_decoder").items())
    add_token(vocabulary, std::stoll(id), token);
}

}  // namespace

WordPieceVocabulary read_vocabulary(const Path& folder) {
  WordPieceVocabulary vocabulary;
  if (const Path file = folder / "tokenizer.json"; fs::exists(file)) {
    vocabulary.origin = file.string();
    read_document(file, [&](const Document& document) { read_tokenizer_json(document, vocabulary); });
    return vocabulary;
  }
  const Path file = folder / "vocab.txt";
  if (!fs::exists(file)) {
    throw InputError(
        strf("{} has neither tokenizer.json nor vocab.txt; save the model's tokenizer there too.", folder.string()));
  }
  vocabulary.origin = file.string();
  read_vocab_txt(file, vocabulary);
  if (const Path config = folder / "tokenizer_config.json"; fs::exists(config)) {
    read_document(config, [&](const Document& document) { read_tokenizer_config(document, vocabulary); });
  }
  return vocabulary;
}

}  // namespace outspan
