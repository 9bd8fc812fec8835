#include "core/text/tokenizers/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/base/error.h"
#include "core/text/offsets.h"

namespace outspan {

TextPattern::TextPattern(const std::string& expression, bool literal) {
  int fault = 0;
  PCRE2_SIZE fault_at = 0;
  const std::uint32_t options = PCRE2_UTF | (literal ? PCRE2_LITERAL : PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C);
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(), options, &fault,
                                   &fault_at, nullptr);
  if (code == nullptr) throw std::invalid_argument(expression);
  code_.reset(code, pcre2_code_free);
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);  // where this fails, matching is only slower
}

void TextPattern::for_each_match(std::string_view text, const std::function<void(Span)>& visit) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(pcre2_match_data_create(1, nullptr),
                                                                             pcre2_match_data_free);
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match.get());
  for (std::size_t at = 0; at < text.size(); at = bounds[1]) {
    const int status = pcre2_match(static_cast<pcre2_code*>(code_.get()), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                   text.size(), at, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr);
    if (status == PCRE2_ERROR_NOMATCH) return;
    if (status < 0)
      throw Error("A regular expression, of a rule or of the model's tokenizer, is too costly for this text.");
    visit(span_between(bounds[0], bounds[1]));
  }
}

}  // namespace outspan
