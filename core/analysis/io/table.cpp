#include "core/analysis/io/table.h"

#include <algorithm>
#include <map>

#include "core/data/formats/csv.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using Escape = std::string (*)(std::string_view);

Names titles_of(const TextTable& table) {
  Names titles;
  for (const TextTable::Column& column : table.columns) titles.push_back(column.title);
  return titles;
}

std::string joined(const Names& cells, Escape escape, std::string_view separator) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) line += strf("{}{}", i > 0 ? separator : "", escape(cells[i]));
  return line;
}

std::string guarded(const std::string& cell) {
  const std::string_view text = trimmed(cell);
  const bool formula = !text.empty() && std::string_view("=+-@").find(text.front()) != std::string_view::npos;
  return formula || cell.starts_with('\t') || cell.starts_with('\r') ? "'" + cell : cell;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\r') continue;
    if (std::string_view(R"(\`*_[]<>|&~$#)").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? std::string_view("<br>") : std::string_view(&c, 1);
  }
  return escaped;
}

std::string latex_text(std::string_view text) {
  // Brackets and a star would be read as arguments of the \\ before them.
  static const std::map<char32_t, std::string_view> special = {{U'\\', R"(\textbackslash{})"},
                                                               {U'~', R"(\textasciitilde{})"},
                                                               {U'^', R"(\textasciicircum{})"},
                                                               {U'<', R"(\textless{})"},
                                                               {U'>', R"(\textgreater{})"},
                                                               {U'|', R"(\textbar{})"},
                                                               {U'`', R"(\textasciigrave{})"},
                                                               {U'&', R"(\&)"},
                                                               {U'%', R"(\%)"},
                                                               {U'$', R"(\$)"},
                                                               {U'#', R"(\#)"},
                                                               {U'_', R"(\_)"},
                                                               {U'{', R"(\{)"},
                                                               {U'}', R"(\})"},
                                                               {U'[', "{[}"},
                                                               {U']', "{]}"},
                                                               {U'*', "{*}"},
                                                               {U'"', "''"},
                                                               {U'±', R"($\pm$)"},
                                                               {U'…', R"(\ldots{})"},
                                                               {U'−', "$-$"},
                                                               {U'†', R"(\dag{})"}};
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (const auto found = special.find(character); found != special.end()) {
      escaped += found->second;
    } else {
      if (character == U'-' && escaped.ends_with('-')) escaped += "{}";  // or the two become a dash
      append_character(escaped, character < U' ' || is_space(character) ? U' ' : character);
    }
  }
  return escaped;
}

}  // namespace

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
  text += strf("| {} |\n|", joined(titles_of(table), markdown_text, " | "));
  for (const TextTable::Column& column : table.columns) text += column.numeric ? "--:|" : "---|";
  text += '\n';
  for (const Names& row : table.rows) text += strf("| {} |\n", joined(row, markdown_text, " | "));
  return text;
}

std::string to_latex(const TextTable& table) {
  constexpr std::size_t longest_unwrapped = 40;
  std::string layout;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_long = [&](const Names& row) { return count_code_points(row.at(i)) > longest_unwrapped; };
    layout += table.columns[i].numeric ? 'r' : std::ranges::any_of(table.rows, is_long) ? 'X' : 'l';
  }
  const bool wraps = layout.find('X') != std::string::npos;
  const std::string environment = wraps ? "tabularx" : "tabular";

  std::string text = strf("% Needs \\usepackage{{booktabs{}}}\n", wraps ? ",tabularx" : "");
  text += "\\begin{table}\n\\centering\n\\small\n";
  text += strf("\\begin{{{}}}{}{{{}}}\n", environment, wraps ? "{\\linewidth}" : "", layout);
  text += strf("\\toprule\n{} \\\\\n\\midrule\n", joined(titles_of(table), latex_text, " & "));
  for (const Names& row : table.rows) text += joined(row, latex_text, " & ") + " \\\\\n";
  text += strf("\\bottomrule\n\\end{{{}}}\n", environment);
  if (!table.caption.empty()) text += strf("\\caption{{{}}}\n", latex_text(table.caption));
  return text + "\\end{table}\n";
}

void write_table(const Path& file, const TextTable& table) {
  const std::string extension = lowercase(file.extension().string());
  if (extension == ".csv") return write_file(file, to_csv(table));
  if (extension == ".md") return write_file(file, to_markdown(table));
  if (extension == ".tex") return write_file(file, to_latex(table));
  throw InputError(strf("{} does not say which table to write; end the name in .csv, .md or .tex.", file.string()));
}

}  // namespace outspan
