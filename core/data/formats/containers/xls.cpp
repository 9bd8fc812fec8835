#include "core/data/formats/containers/containers.h"

#ifndef OUTSPAN_FREEXL

std::vector<outspan::Worksheet> outspan::read_xls(const Path& file) {
  refuse_without("FreeXL", file);
}

#else

#include <freexl.h>

#include <memory>

#include "core/data/formats/limits.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

std::string text_of(const FreeXL_CellValue& cell) {
  if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
  if (cell.type == FREEXL_CELL_DOUBLE) return sheet_number(cell.value.double_value);
  return cell.type == FREEXL_CELL_NULL || !cell.value.text_value ? "" : cell.value.text_value;
}

}  // namespace

std::vector<Worksheet> read_xls(const Path& file) {
  const auto check = [&](bool sound) {
    if (sound) return;
    throw InputError(strf("{} is damaged, has a password or is not a workbook; save it again as .xlsx or CSV UTF-8.",
                          file.string()));
  };
  const void* handle = nullptr;
  const int opened = freexl_open(file.c_str(), &handle);
  const std::unique_ptr<const void, decltype(&freexl_close)> book(handle, freexl_close);
  unsigned int count = 0;
  check(opened == FREEXL_OK && freexl_get_worksheets_count(handle, &count) == FREEXL_OK && count > 0);
  const std::size_t max_bytes = max_unpacked_bytes(fs::file_size(file));
  std::size_t bytes = 0;
  std::vector<Worksheet> sheets(count);
  for (unsigned int index = 0; index < count; ++index) {
    const char* name = nullptr;
    unsigned int rows = 0;
    unsigned short columns = 0;
    check(freexl_get_worksheet_name(handle, index, &name) == FREEXL_OK &&
          freexl_select_active_worksheet(handle, index) == FREEXL_OK &&
          freexl_worksheet_dimensions(handle, &rows, &columns) == FREEXL_OK);
    if (name && !find_invalid_utf8(name)) sheets[index].name = name;
    for (unsigned int number = 0; number < rows; ++number) {
      TableRow row{.line = std::size_t{number} + 1};
      for (unsigned short column = 0; column < columns; ++column) {
        FreeXL_CellValue cell;
        check(freexl_get_cell_value(handle, number, column, &cell) == FREEXL_OK);
        const std::string& text = row.cells.emplace_back(text_of(cell));
        check(!find_invalid_utf8(text));
        bytes += text.size() + sizeof(std::string);
        if (bytes > max_bytes) refuse_unpacked_size(file.string());
      }
      sheets[index].rows.push_back(std::move(row));
    }
  }
  return sheets;
}

}  // namespace outspan

#endif
