#include "core/data/formats/mapping/answers.h"

#include <algorithm>
#include <set>

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using Keys = std::initializer_list<std::string_view>;

// Inside an answer's object.
const Keys start_keys = {"answerstart",   "start",    "startoffset",  "startchar",       "charstart",
                         "begin",         "offset",   "startindex",   "startidx",        "spanstart",
                         "startposition", "s",        "answeroffset", "answerstartchar", "answerstartindex",
                         "answerbegin",   "startpos", "beginoffset"};
const Keys end_keys = {"answerend", "end",    "endoffset", "endchar",     "charend",
                       "endindex",  "endidx", "spanend",   "endposition", "e"};
const Keys later_text_keys = {"answertext", "answer", "spantext", "span", "value"};
// Where labelling tools keep what an annotator marked.
const Keys inner_keys = {"result", "value", "spans", "answers", "answer"};

bool is_one_of(std::string_view key, Keys keys) {
  return std::ranges::count(keys, key) > 0;
}

const Value* first_member(const Value& object, Keys keys) {
  for (const std::string_view key : keys) {
    if (const Value* member = object.member(key); member && member->kind != Value::Kind::null) return member;
  }
  return nullptr;
}

// Calls read(value, answer) for the value, or for each item if it is a list.
void read_column(const Value& column, std::vector<RawAnswer>& answers, const auto& read) {
  const std::span<const Value> values = column.is_list() ? std::span(column.items) : std::span(&column, 1);
  answers.resize(std::max(answers.size(), values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].kind != Value::Kind::null) read(values[i], answers[i]);
  }
}

// Pairs [start, last] are the occurrences of one answer, of which the first is the label. As Hugging Face stores MRQA,
// each answer has an object of starts and ends.
void read_char_spans(const Value& spans, std::vector<RawAnswer>& answers) {
  const auto first_of = [](const Value* offsets) {
    if (offsets && offsets->is_list()) offsets = offsets->items.empty() ? nullptr : &offsets->items.front();
    return offsets ? offset_of(*offsets, /*strict=*/true) : std::nullopt;
  };
  for (std::size_t i = 0; i < spans.items.size() && (i == 0 || spans.items[i].is_object()); ++i) {
    const Value& span = spans.items[i];
    answers.resize(std::max(answers.size(), i + 1));
    const Value* last = span.is_list() && span.items.size() > 1 ? &span.items[1] : span.member("end");
    answers[i].start = first_of(span.is_object() ? span.member("start") : &span);
    answers[i].last = first_of(last);
  }
}

// Label Studio lists comments, choices and relations among the spans.
bool is_other_result(const Value& object) {
  const Value* from = object.member("fromname");
  const Value* type = object.member("type");
  if (!type || (!from && !object.member("fromid"))) return false;
  const bool for_answer = from && lowercase(from->text).find("answer") != std::string::npos;
  return !type->text.ends_with("labels") && !for_answer;
}

bool is_withdrawn(const Value& object) {
  const Value* cancelled = first_member(object, {"wascancelled", "skipped", "badquestion"});
  const Value* status = object.member("status");
  return (cancelled && flag_of(*cancelled, /*strict=*/false) == true) || (status && is_withdrawal(*status));
}

// "84:94|None|10:20,30:40", or "3 9". Nothing if a piece is no offset.
std::optional<std::vector<RawAnswer>> parse_ranges(std::string_view text) {
  std::vector<RawAnswer> ranges;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of("|,; "));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    if (piece.empty()) continue;
    const std::size_t divider = piece.find_first_of(":-", 1);
    RawAnswer& range = ranges.emplace_back(RawAnswer{.start = parse_offset(piece.substr(0, divider))});
    if (divider != std::string_view::npos) range.end = parse_offset(piece.substr(divider + 1));
    const bool sound = range.start && (range.end || divider == std::string_view::npos);
    if (!sound && !is_missing_value(piece)) return std::nullopt;
  }
  return ranges;
}

// As a number of its own, and not as part of a longer one.
bool holds_number(std::string_view passage, const std::string& digits) {
  const auto is_digit = [&](std::size_t at) { return at < passage.size() && passage[at] >= '0' && passage[at] <= '9'; };
  for (auto at = passage.find(digits); at != std::string_view::npos; at = passage.find(digits, at + 1)) {
    if ((at == 0 || !is_digit(at - 1)) && !is_digit(at + digits.size())) return true;
  }
  return false;
}

}  // namespace

std::optional<std::int64_t> offset_of(const Value& value, bool strict) {
  const auto offset = parse_offset(value.text);
  if (offset || !strict || (!value.is_list() && !value.is_object() && is_missing_value(value.text))) return offset;
  throw RecordFault(strf("'{}' where a whole number belongs", excerpt(cell_text(value))),
                    "correct it, or leave it out");
}

std::optional<bool> flag_of(const Value& value, bool strict) {
  const auto flag = parse_flag(value.text);
  if (flag || !strict || (value.is_plain() && is_missing_value(value.text))) return flag;
  throw RecordFault(strf("'{}' where true or false belongs", excerpt(cell_text(value))), "correct it, or leave it out");
}

bool is_withdrawal(const Value& verdict) {
  return is_one_of(lowercase(trimmed(verdict.text)), {"reject", "ignore", "discarded", "draft"});
}

std::optional<Value> AnswerReader::unpack(const Value& value) {
  in_cell_ = value.kind == Value::Kind::cell;
  if (!value.is_plain()) return std::nullopt;
  const std::string_view text = trimmed(value.text);
  std::optional<Value> printed = parse_printed(text);
  // The first release unpacked only a table's cell that opens with a quoted text.
  const std::size_t first = text.find_first_not_of("[{ ");
  const bool opens_quoted = first > 0 && first < text.size() && (text[first] == '\'' || text[first] == '"');
  if (text != "[]" && (printed || opens_quoted) && in_passage(text)) return std::nullopt;
  const bool did_unpack = in_cell_ && (text == "[]" || (opens_quoted && (text.ends_with(']') || text.ends_with('}'))));
  if (printed.has_value() != did_unpack || (printed && text.find("\\ud") != std::string_view::npos)) revised_ = true;
  return printed;
}

std::string AnswerReader::text_of(const Value& value) {
  if (!value.is_plain()) throw RecordFault("an answer that is not text", "give one value there, in double quotes");
  if (in_cell_ && value.kind == Value::Kind::scalar) revised_ = true;
  const std::string_view text = value.kind == Value::Kind::cell ? trimmed(value.text) : value.text;
  // A column of numbers that has gaps is saved with decimals.
  const bool whole = value.kind != Value::Kind::text && text.ends_with(".0") && parse_offset(text);
  if (whole && !in_passage(text) && in_passage(text.substr(0, text.size() - 2))) {
    revised_ = true;
    return std::string(text.substr(0, text.size() - 2));
  }
  return std::string(text);
}

void AnswerReader::read(const Value& value, std::vector<RawAnswer>& answers) {
  if (!value.is_list()) return read_item(value, answers, /*inside=*/false);
  if (read_tuple(value, /*listed=*/false, answers)) return;
  answers.reserve(value.items.size());
  for (const Value& item : value.items) read_item(item, answers, /*inside=*/false);
}

void AnswerReader::read_item(const Value& value, std::vector<RawAnswer>& answers, bool inside) {
  if (value.is_object()) return read_object(value, answers, inside);
  if (value.is_plain()) return answers.push_back({text_of(value)});
  if (read_tuple(value, /*listed=*/true, answers)) return;
  for (const Value& item : value.items) read_item(item, answers, inside);
}

// [84, "north gate"], [84, 94], [84, 94, "ANSWER"] or ["north gate", 84, 94].
bool AnswerReader::read_tuple(const Value& list, bool listed, std::vector<RawAnswer>& answers) {
  if (list.items.size() < 2 || list.items.size() > 4 || !std::ranges::all_of(list.items, &Value::is_plain))
    return false;
  std::vector<std::int64_t> numbers;
  Names texts;
  bool numbers_are_answers = true;
  for (const Value& item : list.items) {
    const auto number = item.kind == Value::Kind::scalar ? parse_offset(item.text) : std::nullopt;
    number ? numbers.push_back(*number) : texts.push_back(item.text);
    if (number && !holds_number(passage_, std::to_string(*number))) numbers_are_answers = false;
  }
  // Parquet and NumPy keep a pair's offset as text.
  for (std::size_t i = 0; listed && numbers.empty() && texts.size() == 2 && i < 2; ++i) {
    const auto offset = parse_offset(texts[i]);
    if (!offset || !Placer(passage_).check(texts[1 - i], *offset)) continue;
    numbers = {*offset};
    texts = Names{texts[1 - i]};
  }
  RawAnswer answer;
  if (numbers.size() == 1 && texts.size() == 1) {
    answer = {texts[0], numbers[0]};
  } else if (numbers.size() == 2 && numbers[0] < numbers[1] && (listed || numbers[1] <= std::ssize(passage_))) {
    answer = {.start = numbers[0], .end = numbers[1]};
    // A text between the offsets and the end is a tag; one in front is the answer.
    if (list.items.front().kind == Value::Kind::text) answer.text = texts.front();
  } else {
    return false;
  }
  // On its own, [120, "120 m"] is two answers.
  const bool text_is_there = !answer.text.empty() && Placer(passage_).check(answer.text, *answer.start);
  if (!listed && !text_is_there && (numbers_are_answers || !answer.end)) return false;
  revised_ = true;
  answers.push_back(std::move(answer));
  return true;
}

// Returns whether it is the text.
bool AnswerReader::read_member(const Value& member, std::vector<RawAnswer>& answers) {
  if (member.key == "text") {
    read_column(member, answers, [&](const Value& text, RawAnswer& answer) { answer.text = text_of(text); });
  } else if (member.key == "charspans") {
    read_char_spans(member, answers);
  } else if (member.key == "scoredtext") {
    read_column(member, answers, [&](const Value& text, RawAnswer& answer) { answer.scored_text = text_of(text); });
  } else if (member.key == "unplaced") {
    read_column(member, answers,
                [](const Value& flag, RawAnswer& answer) { answer.declared_unplaced = flag_of(flag, true) == true; });
  }
  return member.key == "text";
}

void AnswerReader::read_object(const Value& object, std::vector<RawAnswer>& answers, bool inside) {
  const bool plain_squad = object.items.size() == 2 && object.member("text");
  if (!plain_squad && (is_withdrawn(object) || is_other_result(object))) {
    revised_ = true;
    return;
  }
  std::vector<RawAnswer> found;
  bool has_text = false;
  for (const Value& member : object.items) has_text = read_member(member, found) || has_text;
  const Value* start = first_member(object, start_keys);
  if (start) {
    const bool strict = start->key == "answerstart" || start->key == "start";
    if (!strict || (in_cell_ && start->key == "start")) revised_ = true;
    read_column(*start, found,
                [&](const Value& offset, RawAnswer& answer) { answer.start = offset_of(offset, strict); });
  }
  const Value* range = first_member(object, {"span", "offsets", "charspan", "range"});
  if (range && has_text && !start && found.size() == 1) {
    const std::vector<RawAnswer> ranges = read_offsets(*range, /*strict=*/false);
    if (!ranges.empty() && ranges.front().start) {
      found.front().start = ranges.front().start;
      revised_ = true;
    }
  }
  // Label Studio writes a line end in a span's text as a backslash and an n.
  const bool escaped =
      found.size() == 1 && found[0].text.find("\\n") != std::string::npos && !in_passage(found[0].text);
  const Value* end = start && (!has_text || escaped) ? first_member(object, end_keys) : nullptr;
  if (end) {
    if (escaped) found[0].text.clear();
    read_column(*end, found, [](const Value& offset, RawAnswer& answer) { answer.end = offset_of(offset, false); });
  }
  if (!has_text || end) revised_ = true;
  const Value* text = has_text ? nullptr : first_member(object, later_text_keys);
  if (text && start && !end) {
    read_column(*text, found, [&](const Value& words, RawAnswer& answer) { answer.text = text_of(words); });
  } else if (!has_text && !end) {
    const Value* none = object.member("noanswer");
    const Value* inner = first_member(object, inner_keys);
    if (none && flag_of(*none, /*strict=*/false) == true) said_none_ = true;
    if (inner || text) return read_item(inner ? *inner : *text, answers, /*inside=*/true);
    const auto is_inner = [](const Value& member) { return is_one_of(member.key, inner_keys); };
    if (inside || none || std::ranges::any_of(object.items, is_inner)) return;
    throw RecordFault("an answer without \"text\"", "add it, or name its key with --column answer=PATH");
  }
  std::ranges::move(found, std::back_inserter(answers));
}

std::vector<RawAnswer> AnswerReader::read_offsets(const Value& value, bool strict) {
  if (value.is_plain() && !parse_offset(value.text) && !is_missing_value(value.text)) {
    if (const std::optional<Value> printed = parse_printed(value.text)) return read_offsets(*printed, strict);
    if (auto ranges = parse_ranges(value.text)) return std::move(*ranges);
  }
  std::vector<RawAnswer> ranges;
  read_column(value, ranges, [&](const Value& item, RawAnswer& range) {
    const bool pair = item.is_list() && !item.items.empty();
    const Value* start = pair ? &item.items[0] : item.is_object() ? first_member(item, start_keys) : &item;
    const Value* end = pair && item.items.size() > 1 ? &item.items[1] : first_member(item, end_keys);
    range.start = offset_of(start ? *start : item, strict);
    if (end) range.end = offset_of(*end, /*strict=*/false);
  });
  return ranges;
}

void AnswerReader::cut_text(RawAnswer& answer) {
  if (!answer.text.empty() || !answer.start || !answer.end || *answer.start < 0 || *answer.end <= *answer.start) return;
  const Offsets offsets(passage_);
  const Span span{offsets.byte_of_code_point(*answer.start), offsets.byte_of_code_point(*answer.end)};
  // NewsQA's last word takes in a space that the story no longer has.
  if (span.size() == 0 || *answer.end > std::int64_t{offsets.code_point_of_byte(passage_.size())} + 1) {
    throw RecordFault(strf("an answer from {} to {}, which is outside its passage,", *answer.start, *answer.end),
                      "correct the offsets, which count characters from 0");
  }
  const std::string_view text = trimmed(span.of(passage_));
  answer.text = text;
  if (!text.empty()) answer.start = offsets.code_point_of_byte(text.data() - passage_.data());
  revised_ = true;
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
