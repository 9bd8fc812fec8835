#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/data/formats/placer.h"
#include "core/data/read.h"

namespace outspan {

// An answer as a file gives it.
struct RawAnswer {
  std::string text;
  std::optional<std::int64_t> start;
  std::optional<std::int64_t> last;        // MRQA's end, which is inside the answer
  std::optional<std::string> scored_text;  // where that differs from `text`
  bool declared_unplaced = false;
  std::optional<std::int64_t> end;  // past the answer; kept only where it gave the text
};

struct RawQuestion {
  std::string id;
  std::string text;
  std::string source_id;
  std::vector<RawAnswer> answers;
  bool lists_answers = false;  // the file gives a list, even if an empty one
  std::optional<bool> impossible;
  std::optional<std::int64_t> order;
  RecordPlace place;
  Names label_sources;
};

// Turns what any format's reader finds into a checked dataset.
class DatasetBuilder {
 public:
  explicit DatasetBuilder(const Path& file);

  // A passage with all its questions.
  void add_paragraph(Passage passage, std::vector<RawQuestion> questions);
  // One question. Rows that repeat a title and passage share them, and those that repeat the id and the
  // question too are one question with the answers of all.
  void add_row(const Passage& passage, RawQuestion question);
  // For a title that comes after its passages.
  void set_titles(std::size_t first_passage, const std::string& title);
  std::size_t passage_count() const { return dataset_.passages.size(); }

  // With `empty_means_unanswerable`, so is a question with an empty list of answers, unless no question has any.
  CheckedDataset finish(bool empty_means_unanswerable);

 private:
  struct Origin {
    RecordPlace place;
    bool has_id = false;
    bool is_row = false;
    bool lists_nothing = false;
  };

  void add_passage(Passage passage);
  void add_question(RawQuestion raw, std::uint32_t passage, bool is_row, Placer& placer);
  bool merge_row(RawQuestion& raw, std::size_t question, Placer& placer);
  Answer place(RawAnswer raw, std::size_t question, Placer& placer);
  std::string subject(std::size_t question) const;
  void note(ProblemKind kind, std::size_t question, std::string message, bool declared = false);
  void restore_order();

  std::string origin_;
  Dataset dataset_;
  std::vector<Problem> problems_;
  std::unordered_multimap<std::size_t, std::uint32_t> passages_by_hash_;
  std::unordered_multimap<std::size_t, std::size_t> rows_by_hash_;
  std::vector<Origin> origins_;  // for each question
  std::vector<std::size_t> row_questions_;
  std::vector<std::int64_t> orders_;  // of the questions that state one
};

// Gives a new id, such as "q1#2", to each question whose id an earlier one has.
std::vector<Problem> make_ids_unique(Dataset& dataset);

// The start of a text, on one line, for a message.
std::string excerpt(std::string_view text);

// "12", or "12.0" as a table with gaps in the column writes it.
std::optional<std::int64_t> parse_offset(std::string_view text);
// Blank, "NA", "NaN" and the like, where a number or flag belongs. Text is never read so: "NA" is an answer.
bool is_missing_value(std::string_view text);
// "true", "Yes", "1" and their opposites.
std::optional<bool> parse_flag(std::string_view text);

}  // namespace outspan
