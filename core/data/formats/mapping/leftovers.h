#pragma once

#include <string>
#include <vector>

#include "core/data/formats/value.h"
#include "core/data/options.h"

namespace outspan {

// Watches a file's first records for a column that looks like their answers, in case none is mapped.
class Leftovers {
 public:
  void observe(const Value& record, std::string_view passage);

  // The paths of the columns that have no role and look like answers, the likeliest first.
  Names like_answers(const Columns& used) const;

 private:
  struct Column {
    std::string path;
    std::size_t filled = 0;
    std::size_t in_passage = 0;  // of the filled values
    bool like_spans = false;
  };

  std::vector<Column> columns_;
  std::size_t records_ = 0;
};

}  // namespace outspan
