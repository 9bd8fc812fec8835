#include "core/data/formats/csv.h"

#include <algorithm>

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t max_title_rows = 50;
constexpr std::size_t max_columns = 1000;
constexpr std::size_t npos = std::string_view::npos;

void drop_blank_end(TableRow& row) {
  while (!row.cells.empty() && trimmed(row.cells.back()).empty()) row.cells.pop_back();
}

class RowReader {
 public:
  RowReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

  bool done() const { return at_ >= text_.size(); }
  // Whether the last row had a cell that opens with a quote and does not close with one. It was read as it stands.
  bool stray_quote() const { return stray_quote_; }

  // The first line on which next_of_width() took a quote for text, or 0.
  std::size_t unquoted_line() const { return unquoted_line_; }
  // How many cells the last row had, blank ones included.
  std::size_t width() const { return width_; }

  // A TSV that quotes nothing may have one cell that starts with a quote and a later one that ends with one. They are
  // not one quoted cell if every line from the first to the last is a whole row as it stands.
  TableRow next_of_width(std::size_t width) {
    const RowReader before = *this;
    TableRow row = next();
    const auto has_tab = [](const std::string& cell) { return cell.find('\t') != npos; };
    if (separator_ != '\t' || std::ranges::none_of(row.cells, has_tab)) return row;
    for (RowReader lines = before; lines.at_ < at_;) {
      if (!lines.next(/*quoting=*/false).cells.empty() && lines.width_ != width) return row;
    }
    *this = before;
    if (unquoted_line_ == 0) unquoted_line_ = line_;
    return next(/*quoting=*/false);
  }

  // Without the blank cells at its end, so an empty row has none.
  TableRow next(bool quoting = true) {
    TableRow row{.line = line_};
    stray_quote_ = false;
    width_ = 0;
    do {
      ++width_;
      std::optional<std::string> quoted = quoting ? quoted_cell() : std::nullopt;
      std::string cell = quoted ? std::move(*quoted) : plain_cell();
      if (row.cells.size() <= max_columns) row.cells.push_back(std::move(cell));
    } while (take(separator_));
    take('\r');
    take('\n');
    ++line_;
    drop_blank_end(row);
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
  std::size_t width_ = 0;
  std::size_t unquoted_line_ = 0;
  bool stray_quote_ = false;
};

struct Header {
  Header(TableRow cells, const std::vector<Names>& wanted) : row(std::move(cells)) {
    for (const std::string& name : row.cells) table.header.emplace_back(trimmed(name));
    found = std::ranges::count_if(wanted, [&](const Names& names) { return table.column(names).has_value(); });
    complete = found == wanted.size();
  }

  // The first row with the most wanted columns, under whichever separator gives it the most cells. A title has one.
  auto merit() const { return std::tuple(found, complete || row.cells.size() > 1, ~row.line, row.cells.size()); }

  TableRow row;
  Table table;
  std::size_t found = 0;
  bool complete = false;
  std::optional<RowReader> rest;
};

Header best_header(std::string_view bytes, const std::string& origin, const std::vector<Names>& wanted) {
  const std::string_view text = utf8_text(bytes, origin);
  std::optional<Header> best;
  for (const char separator : {',', ';', '\t'}) {
    RowReader reader(text, separator);
    for (std::size_t tried = 0; tried <= max_title_rows && !reader.done();) {
      Header header(reader.next(), wanted);
      if (header.row.cells.empty()) continue;
      ++tried;
      header.rest = reader;
      const bool complete = header.complete;
      if (!best || header.merit() > best->merit()) best = std::move(header);
      if (complete) break;
    }
  }
  if (!best) throw InputError(strf("{} is empty; check that it is the right file.", origin));
  return std::move(*best);
}

void check_header(const Header& header, const std::string& origin, const std::vector<Names>& wanted) {
  if (header.table.header.size() > max_columns) {
    throw InputError(strf("{} has more than {} columns; check that it is the right file.", origin, max_columns));
  }
  for (const Names& names : wanted) {
    const auto column = header.table.column(names);
    if (!column) continue;
    const std::string& name = header.table.header[*column];
    if (std::ranges::count(header.table.header, column_key(name), column_key) > 1) {
      throw InputError(strf("{} has two columns named '{}' at line {}; rename one.", origin, name, header.row.line));
    }
  }
}

void add_row(Header& header, TableRow row) {
  // Files that were joined end to end repeat their header.
  if (row.cells.empty() || row.cells == header.row.cells) return;
  row.cells.resize(header.table.header.size());
  header.table.rows.push_back(std::move(row));
}

// Under a header that lacks columns, faults in the rows are let pass: the lack is what the user has to hear of.
Table read_rows(Header header, const std::string& origin) {
  RowReader& reader = *header.rest;
  for (const std::size_t width = reader.width(); !reader.done();) {
    TableRow row = reader.next_of_width(width);
    if (header.complete && reader.stray_quote()) {
      throw InputError(
          strf("{} has a quote that does not close its cell at line {}; put quotes around the whole "
               "cell, and double those inside it.",
               origin, row.line));
    }
    if (header.complete && row.cells.size() > header.table.header.size()) {
      throw InputError(
          strf("{} has more cells at line {} than the {} in its header; put quotes around text that "
               "holds the separator.",
               origin, row.line, header.table.header.size()));
    }
    add_row(header, std::move(row));
  }
  header.table.unquoted_line = reader.unquoted_line();
  return std::move(header.table);
}

}  // namespace

std::string column_key(std::string_view name) {
  // Every key of every record comes here, and nearly all are plain already.
  const auto plain = [](char byte) { return (byte >= 'a' && byte <= 'z') || byte == '_'; };
  std::string key = std::ranges::all_of(name, plain) ? std::string(name) : lowercase(trimmed(name));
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
  Header header = best_header(bytes, origin, required);
  check_header(header, origin, required);
  for (const Names& names : required) {
    if (header.table.column(names)) continue;
    throw InputError(
        strf("{} has no column named {}; name one so in the header at line {}.", origin, join(names), header.row.line));
  }
  return read_rows(std::move(header), origin);
}

Table scan_table(std::string_view bytes, const std::string& origin, const std::vector<Names>& wanted) {
  Header header = best_header(bytes, origin, wanted);
  check_header(header, origin, wanted);
  return read_rows(std::move(header), origin);
}

Table table_of_rows(std::vector<TableRow> rows, const std::string& origin, const std::vector<Names>& wanted) {
  std::ranges::for_each(rows, drop_blank_end);
  std::erase_if(rows, [](const TableRow& row) { return row.cells.empty(); });
  if (rows.empty()) return {};
  Header best(rows.front(), wanted);
  for (std::size_t i = 1; i <= max_title_rows && i < rows.size() && !best.complete; ++i) {
    if (Header header(rows[i], wanted); header.merit() > best.merit()) best = std::move(header);
  }
  std::erase_if(rows, [&](const TableRow& row) { return row.line <= best.row.line; });
  for (const TableRow& row : rows) best.table.header.resize(std::max(best.table.header.size(), row.cells.size()));
  check_header(best, origin, wanted);
  for (TableRow& row : rows) add_row(best, std::move(row));
  return std::move(best.table);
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
