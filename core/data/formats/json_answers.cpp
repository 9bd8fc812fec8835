#include "core/data/formats/json_answers.h"

#include <algorithm>
#include <set>

#include "core/data/formats/csv.h"

namespace outspan {
namespace {

using Kind = JsonCursor::Kind;

// Calls read(answer) for the next value, or for each item if it is a list.
void read_column(JsonCursor& json, std::vector<RawAnswer>& answers, auto&& read) {
  std::size_t index = 0;
  const auto read_one = [&] {
    if (index == answers.size()) answers.emplace_back();
    json.kind() == Kind::null ? json.skip() : read(answers[index]);
    ++index;
  };
  json.kind() == Kind::array ? json.items(read_one) : read_one();
}

std::optional<std::int64_t> read_first_offset(JsonCursor& json) {
  std::vector<RawAnswer> all;
  read_starts(json, all);
  return all.empty() ? std::nullopt : all.front().start;
}

// [start, last], or as Hugging Face stores MRQA, {"start": […], "end": […]}.
void read_char_span(JsonCursor& json, RawAnswer& answer) {
  if (json.kind() == Kind::object) {
    return json.members([&](std::string_view key) {
      if (key != "start" && key != "end") return json.skip();
      (key == "start" ? answer.start : answer.last) = read_first_offset(json);
    });
  }
  int index = 0;
  json.items([&] { (index++ == 0 ? answer.start : answer.last) = read_offset(json); });
}

void read_char_spans(JsonCursor& json, std::vector<RawAnswer>& answers) {
  std::size_t index = 0;
  json.items([&] {
    // Pairs are the occurrences of one answer, of which the first is the label; objects belong to one answer each.
    if (index > 0 && json.kind() != Kind::object) return json.skip();
    if (index == answers.size()) answers.emplace_back();
    read_char_span(json, answers[index++]);
  });
}

std::vector<RawAnswer> read_answer_object(JsonCursor& json) {
  const std::size_t position = json.position();
  std::vector<RawAnswer> answers;
  bool has_text = false;
  json.members([&](std::string_view name) {
    const std::string key = column_key(name);
    if (key == "text") {
      has_text = true;
      read_column(json, answers, [&](RawAnswer& answer) { answer.text = json.text("an answer"); });
    } else if (key == "answerstart" || key == "start") {
      read_starts(json, answers);
    } else if (key == "charspans") {
      read_char_spans(json, answers);
    } else if (key == "scoredtext") {
      read_column(json, answers, [&](RawAnswer& answer) { answer.scored_text = json.text("an answer"); });
    } else if (key == "unplaced") {
      read_column(json, answers, [&](RawAnswer& answer) { answer.declared_unplaced = read_flag(json); });
    } else {
      json.skip();
    }
  });
  if (!has_text) json.fail(position, "an answer without \"text\"", "add it");
  return answers;
}

}  // namespace

std::optional<std::int64_t> read_offset(JsonCursor& json) {
  if (json.kind() == Kind::null) {
    json.skip();
    return std::nullopt;
  }
  const std::string text = json.text("an offset");
  const auto offset = parse_offset(text);
  if (!offset && !is_missing_value(text)) {
    json.fail(json.position(), "an offset that is not a whole number", "correct it, or leave it out");
  }
  return offset;
}

bool read_flag(JsonCursor& json) {
  const auto flag = parse_flag(json.text("a flag"));
  if (!flag) json.fail(json.position(), "a flag that is neither true nor false", "correct it");
  return *flag;
}

void read_starts(JsonCursor& json, std::vector<RawAnswer>& answers) {
  read_column(json, answers, [&](RawAnswer& answer) { answer.start = read_offset(json); });
}

std::vector<RawAnswer> read_answers(JsonCursor& json) {
  if (json.kind() == Kind::object) return read_answer_object(json);
  if (json.kind() != Kind::array) return {{json.text("an answer")}};
  std::vector<RawAnswer> answers;
  json.items([&] {
    if (json.kind() == Kind::null) return json.skip();
    std::ranges::move(read_answers(json), std::back_inserter(answers));
  });
  return answers;
}

std::vector<RawAnswer> join_detected(std::vector<RawAnswer> detected, std::vector<RawAnswer> accepted) {
  if (accepted.empty()) return detected;
  std::set<std::string> texts;
  for (const RawAnswer& answer : accepted) texts.insert(answer.text);
  std::set<std::string> covered;
  for (RawAnswer& answer : detected) {
    if (!texts.contains(answer.text)) answer.scored_text = accepted.front().text;
    covered.insert(answer.scored_text.value_or(answer.text));
  }
  for (RawAnswer& answer : accepted) {
    if (!covered.contains(answer.text)) detected.push_back(std::move(answer));
  }
  return detected;
}

}  // namespace outspan
