#pragma once

#include <string>
#include <string_view>

namespace outspan {

// Text that LaTeX sets as it is, on one line. pdfLaTeX gives the code of a character that its fonts lack.
std::string latex_text(std::string_view text);

}  // namespace outspan
