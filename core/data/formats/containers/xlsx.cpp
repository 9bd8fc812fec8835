#include <algorithm>
#include <charconv>

#include "core/data/formats/containers/containers.h"
#include "core/data/formats/containers/zipped_xml.h"
#include "core/text/unicode.h"

// FreeXL 2.0 cannot do this job. It reads inline strings, which openpyxl writes, as empty cells, keeps only the last
// run of a cell that is partly bold, takes a reading guide for the text, and gives 0 for a formula whose result is
// text.

namespace outspan {
namespace {

using Attributes = XmlVisitor::Attributes;

std::size_t number_in(std::string_view text) {
  std::size_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

struct CellAddress {
  std::size_t column = 0;  // from 1
  std::size_t row = 0;
};

// "B12".
CellAddress address_of(std::string_view name) {
  CellAddress address;
  for (int letters = 0; letters < 3 && !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; ++letters) {
    address.column = 26 * address.column + (name[0] - 'A' + 1);
    name.remove_prefix(1);
  }
  address.row = number_in(name);
  return address;
}

// The text of a string or a cell: its runs, less the reading guides that Japanese Excel adds.
class CellText {
 public:
  void open(std::string_view name) {
    in_guide_ = in_guide_ || name == "rPh";
    in_text_ = !in_guide_ && (name == "t" || name == "v");
  }
  void close(std::string_view name) {
    in_guide_ = in_guide_ && name != "rPh";
    in_text_ = false;
  }
  void add(std::string_view text) {
    if (in_text_) text_ += text;
  }

  // What XML cannot hold, such as a carriage return, is written as _x000D_.
  std::string take() {
    std::string text;
    std::string_view rest = text_;
    for (std::size_t at = rest.find("_x"); at != std::string_view::npos; at = rest.find("_x")) {
      const std::string_view digits = rest.substr(at + 2, 4);
      std::uint32_t code = 0;
      const bool escape = rest.size() > at + 6 && rest[at + 6] == '_' &&
                          std::from_chars(digits.begin(), digits.end(), code, 16).ptr == digits.end();
      text += rest.substr(0, escape ? at : at + 2);
      if (escape) append_character(text, code >= 0xD800 && code <= 0xDFFF ? 0xFFFD : code);
      rest.remove_prefix(at + (escape ? 7 : 2));
    }
    text += rest;
    text_.clear();
    return text;
  }

 private:
  std::string text_;
  bool in_text_ = false;
  bool in_guide_ = false;
};

Names read_shared_strings(ZippedXml& book, const std::string& part) {
  Names strings;
  CellText text;
  book.read(part, {[&](std::string_view name, Attributes&) { text.open(name); },
                   [&](std::string_view piece) { text.add(piece); },
                   [&](std::string_view name) {
                     text.close(name);
                     if (name == "si") strings.push_back(text.take());
                   }});
  return strings;
}

class SheetReader {
 public:
  SheetReader(ZippedXml& book, const Names& strings) : book_(book), strings_(strings) {}

  std::vector<TableRow> read(const std::string& part) {
    const bool found = book_.read(
        part, {[this](std::string_view name, Attributes& all) { open(name, all); },
               [this](std::string_view piece) { text_.add(piece); }, [this](std::string_view name) { close(name); }});
    if (!found) book_.fail();
    return std::move(rows_);
  }

 private:
  void open(std::string_view name, Attributes& attributes) {
    text_.open(name);
    if (name == "row") {
      at_ = {0, attributes.contains("r") ? number_in(attributes["r"]) : at_.row + 1};
    } else if (name == "c") {
      at_.column = attributes.contains("r") ? address_of(attributes["r"]).column : at_.column + 1;
      type_ = attributes["t"];
    } else if (name == "mergeCell") {
      const std::string_view range = attributes["ref"];
      fill_down(address_of(range), address_of(range.substr(range.find(':') + 1)).row);
    }
  }

  void close(std::string_view name) {
    text_.close(name);
    if (name != "c") return;
    const std::string text = text_.take();
    if (text.empty()) return;
    if (rows_.empty() || rows_.back().line != at_.row) rows_.push_back({.line = at_.row});
    set(rows_.back(), at_.column, shown(text));
  }

  std::string shown(const std::string& text) const {
    if (type_ == "b") return text == "1" ? "TRUE" : "FALSE";
    if (type_ == "s") {
      if (number_in(text) >= strings_.size()) book_.fail();
      return strings_[number_in(text)];
    }
    double number = 0;
    const char* end = text.data() + text.size();
    const bool numeric = (type_.empty() || type_ == "n") && std::from_chars(text.data(), end, number).ptr == end;
    // Long ids are written out in full, and would not survive being a double.
    return numeric && text.find_first_of(".eE") != std::string::npos ? sheet_number(number) : text;
  }

  void set(TableRow& row, std::size_t column, std::string text) {
    if (column == 0) book_.fail();
    const std::size_t cells = std::max(row.cells.size(), column);
    book_.count(text.size() + (cells - row.cells.size()) * sizeof(std::string));
    row.cells.resize(cells);
    row.cells[column - 1] = std::move(text);
  }

  // A passage that is merged down the side of its questions belongs to each of their rows.
  void fill_down(CellAddress top, std::size_t last_row) {
    auto row = std::ranges::find(rows_, top.row, &TableRow::line);
    if (row == rows_.end() || top.column == 0 || top.column > row->cells.size()) return;
    const std::string text = row->cells[top.column - 1];
    for (++row; row != rows_.end() && row->line <= last_row; ++row) set(*row, top.column, text);
  }

  ZippedXml& book_;
  const Names& strings_;
  std::vector<TableRow> rows_;
  CellText text_;
  CellAddress at_;
  std::string type_;
};

}  // namespace

std::vector<Worksheet> read_xlsx(std::string_view bytes, const Path& file) {
  ZippedXml book(bytes, file);
  std::map<std::string, std::string> parts;
  std::string strings_part = "xl/sharedStrings.xml";
  const auto add_part = [&](std::string_view /*name*/, Attributes& link) {
    const std::string target(link["Target"]);
    const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    if (link["Type"].ends_with("/worksheet")) parts[std::string(link["Id"])] = part;
    if (link["Type"].ends_with("/sharedStrings")) strings_part = part;
  };
  std::vector<std::pair<std::string, std::string>> visible;
  const auto add_sheet = [&](std::string_view name, Attributes& sheet) {
    const auto part = parts.find(std::string(sheet["id"]));
    if (name != "sheet" || part == parts.end()) return;
    if (sheet["state"].empty() || sheet["state"] == "visible") visible.emplace_back(sheet["name"], part->second);
  };
  if (!book.read("xl/_rels/workbook.xml.rels", {add_part}) || !book.read("xl/workbook.xml", {add_sheet})) book.fail();
  const Names strings = read_shared_strings(book, strings_part);
  std::vector<Worksheet> sheets;
  sheets.reserve(visible.size());
  for (const auto& [name, part] : visible) sheets.push_back({name, SheetReader(book, strings).read(part)});
  return sheets;
}

}  // namespace outspan
