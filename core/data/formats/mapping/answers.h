#pragma once

#include <vector>

#include "core/data/formats/builder.h"
#include "core/data/formats/value.h"

namespace outspan {

// Something wrong in a record. Whoever knows the file and the place makes it "FILE has WHAT at PLACE; REMEDY."
struct RecordFault : InputError {
  RecordFault(const std::string& what, std::string remedy) : InputError(what), remedy(std::move(remedy)) {}
  std::string remedy;
};

// Reads one question's answers, in every shape that files give them. Throws RecordFault.
class AnswerReader {
 public:
  // `revised` is set on meeting a shape that the first release did not read so.
  AnswerReader(std::string_view passage, bool& revised) : passage_(passage), revised_(revised) {}

  // The list or object that a cell prints, unless the passage holds those very characters.
  std::optional<Value> unpack(const Value& value);

  // A text; an object with a text, offsets or both, or with parallel lists of those; a pair of offset and text; a
  // range; a labelling tool's annotation; or a list of any of them.
  void read(const Value& value, std::vector<RawAnswer>& answers);

  // One answer without text for each offset or range: 84, [84, 80], "(69, 75)" or "84:94|None".
  std::vector<RawAnswer> read_offsets(const Value& value, bool strict);

  // Gives an answer that is only a range the text that stands there, less the spaces around it.
  void cut_text(RawAnswer& answer);

  // Whether an answer that was read says that there is none.
  bool said_none() const { return said_none_; }

 private:
  void read_item(const Value& value, std::vector<RawAnswer>& answers, bool inside);
  bool read_tuple(const Value& list, bool listed, std::vector<RawAnswer>& answers);
  void read_object(const Value& object, std::vector<RawAnswer>& answers, bool inside);
  bool read_member(const Value& member, std::vector<RawAnswer>& answers);
  std::string text_of(const Value& value);
  bool in_passage(std::string_view text) const { return passage_.find(text) != std::string_view::npos; }

  std::string_view passage_;
  bool& revised_;
  bool in_cell_ = false;
  bool said_none_ = false;
};

// Nothing for a missing value, and unless `strict`, for one of another sort.
std::optional<std::int64_t> offset_of(const Value& value, bool strict);
std::optional<bool> flag_of(const Value& value, bool strict);

// Whether a labelling tool's verdict or status takes an answer back.
bool is_withdrawal(const Value& verdict);

// MRQA lists the answers that score apart from the spans that train. Gives each span its answer, spans first.
std::vector<RawAnswer> join_detected(std::vector<RawAnswer> detected, std::vector<RawAnswer> accepted);

}  // namespace outspan
