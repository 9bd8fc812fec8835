#include <algorithm>
#include <set>

#include "core/analysis/io/export.h"

namespace outspan {
namespace {

constexpr std::string_view page_style = R"(
:root { color-scheme: light dark; --gold: light-dark(#9a6700, #e3b341); }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 58em; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.35em; overflow-wrap: anywhere; }
h2 { font-size: 1.1em; margin: 0 0 .5em; }
section { border-top: 1px solid #8886; padding: 1em 0; }
small, .note { opacity: .7; }
td { padding: .1em 1em .1em 0; vertical-align: top; }
.passage { white-space: pre-wrap; overflow-wrap: anywhere; margin-bottom: 0; }
.gold { background: #e3b34133; border-block: 1.5px solid var(--gold); }
.first { border-inline-start: 1.5px solid var(--gold); }
.last { border-inline-end: 1.5px solid var(--gold); }
.lane { border-bottom: 3px solid var(--ink); }
.badge { border: 2px solid var(--ink); border-radius: .3em; padding: 0 .35em; font-weight: 600; }
)";

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    escaped += special ? strf("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

std::string style_of(const Excerpt& excerpt) {
  // Okabe and Ito's colours, for callers that bring none.
  static const Names fallback = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#56b4e9", "#e69f00", "#8064c8", "#808080"};
  std::string style(page_style);
  style += strf(".passage {{ line-height: calc(1.5em + {}px); }}\n", 4 * excerpt.models.size());
  for (std::size_t i = 0; i < excerpt.models.size(); ++i) {
    const std::string& colour = i < excerpt.colours.size() ? excerpt.colours[i] : fallback[i % fallback.size()];
    style += strf(".m{0} {{ --ink: {1}; }} .lane.m{0} {{ padding-bottom: {2}px; }}\n", i, html_text(colour), 3 + 4 * i);
  }
  return style;
}

std::string model_label(const Comparison& comparison, const Excerpt& excerpt, std::size_t i) {
  return strf(R"(<span class="badge m{}">{}</span> {})", i, html_text(excerpt.letter(i)),
              html_text(comparison.model(excerpt.models[i]).name));
}

// Spans overlap and elements cannot, so the passage is cut wherever one starts or ends.
std::string highlighted(const Comparison& comparison, const Models& models, Row row) {
  const std::string& passage = comparison.passage(row);
  std::set<std::uint32_t> cuts = {0, static_cast<std::uint32_t>(passage.size())};
  std::vector<Span> golds;
  for (const Answer& answer : comparison.question(row).answers) {
    if (answer.span) golds.push_back(*answer.span);
  }
  for (const Span gold : golds) cuts.insert({gold.begin, gold.end});
  for (const std::size_t model : models) {
    const Span place = comparison.judged(model, row).place;
    cuts.insert({place.begin, place.end});
  }
  std::string html;
  for (auto cut = cuts.begin(); std::next(cut) != cuts.end(); ++cut) {
    const Span piece{*cut, *std::next(cut)};
    std::string text = html_text(piece.of(passage));
    if (std::ranges::any_of(golds, [&](Span gold) { return gold.contains(piece); })) {
      const bool first = std::ranges::count(golds, piece.begin, &Span::begin) > 0;
      const bool last = std::ranges::count(golds, piece.end, &Span::end) > 0;
      text = strf(R"(<span class="gold{}{}">{}</span>)", first ? " first" : "", last ? " last" : "", text);
    }
    for (std::size_t i = 0; i < models.size(); ++i) {
      if (comparison.judged(models[i], row).place.contains(piece))
        text = strf(R"(<span class="lane m{}">{}</span>)", i, text);
    }
    html += text;
  }
  return html;
}

std::string section_of(const Comparison& comparison, const Excerpt& excerpt, const std::vector<ExcerptColumn>& marks,
                       Row row) {
  const Question& question = comparison.question(row);
  std::string html = strf("<section>\n<small>{} · {}</small>\n<h2 dir=\"auto\">{}</h2>\n<table>\n",
                          html_text(comparison.dataset(row).name), html_text(question.id), html_text(question.text));
  const auto add_line = [&](const std::string& who, std::string_view answer, const std::string& note) {
    html +=
        strf("<tr><td>{}</td><td dir=\"auto\">{}</td><td class=\"note\">{}</td></tr>\n", who, html_text(answer), note);
  };
  if (question.labelled()) add_line(R"(<span class="gold first last">Gold</span>)", gold_text(question), "");
  for (std::size_t i = 0; i < excerpt.models.size(); ++i) {
    const Judged& judged = comparison.judged(excerpt.models[i], row);
    std::string note = judged.kind == ErrorKind::unlabelled ? "" : label_of(judged.kind);
    if (judged.partial()) note += strf(", F1 {:.0f}", judged.f1);
    if (judged.ambiguous) note += " (occurs more than once)";
    add_line(model_label(comparison, excerpt, i), comparison.answer(excerpt.models[i], row), note);
  }
  for (const ExcerptColumn& mark : marks) {
    if (const std::string text = mark.text(row); !text.empty()) add_line(mark.title, text, "");
  }
  return html + strf("</table>\n<p class=\"passage\" dir=\"auto\">{}</p>\n</section>\n",
                     highlighted(comparison, excerpt.models, row));
}

}  // namespace

std::string excerpt_html(const Comparison& comparison, const Excerpt& excerpt) {
  const std::string title = html_text(excerpt.title.empty() ? "Answers" : excerpt.title);
  std::string html = strf(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p>Questions: {2}. The gold answer is boxed, and each model has its own underline.</p>
<table>
)",
                          title, style_of(excerpt), excerpt.rows.size());
  for (std::size_t i = 0; i < excerpt.models.size(); ++i) {
    const Scores scores = comparison.scores(excerpt.models[i], excerpt.rows);
    std::string figures = scores.questions > 0 ? strf("EM {:.2f}, F1 {:.2f}", scores.em(), scores.f1()) : "";
    if (scores.missing > 0) figures += strf(", with {} unanswered counted as wrong", scores.missing);
    html += strf("<tr><td>{}</td><td>{}</td></tr>\n", model_label(comparison, excerpt, i), figures);
  }
  html += "</table>\n";
  const std::vector<ExcerptColumn> marks = mark_columns(excerpt);
  for (const Row row : excerpt.rows) html += section_of(comparison, excerpt, marks, row);
  return html + "</html>\n";
}

}  // namespace outspan
