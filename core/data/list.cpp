#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/data/formats/csv.h"
#include "core/data/formats/file_kind.h"
#include "core/data/read.h"
#include "core/data/source_table.h"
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
  if (kind == FileKind::binary) return data_extension(file) != ".ods";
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
  if (std::error_code unknown;
      kind == FileKind::bare || kind == FileKind::other || fs::file_size(file, unknown) > max_side_file_bytes)
    return false;
  if (kind == FileKind::binary) {
    const SourceTable table = preview_source_table(file, /*rows=*/50);
    const auto speaks = [](const Names& cells) { return std::ranges::any_of(cells, speaks_of_questions); };
    return !speaks(table.header) && std::ranges::none_of(table.rows, speaks);
  }
  const std::string bytes = read_file(file);
  if (speaks_of_questions(utf8_text(bytes, ""))) return false;
  return kind == FileKind::json ? nlohmann::json::accept(bytes) : parse_table(bytes, "", {}).header.size() > 1;
} catch (const InputError&) {
  return false;
}

// What the datasets library saves beside its rows: their description, and the caches of its own operations.
bool describes_saved_rows(const Path& file) {
  const std::string name = file.filename().string();
  const bool own = name == "dataset_info.json" || name == "state.json" || name == "dataset_infos.json" ||
                   name == "dataset_dict.json" || (name.starts_with("cache-") && name.ends_with(".arrow"));
  const auto holds_rows = [](const Path& other) { return kind_of_file(other) == FileKind::binary; };
  std::error_code unknown;
  return own && std::ranges::any_of(fs::directory_iterator(file.parent_path(), unknown), holds_rows);
}

// Excel's "Unicode Text" is a .txt file, and so are notes.
bool is_text_table(const Path& file) try {
  if (data_extension(file) != ".txt") return false;
  const Names header = preview_source_table(file, /*rows=*/1).header;
  return header.size() > 1 && Table{header}.column({"question", "query"});
} catch (const InputError&) {
  return false;
}

// A workbook beside its own export would count every question twice.
bool is_exported(const Path& file, const std::set<Path>& entries) {
  const auto is_text_data = [](const Path& one) {
    return is_named_like_data(one) && kind_of_file(one) != FileKind::binary;
  };
  return !is_text_data(file) && std::ranges::any_of(entries, [&](const Path& other) {
    return is_text_data(other) && dataset_name(other) == file.stem() && !fs::is_directory(other);
  });
}

// Those of a DatasetDict, which has a folder for each.
std::vector<Path> list_saved_splits(const std::set<Path>& entries, const Reporter& reporter) {
  std::vector<Path> files;
  for (const Path& entry : entries) {
    if (std::error_code unknown; !fs::exists(entry / "state.json", unknown)) continue;
    std::ranges::copy(list_data_files(entry, reporter), std::back_inserter(files));
  }
  return files;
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
  const std::set<Path> entries(fs::begin(listing), fs::end(listing));
  std::vector<Path> files;
  if (entries.contains(path / "dataset_dict.json")) files = list_saved_splits(entries, reporter);
  if (!files.empty()) return files;
  std::vector<Path> side_files;
  Names others;
  for (const Path& entry : entries) {
    const std::string name = entry.filename().string();
    if (name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || describes_saved_rows(entry)) continue;
    const bool data = !fs::is_directory(entry, error) && (is_named_like_data(entry) || is_text_table(entry));
    if (data && !is_exported(entry, entries)) {
      (is_side_file(entry) ? side_files : files).push_back(entry);
    } else if (others.size() <= 5) {
      others.push_back(others.size() < 5 ? name : "others");
    }
  }
  // With nothing else to read, they were meant as data, and their reader says what they lack.
  if (files.empty()) files.swap(side_files);
  if (files.empty()) {
    throw InputError(strf("{} holds no JSON, CSV, TSV, Parquet, Arrow or Excel file; name a file or folder {}.",
                          path.string(), others.empty() ? "that does" : "in it, such as " + others.front()));
  }
  for (const Path& file : side_files) {
    reporter.warn(strf("{} holds no passages or questions, and is passed over.", file.string()));
  }
  if (!others.empty()) reporter.note(strf("{}: passed over {}.", path.string(), join(others, "and")));
  return files;
}

}  // namespace outspan
