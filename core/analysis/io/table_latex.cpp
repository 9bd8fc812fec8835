#include <algorithm>

#include "core/analysis/io/latex_text.h"
#include "core/analysis/io/table.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

std::string latex_row(const Names& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) line += (i > 0 ? " & " : "") + cells[i];
  return line + " \\\\\n";
}

// Each group's name over its columns, with a short rule below it.
std::string group_headings(const std::vector<TextTable::Column>& columns) {
  Names cells;
  std::string rules;
  for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
    const std::string& group = columns[first].group;
    end = first + 1;
    while (!group.empty() && end < columns.size() && columns[end].group == group) ++end;
    cells.push_back(group.empty() ? "" : strf(R"(\multicolumn{{{}}}{{c}}{{{}}})", end - first, latex_text(group)));
    if (!group.empty()) rules += strf(R"(\cmidrule(lr){{{}-{}}})", first + 1, end);
  }
  return latex_row(cells) + rules + "\n";
}

}  // namespace

std::string to_latex(const TextTable& table) {
  constexpr std::size_t longest_unwrapped = 40;
  const bool grouped = std::ranges::any_of(table.columns, [](const auto& column) { return !column.group.empty(); });
  std::string layout;
  Names titles;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_long = [&](const Names& row) { return count_code_points(row.at(i)) > longest_unwrapped; };
    layout += table.columns[i].numeric ? 'r' : !grouped && std::ranges::any_of(table.rows, is_long) ? 'X' : 'l';
    titles.push_back(latex_text(table.columns[i].title));
  }
  const bool wraps = layout.find('X') != std::string::npos;
  const std::string environment = wraps ? "tabularx" : "tabular";

  std::string text = strf("% Needs \\usepackage{{booktabs{}}}\n", wraps ? ",tabularx" : grouped ? ",graphicx" : "");
  text += "\\begin{table}\n\\centering\n\\small\n";
  if (grouped) text += "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n";
  text += strf("\\begin{{{}}}{}{{{}}}\n\\toprule\n", environment, wraps ? "{\\linewidth}" : "", layout);
  if (grouped) text += group_headings(table.columns);
  text += latex_row(titles) + "\\midrule\n";
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    text += latex_row(marked_up_row(table, row, latex_text, "\\textbf{", "}"));
  }
  text += strf("\\bottomrule\n\\end{{{}}}{}\n", environment, grouped ? "}" : "");
  if (!table.caption.empty()) text += strf("\\caption{{{}}}\n", latex_text(table.caption));
  for (const std::string& note : table.notes) {
    text += strf("{{\\footnotesize\\raggedright {}\\par}}\n", latex_text(note));
  }
  return text + "\\end{table}\n";
}

}  // namespace outspan
