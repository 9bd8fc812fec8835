#include "core/data/formats/records.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

#include "core/base/limited_read.h"
#include "core/data/formats/containers/containers.h"
#include "core/data/formats/file_kind.h"
#include "core/data/formats/gzip.h"
#include "core/data/formats/limits.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

using namespace std::string_view_literals;

constexpr auto binary_containers = std::to_array<BinaryContainer>({
    {"PAR1\x15", ".parquet", "Parquet"},
    {"ARROW1\0"sv, ".feather", "Arrow"},
    {"\xFF\xFF\xFF\xFF", ".arrow", "Arrow"},
    {"PK\x03\x04", ".xlsx", "Excel", read_xlsx},
    {"\xD0\xCF\x11\xE0", ".xls", "Excel", [](std::string_view, const Path& file) { return read_xls(file); }},
});

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string utf8_of_utf16(std::string_view bytes, const Path& file) {
  const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  if (in_left > 0) {
    throw InputError(strf("{} is not UTF-16 text at line {}; save it again with the UTF-8 encoding.", file.string(),
                          std::ranges::count(text, '\n') + 1));
  }
  return text;
}

struct EnoughRecords {};

}  // namespace

const BinaryContainer* binary_container(std::string_view bytes, const Path& file) {
  for (const BinaryContainer& container : binary_containers) {
    if (bytes.starts_with(container.magic)) return &container;
  }
  for (const BinaryContainer& container : binary_containers) {
    if (data_extension(file) == container.extension) return &container;
  }
  return nullptr;
}

std::string read_data_bytes(const Path& file, std::string_view remedy) {
  return read_at_most(file, max_data_bytes, remedy, [&](std::string_view start) {
    // A NUL shows at once that a large file is not text.
    const bool starts_text = !is_gzip(start) && !is_utf16(start) && !binary_container(start, file);
    if (starts_text && start.find('\0') != std::string_view::npos) utf8_text(start, file.string());
  });
}

std::string_view unpack(std::string_view bytes, const Path& file, std::string& unpacked) {
  if (is_gzip(bytes)) bytes = unpacked = gunzip(bytes, file.string());
  if (is_utf16(bytes)) bytes = unpacked = utf8_of_utf16(bytes, file);
  return bytes;
}

void read_records(std::string_view bytes, const Path& file, const RecordReader& reader) {
  std::string unpacked;
  bytes = unpack(bytes, file, unpacked);
  const std::size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string_view::npos) {
    throw InputError(strf("{} is empty; check that it is the right file.", file.string()));
  }
  if (const BinaryContainer* binary = binary_container(bytes, file)) {
    reader.begin({binary->format, /*revised=*/true});
    if (binary->sheets) return read_sheet_records(binary->sheets(bytes, file), file, reader);
    return read_arrow_records(bytes, file, reader);
  }
  const FileKind kind = kind_of_file(file);
  if (kind == FileKind::json || (kind != FileKind::table && (bytes[first] == '{' || bytes[first] == '['))) {
    reader.begin({"JSON"});
    return read_json_records(utf8_text(bytes, file.string()), file.string(), reader);
  }
  Table table = scan_table(bytes, file.string(), {reader.passage_columns, reader.question_columns});
  const std::size_t unquoted_line = table.unquoted_line;
  if (unquoted_line > 0) {
    reader.warn(strf("The quote at line {} is read as text, because every line up to the next quote is a whole row.",
                     unquoted_line));
  }
  reader.begin({"CSV or TSV", /*revised=*/unquoted_line > 0});
  read_table_records(std::move(table), /*numbered_by_line=*/true, file, reader);
}

void sample_records(std::string_view bytes, const Path& file, RecordReader reader,
                    const std::function<bool(const Record&)>& wanted) try {
  reader.record = [&](const Record& record) {
    if (!wanted(record)) throw EnoughRecords();  // NOLINT(bugprone-std-exception-baseclass)
  };
  read_records(bytes, file, reader);
} catch (const EnoughRecords&) {
  return;
}

}  // namespace outspan
