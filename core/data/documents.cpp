#include "core/data/documents.h"

#include <algorithm>
#include <set>

#include "core/base/limited_read.h"
#include "core/data/formats/file_kind.h"
#include "core/data/formats/records.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t max_document_bytes = 1'000'000'000;

bool is_named_like_text(const Path& file) {
  static const Names extensions = {".txt", ".text", ".md", ".markdown", ".mdx", ".rst"};
  return std::ranges::count(extensions, data_extension(file)) > 0;
}

void list_folder(const Path& folder, std::vector<Path>& documents, std::vector<Path>& others) {
  std::error_code error;
  const fs::directory_iterator listing(folder, error);
  if (error) throw InputError(strf("{} cannot be read ({}); check its permissions.", folder.string(), error.message()));
  for (const Path& entry : std::set<Path>(fs::begin(listing), fs::end(listing))) {
    const std::string name = entry.filename().string();
    if (name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')) continue;
    // A link to a folder may lead in a circle.
    if (fs::is_directory(fs::symlink_status(entry, error))) {
      list_folder(entry, documents, others);
    } else {
      (fs::is_regular_file(entry, error) && is_named_like_text(entry) ? documents : others).push_back(entry);
    }
  }
}

std::vector<Path> documents_below(const Path& folder, const Reporter& reporter) {
  std::vector<Path> documents;
  std::vector<Path> others;
  list_folder(folder, documents, others);
  if (documents.empty()) {
    throw InputError(
        strf("{} holds no .txt or .md file; save the documents as plain text, or name each file.", folder.string()));
  }
  if (!others.empty()) {
    reporter.note(strf("{}: passed over {}{}, not being .txt or .md.", folder.string(),
                       others.front().lexically_relative(folder).string(),
                       others.size() > 1 ? strf(" and {} more", others.size() - 1) : ""));
  }
  return documents;
}

// From the best place to cut a text to the worst.
enum class Cut { paragraph, line, sentence, word, character };

class Cutter {
 public:
  Cutter(std::string_view text, std::size_t usual) : text_(text), usual_(usual) {}

  void cut(Span whole, Cut how) {
    Span open;  // the parts joined so far
    std::size_t open_size = 0;
    bool open_is_heading = false;
    const auto close = [&] {
      if (open.size() > 0) passages.push_back(open);
      open = {};
      open_size = 0;
    };
    for (Span part : parts_of(whole, how)) {
      const std::size_t size = size_of(part);
      const bool heading = how <= Cut::line && is_heading(part);
      if (size > 3 * usual_) {
        if (open_is_heading && open.size() > 0) part.begin = std::exchange(open, {}).begin;
        close();
        cut(part, static_cast<Cut>(static_cast<int>(how) + 1));
        continue;
      }
      const bool full = open_size + size > usual_ || (heading && open_size > usual_ / 3);
      if (full && (!open_is_heading || open_size > usual_)) close();
      open_is_heading = heading;
      open = {open.size() > 0 ? open.begin : part.begin, part.end};
      open_size += size + (how == Cut::character ? 0 : 1);
    }
    close();
  }

  std::vector<Span> passages;

 private:
  // A CR does not count, so that the line ends have no say in where a file is cut.
  std::size_t size_of(Span part) const {
    return count_code_points(part.of(text_)) - std::ranges::count(part.of(text_), '\r');
  }

  bool is_heading(Span part) const {
    return text_[part.begin] == '#' && part.of(text_).find('\n') == std::string_view::npos;
  }

  // Whether a run of spaces, which follows `before`, is a place to cut.
  static bool divides(std::string_view spaces, char32_t before, Cut how) {
    const auto breaks = std::max(std::ranges::count(spaces, '\n'), std::ranges::count(spaces, '\r'));
    if (how == Cut::paragraph) return breaks > 1 || spaces.find('\f') != std::string_view::npos;
    // Wrapped text breaks its lines in the middle of sentences.
    if (how == Cut::line) return breaks > 0 && is_punctuation(before) && before != ',' && before != '-';
    return !spaces.empty() || how == Cut::character;
  }

  std::vector<Span> parts_of(Span whole, Cut how) const {
    const std::string_view text = whole.of(text_);
    std::vector<Span> parts = how == Cut::sentence ? sentence_spans(text) : std::vector<Span>();
    for (std::size_t at = 0, begin = 0; how != Cut::sentence && at < text.size();) {
      const char32_t character = next_character(text, at);
      const std::size_t end = at;
      at = white_space_after(text, at);
      if (at < text.size() && !divides(text.substr(end, at - end), character, how)) continue;
      parts.push_back(trimmed(span_between(begin, end), text));
      begin = at;
    }
    std::erase_if(parts, [](Span part) { return part.size() == 0; });
    for (Span& part : parts) part = {whole.begin + part.begin, whole.begin + part.end};
    return parts;
  }

  std::string_view text_;
  std::size_t usual_;
};

}  // namespace

std::vector<Path> list_documents(const std::vector<Path>& paths, const Reporter& reporter) {
  if (paths.empty()) throw InputError("There is nothing to read; name a text file, or a folder of them.");
  std::vector<Path> documents;
  std::set<Path> seen;
  for (const Path& path : paths) {
    std::error_code error;
    if (fs::status(path, error).type() == fs::file_type::not_found) {
      throw InputError(strf("{} does not exist; check the path.", path.string()));
    }
    for (const Path& file : fs::is_directory(path, error) ? documents_below(path, reporter) : std::vector{path}) {
      const Path real = fs::canonical(file, error);  // a pipe has none
      if (seen.insert(error ? file : real).second) documents.push_back(file);
    }
  }
  return documents;
}

std::string read_user_document(const Path& file) {
  const std::string bytes = read_at_most(file, max_document_bytes, "split it into a folder of files", [&](auto start) {
    if (start.starts_with("%PDF-") || start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
      throw InputError(strf("{} is a PDF, an office document or an archive; save it as plain text.", file.string()));
    }
  });
  std::string unpacked;
  return std::string(utf8_text(unpack(bytes, file, unpacked), file.string()));
}

std::vector<Span> cut_passages(std::string_view text, std::size_t usual_characters) {
  Cutter cutter(text, std::max<std::size_t>(usual_characters, 1));
  cutter.cut(span_between(0, text.size()), Cut::paragraph);
  return std::move(cutter.passages);
}

LfText::LfText(std::string_view original) {
  text_.reserve(original.size());
  for (std::size_t at = 0; at < original.size(); ++at) {
    if (original.substr(at).starts_with("\r\n")) {
      dropped_.push_back(static_cast<std::uint32_t>(text_.size()));
    } else {
      text_ += original[at];
    }
  }
}

Span LfText::in_original(Span span) const {
  const auto moved = [&](std::uint32_t at) { return at + (std::ranges::lower_bound(dropped_, at) - dropped_.begin()); };
  return span_between(moved(span.begin), moved(span.end));
}

Span LfText::from_original(Span span) const {
  const auto moved = [&](std::uint32_t at) {
    std::size_t before = 0;
    while (before < dropped_.size() && dropped_[before] + before < at) ++before;
    return at - before;
  };
  return span_between(moved(span.begin), moved(span.end));
}

}  // namespace outspan
