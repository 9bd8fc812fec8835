#include "core/data/formats/csv.h"

#include <algorithm>

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t max_title_rows = 50;
constexpr std::size_t max_columns = 1000;
constexpr std::size_t npos = std::string_view::npos;

class RowReader {
 public:
  RowReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  bool done() const { return at_ >= text_.size(); }
  // Whether the last row had a cell that opens with a quote and does not close with one. It was read as it stands.
  bool stray_quote() const { return stray_quote_; }

  // Without the blank cells at its end, so an empty row has none.
  TableRow next() {
    TableRow row{.line = line_};
    stray_quote_ = false;
    do {
      std::optional<std::string> quoted = quoted_cell();
      std::string cell = quoted ? std::move(*quoted) : plain_cell();
      if (row.cells.size() <= max_columns) row.cells.push_back(std::move(cell));
    } while (take(separator_));
    take('\r');
    take('\n');
    ++line_;
    while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
    return row;
  }

 private:
  bool take(char byte) {
    const bool there = !done() && text_[at_] == byte;
    if (there) ++at_;
    return there;
  }

  bool ends_cell(std::size_t at) const {
    return at >= text_.size() || text_[at] == separator_ || text_[at] == '\n' || text_[at] == '\r';
  }

  std::string plain_cell() {
    const std::size_t begin = at_;
    while (!ends_cell(at_)) ++at_;
    return std::string(text_.substr(begin, at_ - begin));
  }

  std::optional<std::string> quoted_cell() {
    std::size_t quote = text_.find_first_not_of(' ', at_);
    if (quote == npos || text_[quote] != '"') return std::nullopt;
    std::string cell;
    for (std::size_t from = quote + 1; (quote = text_.find('"', from)) != npos; from = quote + 2) {
      cell += text_.substr(from, quote - from);
      if (!text_.substr(quote).starts_with("\"\"")) break;
      cell += '"';
    }
    const std::size_t end = quote == npos ? npos : std::min(text_.find_first_not_of(' ', quote + 1), text_.size());
    if (end == npos || !ends_cell(end)) {
      // Tab-separated files often quote nothing, and then a passage may well open with speech.
      stray_quote_ = stray_quote_ || separator_ != '\t';
      return std::nullopt;
    }
    line_ += std::ranges::count(cell, '\n');
    at_ = end;
    return cell;
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  bool stray_quote_ = false;
};

struct Header {
  RowReader rest;
  TableRow row;
  Table table;
  std::size_t found = 0;  // of the required columns
};

// The first row with the most required columns, under whichever separator gives it the most cells.
std::optional<Header> best_header(std::string_view text, const std::vector<Names>& required) {
  const auto merit = [](const Header& h) { return std::tuple(h.found, ~h.row.line, h.row.cells.size()); };
  std::optional<Header> best;
  for (const char separator : {',', ';', '\t'}) {
    RowReader reader(text, separator);
    for (std::size_t tried = 0; tried <= max_title_rows && !reader.done();) {
      TableRow row = reader.next();
      if (row.cells.empty()) continue;
      ++tried;
      Header header{reader, std::move(row)};
      for (const std::string& name : header.row.cells) header.table.header.emplace_back(trimmed(name));
      header.found =
          std::ranges::count_if(required, [&](const Names& n) { return header.table.column(n).has_value(); });
      const bool complete = header.found == required.size();
      if (!best || merit(header) > merit(*best)) best = std::move(header);
      if (complete) break;
    }
  }
  return best;
}

void check_header(const Header& header, const std::string& origin, const std::vector<Names>& required) {
  if (header.table.header.size() > max_columns) {
    throw InputError(strf("{} has more than {} columns; check that it is the right file.", origin, max_columns));
  }
  for (const Names& names : required) {
    const auto column = header.table.column(names);
    if (!column) {
      throw InputError(strf("{} has no column named {}; name one so in the header at line {}.", origin, join(names),
                            header.row.line));
    }
    const std::string& name = header.table.header[*column];
    if (std::ranges::count(header.table.header, column_key(name), column_key) > 1) {
      throw InputError(strf("{} has two columns named '{}' at line {}; rename one.", origin, name, header.row.line));
    }
  }
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = lowercase(trimmed(name));
  std::erase_if(key, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
  return key;
}

std::optional<std::size_t> Table::column(const Names& names) const {
  for (const std::string& name : names) {
    const auto found = std::ranges::find(header, column_key(name), column_key);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

Table parse_table(std::string_view bytes, const std::string& origin, const std::vector<Names>& required) {
  std::optional<Header> header = best_header(utf8_text(bytes, origin), required);
  if (!header) throw InputError(strf("{} is empty; check that it is the right file.", origin));
  check_header(*header, origin, required);
  Table table = std::move(header->table);
  for (RowReader& reader = header->rest; !reader.done();) {
    TableRow row = reader.next();
    if (reader.stray_quote()) {
      throw InputError(
          strf("{} has a quote that does not close its cell at line {}; put quotes around the whole "
               "cell, and double those inside it.",
               origin, row.line));
    }
    // Files that were joined end to end repeat their header.
    if (row.cells.empty() || row.cells == header->row.cells) continue;
    if (row.cells.size() > table.header.size()) {
      throw InputError(
          strf("{} has more cells at line {} than the {} in its header; put quotes around text that "
               "holds the separator.",
               origin, row.line, table.header.size()));
    }
    row.cells.resize(table.header.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string csv_row(const std::vector<std::string>& cells, char separator) {
  const std::string special = {separator, '"', '\r', '\n'};
  std::string row;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) row += separator;
    if (cell.find_first_of(special) == npos) {
      row += cell;
      continue;
    }
    row += '"';
    for (const char byte : cell) row.append(byte == '"' ? 2 : 1, byte);
    row += '"';
  }
  return row + '\n';
}

}  // namespace outspan
