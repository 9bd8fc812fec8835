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

void add_sources(std::string& out, const std::vector<std::string>& sources) {
  if (sources.empty()) return;
  out += R"(, "label_sources": [)";
  for (const std::string& source : sources) add_text(out, &source == sources.data() ? "" : ", ", source);
  out += ']';
}

class SquadWriter {
 public:
  SquadWriter(const ByteSink& sink, bool version_2, const std::string& language) : sink_(sink), version_2_(version_2) {
    add_text(out_, R"({"version": )", version_2 ? "v2.0" : "1.1");
    if (!language.empty()) add_text(out_, R"(, "scoring_language": )", language);
    out_ += R"(, "data": [)";
  }

  void add(const Dataset& part) {
    // SQuAD groups questions by passage, so any other order has to be written down.
    const bool interleaved = !std::ranges::is_sorted(part.questions, {}, &Question::passage);
    std::vector<std::vector<std::size_t>> questions_of(part.passages.size());
    for (std::size_t i = 0; i < part.questions.size(); ++i) questions_of[part.questions[i].passage].push_back(i);
    for (std::size_t i = 0; i < part.passages.size(); ++i) {
      continue_article(part.passages[i].title);
      add_passage(part, part.passages[i].text, questions_of[i], interleaved);
      if (out_.size() > 1 << 16) {
        sink_(out_);
        out_.clear();
      }
    }
  }

  void finish() { sink_(out_ + (title_ ? "]}\n]}\n" : "]}\n")); }

 private:
  void continue_article(const std::string& title) {
    if (title_ == title) {
      out_ += ',';
      return;
    }
    add_text(out_, title_ ? "]},\n{\"title\": " : "\n{\"title\": ", title);
    out_ += R"(, "paragraphs": [)";
    title_ = title;
  }

  void add_passage(const Dataset& part, const std::string& passage, const std::vector<std::size_t>& questions,
                   bool interleaved) {
    const Offsets offsets(passage);
    add_text(out_, "\n {\"context\": ", passage);
    out_ += R"(, "qas": [)";
    for (const std::size_t order : questions) {
      const Question& question = part.questions[order];
      add_text(out_, order == questions.front() ? "\n  {\"id\": " : ",\n  {\"id\": ", question.id);
      if (!question.source_id.empty()) add_text(out_, R"(, "source_id": )", question.source_id);
      add_sources(out_, question.label_sources);
      if (interleaved) out_ += R"(, "file_order": )" + std::to_string(order);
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

  const ByteSink& sink_;
  bool version_2_;
  std::optional<std::string> title_;  // of the article that is open
  std::string out_;
};

}  // namespace

void write_squad(const Path& file, const Dataset& dataset) {
  const bool has_unanswerable = std::ranges::any_of(dataset.questions, &Question::unanswerable);
  write_pieces(file, [&](const ByteSink& sink) {
    SquadWriter writer(sink, has_unanswerable, dataset.language);
    writer.add(dataset);
    writer.finish();
  });
}

void write_squad_parts(const Path& file, bool has_unanswerable,
                       const std::function<void(const DatasetSink&)>& produce) {
  write_pieces(file, [&](const ByteSink& sink) {
    SquadWriter writer(sink, has_unanswerable, /*language=*/"");
    produce([&](const Dataset& part) { writer.add(part); });
    writer.finish();
  });
}

}  // namespace outspan
