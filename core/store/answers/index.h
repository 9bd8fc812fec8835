#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/store/answers/answers.h"

namespace SQLite {
class Database;
}

namespace outspan {

// Equal for datasets with the same questions, passages and labels, whatever they are called.
std::string question_set_id(const Dataset& dataset);

// Hashes that are enough to tell whether two datasets have anything in common.
struct QuestionKeys {
  std::vector<std::uint64_t> passages;   // sorted, and each once
  std::vector<std::uint64_t> questions;  // likewise; of a question's text and passage
  std::int64_t count = 0;                // of questions, repeated ones included
  std::uint64_t digest = 0;  // with their ids too. It is a sum, so order and division into files are nothing
};

QuestionKeys question_keys(const Dataset& dataset);

// Reads a workspace's data and predictions files through answers-index.db, which holds them parsed and scored.
// It is apart from outspan.db so that its long writes never hold up a note. Without it everything works, only slower,
// so its failures are not errors. One thread at a time may use an object.
class AnswerIndex {
 public:
  explicit AnswerIndex(const Workspace& workspace);
  ~AnswerIndex();

  QuestionSet describe(const Path& file, const std::string& name);
  Dataset dataset(const QuestionSet& set);
  QuestionKeys keys(const Path& file);
  Judgements judgements(const Path& file, const QuestionSet& set, const Dataset& dataset);

 private:
  struct Entry {
    std::string key;
    std::string stamp;  // of the file that it was made from; empty if that has gone
  };

  Entry entry(std::string_view kind, const Path& file) const;
  // Passes the entry's bytes to `unpack`, and says whether they were there and sound.
  bool get(const Entry& entry, const auto& unpack);
  void put(const Entry& entry, const std::string& bytes);
  void attempt(const std::function<void(SQLite::Database&)>& work);

  Path folder_;
  bool read_only_;
  std::unique_ptr<SQLite::Database> db_;
};

}  // namespace outspan
