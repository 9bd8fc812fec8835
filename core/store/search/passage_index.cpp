#include "core/store/search/passage_index.h"

#include <SQLiteCpp/SQLiteCpp.h>

#include "core/base/interrupt.h"
#include "core/store/database/sql.h"
#include "core/text/segments.h"

namespace outspan {
namespace {

// SQLite's own tokenizer would take a run of Chinese characters for one word.
std::string spaced_words(std::string_view text) {
  std::string words;
  for (const Span word : word_spans(text)) words.append(word.of(text)) += ' ';
  return words;
}

}  // namespace

// A database without a name is a temporary file, which goes with its connection.
PassageIndex::PassageIndex()
    : db_(std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)) {
  db_->exec(
      "PRAGMA journal_mode = OFF; BEGIN;"
      "CREATE TABLE passages (number INTEGER PRIMARY KEY, document INTEGER, start INTEGER, line INTEGER, text TEXT)");
}

PassageIndex::~PassageIndex() = default;

void PassageIndex::add(const DocumentPassage& passage) {
  execute(*db_, "INSERT INTO passages VALUES (?, ?, ?, ?, ?)", size_++, passage.document, passage.start, passage.line,
          passage.text);
}

DocumentPassage PassageIndex::at(std::int64_t number) const {
  SQLite::Statement query(*db_, "SELECT document, start, line, text FROM passages WHERE number = ?");
  with(query, number).executeStep();
  DocumentPassage passage;
  read_row(query, passage.document, passage.start, passage.line, passage.text);
  return passage;
}

std::vector<std::int64_t> PassageIndex::best_for(const std::string& question, std::int64_t count) {
  db_->exec(
      "DROP TABLE IF EXISTS words;"
      "CREATE VIRTUAL TABLE words USING fts5(text, content = '', tokenize = 'porter unicode61')");
  SQLite::Statement insert(*db_, "INSERT INTO words (rowid, text) VALUES (?, ?)");
  for (SQLite::Statement all(*db_, "SELECT number, text FROM passages"); all.executeStep();) {
    throw_if_interrupted();
    with(insert, all.getColumn(0).getInt64(), spaced_words(all.getColumn(1).getString())).exec();
  }
  // In quotes, a word such as NOT or NEAR is no operator. A word holds no quote.
  std::string any_word;
  for (const Span word : word_spans(question))
    any_word += strf("{}\"{}\"", any_word.empty() ? "" : " OR ", word.of(question));
  std::vector<std::int64_t> best;
  if (any_word.empty()) return best;
  SQLite::Statement query(*db_, "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank, rowid LIMIT ?");
  for (with(query, any_word, count); query.executeStep();) best.push_back(query.getColumn(0).getInt64());
  return best;
}

}  // namespace outspan
