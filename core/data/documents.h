#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/base/reporter.h"
#include "core/text/span.h"

// A user's own text and Markdown files. Bad input throws InputError.

namespace outspan {

// The files named, and the text and Markdown files anywhere below the folders named, each once. A folder's are sorted
// by path, and what else it holds is noted. Never empty.
std::vector<Path> list_documents(const std::vector<Path>& paths, const Reporter& reporter = {});

// The file's text in UTF-8, without a byte-order mark and otherwise unchanged, so a CRLF stays two characters. An
// offset "in the file" counts code points in this text; text/offsets.h converts a Span to those.
std::string read_user_document(const Path& file);

// About 200 English words, which one window holds with its question.
constexpr std::size_t usual_passage_characters = 1200;

// The text's passages, in order and without the spaces around them. Every other character lies in exactly one.
// Paragraphs are joined up to the usual size, and a Markdown heading stays with what follows it. Only a paragraph of
// more than three times that size is cut: at line ends, or else between sentences, words or characters.
std::vector<Span> cut_passages(std::string_view text, std::size_t usual_characters = usual_passage_characters);

// Some tokenizers make a token of the CR in a CRLF, and the file would then get other answers than its twin with LF.
class LfText {
 public:
  explicit LfText(std::string_view original);

  const std::string& text() const { return text_; }
  Span in_original(Span span) const;
  Span from_original(Span span) const;

 private:
  std::string text_;
  std::vector<std::uint32_t> dropped_;  // in text_, each LF that lost its CR
};

}  // namespace outspan
