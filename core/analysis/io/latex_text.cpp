#include "core/analysis/io/latex_text.h"

#include <map>

#include "core/base/format.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// With its default fonts, and no package.
bool pdflatex_has(char32_t character) {
  const auto among = [character](std::u32string_view list) { return list.find(character) != list.npos; };
  const bool latin_letter = character >= U'À' && character <= U'ž';
  return character < 0x80 || among(U"‘’“”–—¡¿£€°©®·") || (latin_letter && !among(U"ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų"));
}

}  // namespace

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
                                                               {U'†', R"(\dag{})"},
                                                               {U'‡', R"(\ddag{})"},
                                                               {U'§', R"(\S{})"},
                                                               {U'¶', R"(\P{})"}};
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (const auto found = special.find(character); found != special.end()) {
      escaped += found->second;
    } else if (!is_space(character) && !pdflatex_has(character)) {
      // XeLaTeX and LuaLaTeX read any character; pdfLaTeX would stop at it.
      escaped += R"(\ifdefined\Umathchar )";
      append_character(escaped, character);
      escaped += strf(R"(\else(U+{:04X})\fi{{}})", static_cast<std::uint32_t>(character));
    } else {
      if (character == U'-' && escaped.ends_with('-')) escaped += "{}";  // or the two become a dash
      append_character(escaped, character < U' ' || character == U'\x7F' || is_space(character) ? U' ' : character);
    }
  }
  return escaped;
}

}  // namespace outspan
