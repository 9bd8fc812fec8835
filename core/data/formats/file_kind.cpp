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

std::string data_extension(const Path& file) {
  return lowercase(unpacked_name(file).extension().string());
}

FileKind kind_of_file(const Path& file) {
  using enum FileKind;
  static const std::map<std::string, FileKind> kinds = {{"", bare},           {".json", json},      {".jsonl", json},
                                                        {".ndjson", json},    {".csv", table},      {".tsv", table},
                                                        {".xlsx", binary},    {".xls", binary},     {".ods", binary},
                                                        {".feather", binary}, {".parquet", binary}, {".arrow", binary}};
  const auto found = kinds.find(data_extension(file));
  return found == kinds.end() ? other : found->second;
}

std::string dataset_name(const Path& file) {
  const FileKind kind = kind_of_file(file);
  const Path name = unpacked_name(file);
  return (kind == FileKind::other ? name : name.stem()).string();
}

}  // namespace outspan
