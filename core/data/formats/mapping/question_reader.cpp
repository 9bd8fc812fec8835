#include "core/data/formats/mapping/question_reader.h"

#include <algorithm>

#include "core/text/unicode.h"

namespace outspan {
namespace {

bool has_text(const RawAnswer& answer) {
  return !trimmed(answer.text).empty();
}

// The answers that no verdict takes back.
Value upheld(Value answers, const Value& verdict) {
  const std::optional<Value> printed = parse_printed(verdict.text);
  const Value& verdicts = printed ? *printed : verdict;
  if (is_withdrawal(verdicts)) return {};
  for (std::size_t i = 0; i < std::min(verdicts.items.size(), answers.items.size()); ++i) {
    if (is_withdrawal(verdicts.items[i])) answers.items[i] = {};
  }
  return answers;
}

// Annotators who marked the same range gave one answer.
void drop_repeated_ranges(std::vector<RawAnswer>& answers) {
  for (auto answer = answers.begin(); answer != answers.end();) {
    const auto same = [&](const RawAnswer& other) {
      return other.start == answer->start && other.text == answer->text;
    };
    answer = answer->end && std::any_of(answers.begin(), answer, same) ? answers.erase(answer) : answer + 1;
  }
}

}  // namespace

QuestionReader::Found QuestionReader::find(Lookups& lookups, const Objects& objects) {
  for (Lookup& lookup : lookups) {
    const Value* value = find_path(*objects[lookup.depth], lookup.key, made_);
    if (value && value->kind != Value::Kind::null) return {value, &lookup};
  }
  return {};
}

void QuestionReader::note_use(ColumnRole role, const std::string& path) {
  if (std::ranges::count(used_[role], path) == 0) used_[role].push_back(path);
}

void QuestionReader::use(ColumnRole role, const Found& found) {
  if (found.lookup->used) return;
  found.lookup->used = true;
  revised_ = revised_ || !found.lookup->first_release;
  note_use(role, found.lookup->path);
}

std::optional<std::string> QuestionReader::text(ColumnRole role, Lookups& lookups, const Objects& objects) {
  const Found found = find(lookups, objects);
  if (!found.value) return std::nullopt;
  if (!found.value->is_plain()) {
    throw RecordFault(strf("{} {} that is not text", role == ColumnRole::id ? "an" : "a", name_of(role)),
                      strf("give one value there, or name another with --column {}=PATH", name_of(role)));
  }
  use(role, found);
  const bool padded = found.value->kind == Value::Kind::cell && role != ColumnRole::passage;
  return std::string(padded ? trimmed(found.value->text) : found.value->text);
}

std::optional<Passage> QuestionReader::passage(Mapping& mapping, const Objects& objects) {
  std::optional<std::string> words = text(ColumnRole::passage, mapping.passage, objects);
  if (!words) return std::nullopt;
  return Passage{text(ColumnRole::title, mapping.title, objects).value_or(""), std::move(*words)};
}

std::string QuestionReader::id(Mapping& mapping, const Objects& objects) {
  return objects.size() > mapping.scope.size() ? text(ColumnRole::id, mapping.id, objects).value_or("") : "";
}

std::optional<RawQuestion> QuestionReader::question(Mapping& mapping, const Objects& objects,
                                                    std::string_view passage) {
  std::optional<std::string> words = text(ColumnRole::question, mapping.question, objects);
  if (!words) return std::nullopt;
  RawQuestion question{.id = id(mapping, objects), .text = std::move(*words)};
  if (const Found source = find(mapping.source_id, objects); source.value) question.source_id = source.value->text;
  if (const Found order = find(mapping.order, objects); order.value) question.order = offset_of(*order.value, true);
  if (const Found sources = find(mapping.label_sources, objects); sources.value) {
    for (const Value& source : sources.value->items) {
      if (source.kind == Value::Kind::text) question.label_sources.push_back(source.text);
    }
  }
  if (const Found flag = find(mapping.unanswerable, objects); flag.value) {
    question.impossible = flag_of(*flag.value, flag.lookup->strict());
    if (question.impossible) use(ColumnRole::unanswerable, flag);
  }
  read_answers(mapping, objects, passage, question);
  return question;
}

std::vector<RawAnswer> QuestionReader::read_texts(Mapping& mapping, Lookups& lookups, const Objects& objects,
                                                  AnswerReader& reader, RawQuestion& question) {
  std::vector<RawAnswer> answers;
  for (Lookup& lookup : lookups) {
    const Value* value = find_path(*objects[lookup.depth], lookup.key, made_);
    if (!value || value->kind == Value::Kind::null) continue;
    // A labelling tool's empty list may only mean that nobody has come to the question yet.
    const bool by_tool = mapping.layout && !lookup.strict();
    if (by_tool && value->is_list() && value->items.empty()) continue;
    use(ColumnRole::answer, {value, &lookup});
    std::optional<Value> unpacked = reader.unpack(*value);
    const Value& whole = unpacked ? *unpacked : *value;
    question.lists_answers = question.lists_answers || (!by_tool && !whole.is_plain());
    if (mapping.verdict.empty()) {
      reader.read(whole, answers);
    } else {
      Value kept = whole;
      if (const Found verdict = find(mapping.verdict, objects); verdict.value) kept = upheld(kept, *verdict.value);
      reader.read(kept, answers);
    }
    break;
  }
  return answers;
}

void QuestionReader::add_offsets(Mapping& mapping, AnswerLookups& lookups, const Objects& objects, AnswerReader& reader,
                                 std::vector<RawAnswer>& answers) {
  const Found start = find(lookups.start, objects);
  if (!start.value) return;
  // A bare name could be a time or a page, but start_char beside an answer is its offset.
  const std::string& key = start.lookup->key;
  const bool bare = key == "start" || key == "offset" || key == "begin";
  const bool strict = start.lookup->strict() || (!bare && std::ranges::any_of(answers, has_text));
  std::vector<RawAnswer> ranges = reader.read_offsets(*start.value, strict);
  const bool any = std::ranges::any_of(ranges, [](const RawAnswer& range) { return range.start.has_value(); });
  if (!answers.empty()) {
    if (any) use(ColumnRole::start, start);
    for (std::size_t i = 0; i < std::min(ranges.size(), answers.size()); ++i) {
      if (!answers[i].start) answers[i].start = ranges[i].start;
    }
    return;
  }
  const std::string none = mapping.layout ? mapping.layout->none : "";
  if (!any && !none.empty() && start.value->text.starts_with(none)) answers.push_back({none});
  // A bare `start` beside a bare `end` could be a time or a page, so that pair has to be chosen.
  const Found end = find(lookups.end, objects);
  if (end.value) {
    const std::vector<RawAnswer> ends = reader.read_offsets(*end.value, end.lookup->strict());
    for (std::size_t i = 0; i < std::min(ranges.size(), ends.size()); ++i) ranges[i].end = ends[i].start;
  } else if (!start.lookup->chosen && none.empty()) {
    return;
  } else if (ranges.size() == 2 && !ranges[0].end && !ranges[1].end) {
    ranges = {{.start = ranges[0].start, .end = ranges[1].start}};
  }
  if (std::ranges::none_of(ranges, [](const RawAnswer& range) { return range.start && range.end; })) return;
  use(ColumnRole::start, start);
  if (end.value) use(ColumnRole::end, end);
  answers = std::move(ranges);
}

// A column such as `label` holds answers only if it holds offsets. Beside answers, it says where they are.
void QuestionReader::add_spans(Mapping& mapping, const Objects& objects, AnswerReader& reader,
                               std::vector<RawAnswer>& answers) {
  for (Lookup& lookup : mapping.spans) {
    const Value* value = find_path(*objects[lookup.depth], lookup.key, made_);
    if (!value) continue;
    const std::optional<Value> printed = parse_printed(value->text);
    const bool was_revised = revised_;
    std::vector<RawAnswer> spans;
    try {
      reader.read(printed ? *printed : *value, spans);
      if (!answers.empty()) std::ranges::for_each(spans, [&](RawAnswer& span) { reader.cut_text(span); });
    } catch (const RecordFault&) {
      spans.clear();
    }
    revised_ = was_revised;
    std::erase_if(spans, [](const RawAnswer& span) { return !span.start; });
    if (spans.empty()) continue;
    if (answers.empty()) {
      use(ColumnRole::answer, {value, &lookup});
      answers = std::move(spans);
      return;
    }
    for (RawAnswer& answer : answers) {
      const auto span = std::ranges::find(spans, answer.text, &RawAnswer::text);
      if (answer.start || span == spans.end()) continue;
      use(ColumnRole::start, {value, &lookup});
      answer.start = span->start;
    }
  }
}

void QuestionReader::read_answers(Mapping& mapping, const Objects& objects, std::string_view passage,
                                  RawQuestion& question) {
  AnswerReader reader(passage, revised_);
  std::vector<RawAnswer>& all = question.answers;
  const auto lack_offsets = [](const std::vector<RawAnswer>& answers) {
    return answers.empty() || std::ranges::any_of(answers, [](const RawAnswer& answer) { return !answer.start; });
  };
  const Found verdict = find(mapping.verdict, objects);
  if (verdict.value && is_withdrawal(*verdict.value)) return;
  if (verdict.value) revised_ = true;
  const bool mrqa = find(mapping.detected, objects).value != nullptr;
  for (AnswerLookups& lookups : mapping.answers) {
    std::vector<RawAnswer> answers = read_texts(mapping, lookups.text, objects, reader, question);
    if (!mrqa && lack_offsets(answers)) add_offsets(mapping, lookups, objects, reader, answers);
    if (all.empty()) all.swap(answers);
    std::ranges::move(answers, std::back_inserter(all));
  }
  if (mrqa) {
    const Found found = find(mapping.detected, objects);
    use(ColumnRole::start, found);
    const std::optional<Value> unpacked = reader.unpack(*found.value);
    std::vector<RawAnswer> detected;
    reader.read(unpacked ? *unpacked : *found.value, detected);
    all = join_detected(std::move(detected), std::move(all));
    met_mrqa_ = true;
  } else if (lack_offsets(all)) {
    add_spans(mapping, objects, reader, all);
  }
  for (RawAnswer& answer : all) reader.cut_text(answer);
  drop_repeated_ranges(all);
  const auto says_none = [&](const RawAnswer& answer) {
    return mapping.layout && !mapping.layout->none.empty() && !answer.end && answer.text == mapping.layout->none;
  };
  const bool none = std::erase_if(all, says_none) > 0 || reader.said_none();
  if (none && std::ranges::none_of(all, has_text)) {
    question.impossible = true;
    revised_ = true;
  }
}

}  // namespace outspan
