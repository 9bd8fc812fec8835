#include "core/data/formats/file_kind.h"

#include <map>

#include "core/data/read.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

Path unpacked_name(const Path& file) {
  return lowercase(file.extension().string()) == ".gz" ? file.stem() : file.filename();
}

}  // namespace

FileKind kind_of_file(const Path& file) {
  using enum FileKind;
  static const std::map<std::string, FileKind> kinds = {
      {"", bare},        {".json", json},  {".jsonl", json}, {".ndjson", json},    {".csv", table},   {".tsv", table},
      {".xlsx", binary}, {".xls", binary}, {".ods", binary}, {".parquet", binary}, {".arrow", binary}};
  const auto found = kinds.find(lowercase(unpacked_name(file).extension().string()));
  return found == kinds.end() ? other : found->second;
}

std::string dataset_name(const Path& file) {
  const FileKind kind = kind_of_file(file);
  const Path name = unpacked_name(file);
  return (kind == FileKind::json || kind == FileKind::table ? name.stem() : name).string();
}

}  // namespace outspan
