#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/analysis/io/export.h"
#include "core/analysis/io/latex_text.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

// The paper's author can restyle the marks by defining these first.
constexpr std::string_view preamble = R"(% Needs \usepackage{booktabs,tabularx}
\providecommand{\goldspan}[1]{\textbf{#1}}
\providecommand{\modelspan}[1]{\textit{#1}}
\providecommand{\spanstart}[1]{\textsuperscript{#1}{[}}
\providecommand{\spanend}[1]{{]}\textsuperscript{#1}}
)";

// Hyphens may break even a cell's first word, and a line that cannot be broken well is left short.
constexpr std::string_view wrapping = R"(>{\raggedright\arraybackslash\hspace{0pt}})";

// A float cannot run over a page's end, so a long table goes on in another.
constexpr std::size_t lines_in_a_float = 40;
constexpr std::size_t characters_in_a_line = 70;

// The letters of the models whose spans have that edge at `place`.
std::string letters_at(const Comparison& comparison, const Excerpt& excerpt, Row row, std::uint32_t Span::* edge,
                       std::uint32_t place) {
  std::string letters;
  for (std::size_t i = 0; i < excerpt.models.size(); ++i) {
    const std::optional<Span> span = comparison.judged(excerpt.models[i], row).span();
    if (span && (*span).*edge == place) letters += (letters.empty() ? "" : ",") + latex_text(excerpt.letter(i));
  }
  return letters;
}

// Spans overlap and LaTeX's groups cannot, so the text is cut wherever one starts or ends.
std::string marked_part(const Comparison& comparison, const Excerpt& excerpt, Row row, Span part) {
  const std::vector<Span> answers = answer_spans(comparison, excerpt.models, row);
  const std::optional<Span> gold = first_gold_span(comparison.question(row));
  std::set<std::uint32_t> cuts{part.begin, part.end};
  for (const Span span : answers) cuts.insert({span.begin, span.end});
  if (gold) cuts.insert({gold->begin, gold->end});
  std::erase_if(cuts, [part](std::uint32_t cut) { return cut < part.begin || cut > part.end; });

  std::string latex;
  for (auto cut = cuts.begin(); std::next(cut) != cuts.end(); ++cut) {
    const Span piece{*cut, *std::next(cut)};
    std::string text = latex_text(piece.of(comparison.passage(row)));
    if (gold && gold->contains(piece)) text = strf(R"(\goldspan{{{}}})", text);
    const bool answered = std::ranges::any_of(answers, [piece](Span span) { return span.contains(piece); });
    if (answered) text = strf(R"(\modelspan{{{}}})", text);
    const std::string starting = letters_at(comparison, excerpt, row, &Span::begin, piece.begin);
    const std::string ending = letters_at(comparison, excerpt, row, &Span::end, piece.end);
    if (!starting.empty()) latex += strf(R"(\spanstart{{{}}})", starting);
    latex += text;
    if (!ending.empty()) latex += strf(R"(\spanend{{{}}})", ending);
  }
  return latex;
}

// The excerpt's table with every cell as LaTeX.
struct MarkedTable {
  Names titles;
  std::vector<Names> rows;
  std::vector<std::size_t> lengths;  // of each column's longest plain text
};

MarkedTable marked_table(const Comparison& comparison, const Excerpt& excerpt) {
  MarkedTable table{.rows = std::vector<Names>(excerpt.rows.size())};
  for (const ExcerptColumn& column : excerpt_columns(comparison, excerpt)) {
    const std::string letter = column.model ? latex_text(excerpt.letter(*column.model)) + ": " : "";
    table.titles.push_back(letter + latex_text(column.title));
    std::size_t& longest = table.lengths.emplace_back(count_code_points(column.title));
    for (std::size_t i = 0; i < excerpt.rows.size(); ++i) {
      const Row row = excerpt.rows[i];
      const std::string plain = column.text(row);
      longest = std::max(longest, count_code_points(plain));
      std::string& cell = table.rows[i].emplace_back(column.parts ? "" : latex_text(plain));
      if (!column.parts) continue;
      for (const Span part : column.parts(row)) {
        cell += (cell.empty() ? "" : R"( \ldots{} )") + marked_part(comparison, excerpt, row, part);
      }
    }
  }
  return table;
}

std::string table_line(const Names& cells) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) line += (i > 0 ? " & " : "") + cells[i];
  return line + " \\\\\n";
}

// The lines of one question, and about how many they are when set.
struct Block {
  std::string latex;
  std::size_t lines = 0;
};

std::string caption_of(const Excerpt& excerpt) {
  std::string caption = latex_text(excerpt.title);
  if (!excerpt.columns.snippet && !excerpt.columns.passage) return caption;
  if (!caption.empty()) caption += caption.ends_with('.') ? " " : ". ";
  return caption + R"(The \goldspan{gold answer} is marked, and each model's span is bracketed with its letter.)";
}

std::string floats_of(const std::vector<Block>& blocks, const std::string& layout, const std::string& head,
                      std::string_view separator, const std::string& caption) {
  constexpr int floats_waiting = 10;  // LaTeX has room for only so many
  std::string latex(preamble);
  int floats = 0;
  for (auto block = blocks.begin(); block != blocks.end(); ++floats) {
    if (floats > 0 && floats % floats_waiting == 0) latex += "\\clearpage\n";
    latex += "\\begin{table}[tp]\n\\centering\n\\small\n\\setlength{\\tabcolsep}{4pt}\n";
    latex += strf("\\begin{{tabularx}}{{\\linewidth}}{{@{{}}{}@{{}}}}\n\\toprule\n{}{}", layout, head, block->latex);
    std::size_t lines = block->lines;
    for (++block; block != blocks.end() && lines + block->lines <= lines_in_a_float; ++block) {
      latex += strf("{}\n{}", separator, block->latex);
      lines += block->lines;
    }
    latex += "\\bottomrule\n\\end{tabularx}\n";
    if (!caption.empty()) latex += strf("\\caption{{{}}}\n", floats == 0 ? caption : "Continued.");
    latex += "\\end{table}\n";
  }
  return latex;
}

}  // namespace

std::string excerpt_latex_table(const Comparison& comparison, const Excerpt& excerpt) {
  const MarkedTable table = marked_table(comparison, excerpt);
  // A column's share of the width grows with the root of its longest text, as its height then does.
  std::vector<double> shares;
  shares.reserve(table.lengths.size());
  for (const std::size_t length : table.lengths) shares.push_back(std::sqrt(std::clamp<double>(length, 16, 400)));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::string layout;
  for (double& share : shares) {
    share /= total;
    const double factor = std::floor(1000 * share * static_cast<double>(shares.size())) / 1000;
    layout += strf(R"(>{{\hsize={:.3f}\hsize}}{}X)", factor, wrapping);
  }
  std::vector<Block> blocks;
  for (const Names& row : table.rows) {
    Block& block = blocks.emplace_back(table_line(row));
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double lines = static_cast<double>(row[i].size()) / (shares[i] * characters_in_a_line);
      block.lines = std::max(block.lines, 2 + static_cast<std::size_t>(lines));
    }
  }
  return floats_of(blocks, layout, table_line(table.titles) + "\\midrule\n", "\\addlinespace", caption_of(excerpt));
}

std::string excerpt_latex_examples(const Comparison& comparison, const Excerpt& excerpt) {
  const MarkedTable table = marked_table(comparison, excerpt);
  std::vector<Block> blocks;
  for (const Names& row : table.rows) {
    Block& block = blocks.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].empty()) continue;
      block.latex += table_line({table.titles[i], row[i]});
      block.lines += 1 + row[i].size() / characters_in_a_line;
    }
  }
  return floats_of(blocks, strf("l{}X", wrapping), "", "\\midrule", caption_of(excerpt));
}

}  // namespace outspan
