#include "core/text/tokenizers/folder.h"

#include <utility>

#include "core/text/tokenizer_files.h"
#include "core/text/tokenizers/special_tokens.h"

namespace outspan {
namespace {

using Document = TokenizerSource::Document;

Document read_if_there(const Path& file) {
  return fs::exists(file) ? read_document(file) : Document::object();
}

bool is_among(const std::string& name, const Names& names) {
  return std::ranges::find(names, name) != names.end();
}

const TokenizerKind* find_kind(const std::function<bool(const TokenizerKind&)>& fits) {
  const auto found = std::ranges::find_if(tokenizer_kinds(), fits);
  return found == tokenizer_kinds().end() ? nullptr : &*found;
}

// Files from before 2021 do not name it.
std::string algorithm_of(const Document& model) {
  if (model.contains("type")) return text_of(model, "type");
  if (model.contains("merges")) return "BPE";
  if (model.at("vocab").is_array()) return "Unigram";
  return model.contains("max_input_chars_per_word") ? "WordPiece" : "WordLevel";
}

// Nothing if no class is named, or one that only runs tokenizer.json.
const TokenizerKind* kind_of_class(const std::string& name, const TokenizerSource& source) {
  if (const std::string splitter = text_of(source.settings, "word_tokenizer_type"); !splitter.empty()) {
    const std::string known_as = splitter == "mecab" ? "MeCab" : splitter;
    source.refuse(
        strf("the word splitter {} (BertJapaneseTokenizer's \"word_tokenizer_type\": \"{}\")", known_as, splitter));
  }
  const Document& own_code = member(source.settings, "auto_map");
  if (own_code.is_array() || own_code.contains("AutoTokenizer")) source.refuse("its own Python code (\"auto_map\")");
  const std::string stem = name.substr(0, name.rfind("Tokenizer"));
  if (name.empty() || name == "TokenizersBackend" || stem == "PreTrained") return nullptr;
  const TokenizerKind* kind = find_kind([&](const TokenizerKind& one) { return is_among(stem, one.classes); });
  if (kind == nullptr) source.refuse(strf("the class {}{}", name, stem == "BertJapanese" ? " (with MeCab)" : ""));
  return kind;
}

// Also reads tokenizer.json, and fills in the rest of `source`.
const TokenizerKind& choose_kind(TokenizerSource& source) {
  // A fault in config.json is for the model's reader to report.
  const Path config_file = source.folder / "config.json";
  const Document config =
      fs::exists(config_file) ? Document::parse(read_file(config_file), nullptr, false) : Document();
  std::string class_name = text_of(source.settings, "tokenizer_class");
  if (class_name.empty()) class_name = text_of(config, "tokenizer_class");
  const TokenizerKind* named = kind_of_class(class_name, source);

  std::string algorithm;
  if (fs::exists(source.file)) {
    source.whole = read_document(source.file);
    algorithm = algorithm_of(source.whole.at("model"));
  }
  const auto is_there = [&](const TokenizerKind& kind) {
    return source.has_whole() ? kind.algorithm == algorithm : has_files(source.folder, kind.files);
  };
  const std::string model_type = text_of(config, "model_type");
  const TokenizerKind* usual =
      find_kind([&](const TokenizerKind& kind) { return is_among(model_type, kind.model_types) && is_there(kind); });
  const TokenizerKind* kind = named ? named : usual ? usual : find_kind(is_there);

  if (kind == nullptr && source.has_whole()) source.refuse(strf("the model {}", algorithm));
  if (kind == nullptr || (!source.has_whole() && !is_there(*kind))) {
    const std::string wanted = kind ? "tokenizer.json or " + join(kind->files, "with") : vocabulary_choices();
    throw InputError(strf("{} has no {}; save the model's tokenizer there too.", source.folder.string(), wanted));
  }
  if (!is_there(*kind)) {
    throw InputError(strf("{} holds a {} model, but the class {} needs {}; correct \"tokenizer_class\".",
                          source.file.string(), algorithm, class_name, kind->algorithm));
  }
  if (!source.has_whole()) source.file = source.folder / kind->files.front();
  const bool runs_whole = !named && (!class_name.empty() || (!usual && !model_type.empty()));
  source.settings_rule = !source.has_whole() || !runs_whole;
  source.has_class = !source.has_whole() || named || (usual && class_name.empty());
  return *kind;
}

}  // namespace

TokenizerParts read_tokenizer(const Path& folder) {
  TokenizerSource source{.folder = folder, .file = folder / "tokenizer.json"};
  source.settings = read_if_there(folder / "tokenizer_config.json");
  if (source.settings.contains("additional_special_tokens") &&
      member(source.settings, "extra_special_tokens").empty()) {
    source.settings["extra_special_tokens"] = std::exchange(source.settings["additional_special_tokens"], nullptr);
  }
  // Transformers reads the two older files only where the settings lack the list that replaced them.
  Document listed = Document::object();
  if (!source.settings.contains("added_tokens_decoder")) {
    Document names = read_if_there(folder / "special_tokens_map.json");
    for (auto& [key, token] : names.get_ref<Document::object_t&>()) source.settings[key] = std::move(token);
    listed = read_if_there(folder / "added_tokens.json");
  }
  const auto blaming = [](const Path& file, const std::function<void()>& read) {
    try {
      read();
    } catch (const Document::exception&) {
      throw_damaged(file);
    } catch (const std::logic_error&) {
      throw_damaged(file);
    }
  };
  const TokenizerKind* kind = nullptr;
  TokenizerParts parts;
  blaming(source.file, [&] {
    kind = &choose_kind(source);
    parts = kind->read(source);
  });
  blaming("The list of added tokens in " + folder.string(), [&] { add_special_tokens(source, listed, *kind, parts); });
  return parts;
}

}  // namespace outspan
