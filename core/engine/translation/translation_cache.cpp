#include "core/engine/translation/translation_cache.h"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/model/hub/environment.h"

namespace outspan::translation {

TranslationCache::TranslationCache(const std::string& recipe, const Reporter& reporter)
    : file_(folder_setting("OUTSPAN_CACHE", user_cache_folder() / "outspan") / "translations" /
            (sha256(recipe).substr(0, 32) + ".jsonl")),
      reporter_(reporter) {
  std::ifstream lines(file_);
  for (std::string line; std::getline(lines, line);) {
    // A line is [key, translation...]. One that a crash cut short is passed over, and its text is translated again.
    const auto texts = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (!texts.is_array() || texts.empty() ||
        !std::all_of(texts.begin(), texts.end(), [](const auto& text) { return text.is_string(); }))
      continue;
    entries_.try_emplace(texts.front().get<std::string>(), texts.begin() + 1, texts.end());
  }
}

void TranslationCache::add(const Entries& entries) {
  std::string lines;
  for (const auto& [key, translations] : entries) {
    nlohmann::json texts = translations;
    texts.insert(texts.begin(), key);
    lines += '\n' + texts.dump();  // in front, to end a line that was cut short
  }
  entries_.insert(entries.begin(), entries.end());
  try {
    if (writable_) append_file(file_, lines);
  } catch (const Error&) {
    writable_ = false;
    reporter_.warn(
        strf("Translations are not being cached, because {} cannot be written; set OUTSPAN_CACHE to another folder.",
             file_.string()));
  }
}

}  // namespace outspan::translation
