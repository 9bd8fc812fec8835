#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/names.h"

namespace SQLite {
class Database;
}

namespace outspan {

// A passage of one of a user's documents.
struct DocumentPassage {
  std::int64_t document = 0;
  std::int64_t start = 0;  // code points from the document's beginning
  std::int64_t line = 1;   // on which it begins
  std::string text;
};

// Passages in a temporary file, so that a collection of any size takes little memory. They count from 0.
class PassageIndex {
 public:
  PassageIndex();
  ~PassageIndex();

  void add(const DocumentPassage& passage);
  std::int64_t size() const { return size_; }
  DocumentPassage at(std::int64_t number) const;
  // At most `count` passages that share a word with the question, best first by BM25.
  std::vector<std::int64_t> best_for(const std::string& question, std::int64_t count);

 private:
  std::unique_ptr<SQLite::Database> db_;
  std::int64_t size_ = 0;
};

}  // namespace outspan
