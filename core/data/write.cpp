#include "core/data/write.h"

#include <algorithm>

#include "core/base/format.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

// Adds `lead`, which is JSON already, and then `text` as a JSON string.
void add_text(std::string& out, std::string_view lead, std::string_view text) {
  out += lead;
  out += '"';
  while (true) {
    const auto needs_escape = [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\'; };
    const std::size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const std::size_t letter = std::string_view("\"\\\n\r\t").find(text[plain]);
    out +=
        letter == std::string_view::npos ? strf("\\u{:04x}", int{text[plain]}) : std::string{'\\', "\"\\nrt"[letter]};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

// `text` is always what stands at `answer_start`, so that other tools can train on the file.
void add_answer(std::string& out, const Answer& answer, std::string_view passage, const Offsets& offsets) {
  const std::string_view shown = answer.span ? answer.span->of(passage) : answer.text;
  add_text(out, R"({"text": )", shown);
  out += R"(, "answer_start": )";
  out += answer.span ? std::to_string(offsets.code_point_of_byte(answer.span->begin)) : R"(-1, "unplaced": true)";
  if (shown != answer.text) add_text(out, R"(, "scored_text": )", answer.text);
  out += '}';
}

class SquadWriter {
 public:
  explicit SquadWriter(const Dataset& dataset)
      : dataset_(dataset),
        version_2_(std::ranges::any_of(dataset.questions, &Question::unanswerable)),
        interleaved_(!std::ranges::is_sorted(dataset.questions, {}, &Question::passage)),
        questions_of_(dataset.passages.size()) {
    for (std::size_t i = 0; i < dataset.questions.size(); ++i) questions_of_[dataset.questions[i].passage].push_back(i);
  }

  void write(const ByteSink& sink) {
    out_ = version_2_ ? R"({"version": "v2.0", "data": [)" : R"({"version": "1.1", "data": [)";
    const std::vector<Passage>& passages = dataset_.passages;
    for (std::size_t i = 0; i < passages.size(); ++i) {
      if (i == 0 || passages[i].title != passages[i - 1].title) {
        add_text(out_, i == 0 ? "\n{\"title\": " : "]},\n{\"title\": ", passages[i].title);
        out_ += R"(, "paragraphs": [)";
      } else {
        out_ += ',';
      }
      add_passage(i);
      if (out_.size() > 1 << 16) {
        sink(out_);
        out_.clear();
      }
    }
    sink(out_ + (passages.empty() ? "]}\n" : "]}\n]}\n"));
  }

 private:
  void add_passage(std::size_t index) {
    const std::string& passage = dataset_.passages[index].text;
    const Offsets offsets(passage);
    add_text(out_, "\n {\"context\": ", passage);
    out_ += R"(, "qas": [)";
    for (const std::size_t order : questions_of_[index]) {
      const Question& question = dataset_.questions[order];
      add_text(out_, order == questions_of_[index].front() ? "\n  {\"id\": " : ",\n  {\"id\": ", question.id);
      if (!question.source_id.empty()) add_text(out_, R"(, "source_id": )", question.source_id);
      if (interleaved_) out_ += R"(, "file_order": )" + std::to_string(order);
      add_text(out_, R"(, "question": )", question.text);
      if (version_2_) out_ += question.unanswerable ? R"(, "is_impossible": true)" : R"(, "is_impossible": false)";
      out_ += R"(, "answers": [)";
      for (const Answer& answer : question.answers) {
        if (&answer != question.answers.data()) out_ += ", ";
        add_answer(out_, answer, passage, offsets);
      }
      out_ += "]}";
    }
    out_ += "]}";
  }

  const Dataset& dataset_;
  bool version_2_;
  bool interleaved_;  // SQuAD groups questions by passage, so their order has to be written down
  std::vector<std::vector<std::size_t>> questions_of_;
  std::string out_;
};

}  // namespace

void write_squad(const Path& file, const Dataset& dataset) {
  write_pieces(file, [&](const ByteSink& sink) { SquadWriter(dataset).write(sink); });
}

}  // namespace outspan
