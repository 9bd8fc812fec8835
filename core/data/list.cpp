#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/data/formats/csv.h"
#include "core/data/formats/file_kind.h"
#include "core/data/read.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

// Tells a folder's data files from what lies beside them. In doubt a file is data, so that its reader refuses it aloud.

namespace outspan {
namespace {

constexpr std::uintmax_t max_side_file_bytes = 1'000'000;

bool is_named_like_data(const Path& file) {
  static const Names notes = {"readme",    "license",  "licence",  "copying", "notice",    "authors",
                              "changelog", "citation", "makefile", "md5sums", "sha256sums"};
  const FileKind kind = kind_of_file(file);
  return kind == FileKind::json || kind == FileKind::table ||
         (kind == FileKind::bare && std::ranges::count(notes, lowercase(dataset_name(file))) == 0);
}

// Whether any cell or key is one that data has, or ends as a question does, as under a header that is not understood.
bool speaks_of_questions(std::string_view text) {
  static const Names keys = {"context", "passage", "paragraph", "paragraphs", "question",
                             "query",   "qas",     "answer",    "answers",    "data"};
  while (!text.empty()) {
    const std::string_view field = text.substr(0, text.find_first_of(",;\t\r\n\""));
    const std::string key = column_key(field);
    if (key.ends_with('?') || key.ends_with("？") || std::ranges::count(keys, key) > 0) return true;
    text.remove_prefix(std::min(field.size() + 1, text.size()));
  }
  return false;
}

// A small, sound table or JSON document about something else: a list of downloads, dataset_info.json, predictions.
// What a failed download leaves is not sound.
bool is_side_file(const Path& file) try {
  const FileKind kind = kind_of_file(file);
  if (std::error_code unknown; kind == FileKind::bare || fs::file_size(file, unknown) > max_side_file_bytes)
    return false;
  const std::string bytes = read_file(file);
  if (speaks_of_questions(utf8_text(bytes, ""))) return false;
  return kind == FileKind::json ? nlohmann::json::accept(bytes) : parse_table(bytes, "", {}).header.size() > 1;
} catch (const InputError&) {
  return false;
}

}  // namespace

std::vector<Path> list_data_files(const Path& path, const Reporter& reporter) {
  std::error_code error;
  if (fs::status(path, error).type() == fs::file_type::not_found) {
    throw InputError(strf("{} does not exist; check the path.", path.string()));
  }
  if (!fs::is_directory(path, error)) return {path};
  const fs::directory_iterator listing(path, error);
  if (error) throw InputError(strf("{} cannot be read ({}); check its permissions.", path.string(), error.message()));
  std::vector<Path> files;
  std::vector<Path> side_files;
  Names others;
  for (const Path& entry : std::set<Path>(fs::begin(listing), fs::end(listing))) {
    const std::string name = entry.filename().string();
    if (name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')) continue;
    if (!fs::is_directory(entry, error) && is_named_like_data(entry)) {
      (is_side_file(entry) ? side_files : files).push_back(entry);
    } else if (others.size() <= 5) {
      others.push_back(others.size() < 5 ? name : "others");
    }
  }
  // With nothing else to read, they were meant as data, and their reader says what they lack.
  if (files.empty()) files.swap(side_files);
  if (files.empty()) {
    throw InputError(strf("{} holds no JSON, JSON Lines, CSV or TSV file; name a file or folder {}.", path.string(),
                          others.empty() ? "that does" : "in it, such as " + others.front()));
  }
  for (const Path& file : side_files) {
    reporter.warn(strf("{} holds no passages or questions, and is passed over.", file.string()));
  }
  if (!others.empty()) reporter.note(strf("{}: passed over {}.", path.string(), join(others, "and")));
  return files;
}

}  // namespace outspan
