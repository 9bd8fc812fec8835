#include <algorithm>

#include "core/data/formats/csv.h"
#include "core/data/formats/json_answers.h"
#include "core/data/formats/readers.h"

namespace outspan {
namespace {

using Kind = JsonCursor::Kind;

// The members of an object that describe a question, in a list of "qas" or in a row.
class QuestionFields {
 public:
  // Returns false, reading nothing, for a key that is not a question's.
  bool read(JsonCursor& json, std::string_view key) {
    if (key == "question") {
      question_.text = json.text("a question");
      asked_ = true;
    } else if (key == "qid" || (key == "id" && question_.id.empty())) {
      question_.id = json.text("an id");
    } else if (key == "answers" || ((key == "answer" || key == "answertext") && !question_.lists_answers)) {
      question_.lists_answers = json.kind() == Kind::array || json.kind() == Kind::object;
      question_.answers = read_answers(json);
    } else if (key == "answerstart") {
      read_starts(json, starts_);
    } else if (key == "detectedanswers") {
      detected_ = read_answers(json);
    } else if (key == "isimpossible") {
      question_.impossible = read_flag(json);
    } else if (key == "sourceid") {
      question_.source_id = json.text("an id");
    } else if (key == "fileorder") {
      question_.order = read_offset(json);
    } else {
      return false;
    }
    return true;
  }

  bool asked() const { return asked_; }
  bool is_mrqa() const { return detected_.has_value(); }

  RawQuestion take() {
    for (std::size_t i = 0; i < std::min(starts_.size(), question_.answers.size()); ++i) {
      if (!question_.answers[i].start) question_.answers[i].start = starts_[i].start;
    }
    if (detected_) question_.answers = join_detected(std::move(*detected_), std::move(question_.answers));
    return std::move(question_);
  }

 private:
  RawQuestion question_;
  bool asked_ = false;
  std::vector<RawAnswer> starts_;
  std::optional<std::vector<RawAnswer>> detected_;
};

// All the JSON formats are objects that hold a passage, a list of such objects, or both, so one walk reads them.
class JsonReader {
 public:
  JsonReader(std::string_view text, const Path& file) : json_(text, file.string()), builder_(file) {}

  CheckedDataset read() {
    while (!json_.done()) read_records();
    if (builder_.passage_count() == 0 && !nested_) json_.fail(0, "no questions", "check that it is the right file");
    const char* format = mrqa_ ? "MRQA" : rows_ ? "JSON rows" : version_2_ ? "SQuAD 2.0" : "SQuAD";
    return builder_.finish(format, rows_ || version_2_);
  }

 private:
  void read_records() {
    json_.kind() == Kind::array ? json_.items([this] { read_records(); }) : read_record();
  }

  // Calls visit(key) for each member that has a value, with keys compared as a table's columns are.
  void read_members(auto&& visit) {
    json_.members([&](std::string_view name) {
      if (json_.kind() == Kind::null || !visit(column_key(name))) json_.skip();
    });
  }

  RawQuestion take(QuestionFields& fields) {
    mrqa_ = mrqa_ || fields.is_mrqa();
    return fields.take();
  }

  std::vector<RawQuestion> read_questions() {
    std::vector<RawQuestion> questions;
    json_.items([&] {
      json_.done();
      const std::size_t position = json_.position();
      QuestionFields fields;
      read_members([&](std::string_view key) { return fields.read(json_, key); });
      if (!fields.asked()) fail_without("question", position, fields);
      questions.push_back(take(fields));
    });
    return questions;
  }

  void read_record() {
    const std::size_t position = json_.position();
    const std::size_t first_passage = builder_.passage_count();
    std::string title;
    std::optional<std::string> context;
    std::optional<std::vector<RawQuestion>> questions;
    QuestionFields row;
    bool container = false;
    read_members([&](std::string_view key) {
      if (key == "context" || (key == "passage" && !context)) {
        context = json_.text("a passage");
      } else if (key == "qas") {
        questions = read_questions();
      } else if (key == "title") {
        title = json_.text("a title");
      } else if (key == "data" || key == "paragraphs" || key == "rows" || key == "row") {
        if (json_.kind() != Kind::array && json_.kind() != Kind::object) return false;
        container = nested_ = true;
        read_records();
      } else if (key == "version" && json_.kind() == Kind::string) {
        const std::string version = json_.text("a version");
        version_2_ = version == "v2.0" || version == "2.0";
      } else {
        container = container || key == "header";
        return row.read(json_, key);
      }
      return true;
    });

    if (!context) {
      if (questions || row.asked() || !container) fail_without("context", position, row);
      if (!title.empty()) builder_.set_titles(first_passage, title);
    } else if (questions) {
      builder_.add_paragraph({std::move(title), std::move(*context)}, std::move(*questions));
    } else {
      if (!row.asked()) fail_without("question", position, row);
      rows_ = true;
      builder_.add_row({std::move(title), std::move(*context)}, take(row));
    }
  }

  [[noreturn]] void fail_without(std::string_view key, std::size_t position, QuestionFields& fields) const {
    const std::string id = fields.take().id;
    json_.fail(position, strf("an entry {}without \"{}\"", id.empty() ? "" : strf("with the id '{}' but ", id), key),
               "add it, or check that this is SQuAD, MRQA or rows of context, question and answers");
  }

  JsonCursor json_;
  DatasetBuilder builder_;
  bool nested_ = false;
  bool mrqa_ = false;
  bool rows_ = false;
  bool version_2_ = false;
};

}  // namespace

CheckedDataset parse_json_dataset(std::string_view bytes, const Path& file) {
  return JsonReader(utf8_text(bytes, file.string()), file).read();
}

}  // namespace outspan
