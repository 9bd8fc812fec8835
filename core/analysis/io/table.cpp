#include "core/analysis/io/table.h"

#include <algorithm>

#include "core/data/formats/csv.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

Names titles_of(const TextTable& table) {
  Names titles;
  for (const TextTable::Column& column : table.columns) titles.push_back(column.heading());
  return titles;
}

std::string markdown_row(const Names& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + cell + " |";
  return line + "\n";
}

std::string guarded(const std::string& cell) {
  const std::string_view text = trimmed(cell);
  const bool formula = !text.empty() && std::string_view("=+-@").find(text.front()) != std::string_view::npos;
  return formula || cell.starts_with('\t') || cell.starts_with('\r') ? "'" + cell : cell;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\r') continue;
    if (std::string_view(R"(\`*_[]<>|&~$#)").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? std::string_view("<br>") : std::string_view(&c, 1);
  }
  return escaped;
}

Names marked_up_row(const TextTable& table, std::size_t row, std::string (*escape)(std::string_view),
                    std::string_view open, std::string_view close) {
  Names cells;
  for (const std::string_view cell : table.rows[row]) {
    const auto bold = table.bold.find({row, cells.size()});
    if (bold == table.bold.end() || bold->second.size() == 0) {
      cells.push_back(escape(cell));
      continue;
    }
    const Span part = bold->second;
    cells.push_back(strf("{}{}{}{}{}", escape(cell.substr(0, part.begin)), open, escape(part.of(cell)), close,
                         escape(cell.substr(part.end))));
  }
  return cells;
}

std::string to_csv(const TextTable& table) {
  Names titles = titles_of(table);
  std::ranges::transform(titles, titles.begin(), guarded);
  std::string text = "\xEF\xBB\xBF" + csv_row(titles);
  for (Names row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!table.columns.at(i).numeric) row[i] = guarded(row[i]);
    }
    text += csv_row(row);
  }
  return text;
}

std::string to_markdown(const TextTable& table) {
  std::string text = table.caption.empty() ? "" : strf("Table: {}\n\n", markdown_text(table.caption));
  Names titles = titles_of(table);
  std::ranges::transform(titles, titles.begin(), markdown_text);
  text += markdown_row(titles) + "|";
  for (const TextTable::Column& column : table.columns) text += column.numeric ? "--:|" : "---|";
  text += '\n';
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    text += markdown_row(marked_up_row(table, row, markdown_text, "**", "**"));
  }
  for (const std::string& note : table.notes) text += strf("\n{}\n", markdown_text(note));
  return text;
}

void write_table(const Path& file, const TextTable& table) {
  const std::string extension = lowercase(file.extension().string());
  if (extension == ".csv") return write_file(file, to_csv(table));
  if (extension == ".md") return write_file(file, to_markdown(table));
  if (extension == ".tex") return write_file(file, to_latex(table));
  throw InputError(strf("{} does not say which table to write; end the name in .csv, .md or .tex.", file.string()));
}

}  // namespace outspan
