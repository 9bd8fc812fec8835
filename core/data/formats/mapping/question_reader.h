#pragma once

#include "core/data/formats/mapping/answers.h"
#include "core/data/formats/mapping/mapping.h"

namespace outspan {

// Reads what a mapping finds in a record, and notes which paths gave something. Throws RecordFault.
class QuestionReader {
 public:
  // `objects` holds the record, and an object for each step down the mapping's scope as far as it has been followed.
  using Objects = std::vector<const Value*>;

  std::optional<Passage> passage(Mapping& mapping, const Objects& objects);
  std::optional<RawQuestion> question(Mapping& mapping, const Objects& objects, std::string_view passage);
  std::string id(Mapping& mapping, const Objects& objects);

  void note_use(ColumnRole role, const std::string& path);
  const Columns& used() const { return used_; }
  bool revised() const { return revised_; }
  bool met_mrqa() const { return met_mrqa_; }

 private:
  struct Found {
    const Value* value = nullptr;
    Lookup* lookup = nullptr;
  };

  // The value lasts until the next call.
  Found find(Lookups& lookups, const Objects& objects);
  void use(ColumnRole role, const Found& found);
  std::optional<std::string> text(ColumnRole role, Lookups& lookups, const Objects& objects);
  std::vector<RawAnswer> read_texts(Mapping& mapping, Lookups& lookups, const Objects& objects, AnswerReader& reader,
                                    RawQuestion& question);
  void add_offsets(Mapping& mapping, AnswerLookups& lookups, const Objects& objects, AnswerReader& reader,
                   std::vector<RawAnswer>& answers);
  void add_spans(Mapping& mapping, const Objects& objects, AnswerReader& reader, std::vector<RawAnswer>& answers);
  void read_answers(Mapping& mapping, const Objects& objects, std::string_view passage, RawQuestion& question);

  Value made_;
  Columns used_;
  bool revised_ = false;
  bool met_mrqa_ = false;
};

}  // namespace outspan
