#include <algorithm>

#include "core/analysis/io/answer_fields.h"
#include "core/analysis/io/answer_readers.h"
#include "core/data/formats/json_cursor.h"

namespace outspan {
namespace {

using Kind = JsonCursor::Kind;
using enum AnswerField;

// One question's part of the file, which is small enough to hold as a tree. A number stays as it was written.
struct Entry {
  Kind kind = Kind::null;
  std::string written;             // of a string or a scalar
  std::vector<Entry> items;        // of an array, or an object's values
  std::vector<FieldMeaning> keys;  // of an object

  bool is_nested() const { return kind == Kind::array || kind == Kind::object; }
  const Entry* find(AnswerField field) const {
    const auto index = find_field(keys, field);
    return index ? &items[*index] : nullptr;
  }
  // A list's values, or the one value.
  std::span<const Entry> values() const {
    return kind == Kind::array ? std::span<const Entry>(items) : std::span(this, 1);
  }
};

Entry read_entry(JsonCursor& json) {
  Entry entry{json.kind()};
  if (entry.kind == Kind::array) {
    json.items([&] { entry.items.push_back(read_entry(json)); });
  } else if (entry.kind == Kind::object) {
    json.members([&](std::string_view key) {
      entry.keys.push_back(meaning_of_field(key));
      entry.items.push_back(read_entry(json));
    });
  } else if (entry.kind == Kind::null) {
    json.skip();
  } else {
    entry.written = json.text("a value");
  }
  return entry;
}

std::vector<std::optional<double>> scores_in(const Entry& record) {
  std::vector<std::optional<double>> scores;
  if (const Entry* given = record.find(probability)) {
    for (const Entry& score : given->values()) scores.push_back(parse_score(score.written));
  }
  return scores;
}

// Where it finds no span, Transformers makes up the text "empty" with logits of 0.
bool is_made_up(const Entry& candidate) {
  const Entry* words = candidate.find(text);
  const Entry* start_score = candidate.find(start_logit);
  return words && words->written == "empty" && start_score && parse_score(start_score->written) == 0.0;
}

bool is_text_with_score(const Entry& list) {
  if (list.items.size() != 2 || list.items[0].kind != Kind::string || list.items[1].kind != Kind::scalar) return false;
  return list.items[1].written.find_first_of(".-") != std::string::npos;
}

bool is_digits(std::string_view key) {
  return key.find_first_not_of("0123456789") == std::string_view::npos;
}

class AnswerJson {
 public:
  AnswerJson(std::string_view source, const std::string& origin, const std::string& name)
      : json_(source, origin), origin_(origin), collector_(name) {}

  AnswerSet read() {
    while (!json_.done()) read_value();
    const std::vector<std::string_view> numbers(unquoted_.begin(), unquoted_.end());
    if (!any_quoted_ && are_scores(numbers)) {
      throw InputError(
          strf("{} holds scores, as a file of null odds does, and no answers; name the predictions "
               "that were written with it, or put quotes around numbers that are answers.",
               origin_));
    }
    return collector_.finish();
  }

 private:
  // Lists and wrappers are streamed, so only one question's entry is held at a time.
  void read_value() {
    const Kind kind = json_.kind();
    position_ = json_.position();
    if (kind == Kind::array) return json_.items([this] { read_value(); });
    if (kind != Kind::object) {
      json_.skip();
      refuse("an answer without an id");
    }
    const Outline outline = outline_ahead();
    if (outline.is_record) return add_records(read_entry(json_));
    if (outline.has_columns) return add_split_table(read_entry(json_));
    json_.members([&](std::string_view key) {
      if (!outline.wrapper) return add_by_id(std::string(key));
      key == *outline.wrapper ? read_value() : json_.skip();
    });
  }

  // What the keys of the next object say that it is. With none of these, its keys are ids.
  struct Outline {
    bool is_record = false;
    bool has_columns = false;
    std::optional<std::string> wrapper;
  };

  Outline outline_ahead() const {
    JsonCursor ahead = json_;
    Outline outline;
    std::size_t keys = 0;
    std::size_t known_keys = 0;
    bool has_id = false;
    ahead.members([&](std::string_view key) {
      const AnswerField field = meaning_of_field(key).field;
      const bool nested = ahead.kind() == Kind::array || ahead.kind() == Kind::object;
      const bool wraps = field == candidates || (field == wrapper && !outline.wrapper);
      if (nested && wraps) outline.wrapper = key;
      outline.has_columns |= nested && field == columns;
      has_id |= field == id;
      known_keys += field != unknown;
      ++keys;
      ahead.skip();
    });
    outline.has_columns &= outline.wrapper.has_value();
    outline.is_record = (has_id && known_keys > 1) || (!outline.wrapper && 2 * known_keys > keys);
    return outline;
  }

  void add_by_id(const std::string& key) {
    json_.done();
    position_ = json_.position();
    const Entry entry = read_entry(json_);
    // pandas numbers its rows, and their ids are inside.
    if (is_digits(key) && entry.find(id)) return add_records(entry);
    add(key, offers_in(entry));
  }

  // pandas' "split" layout: the columns' names, and a list of values for each row.
  void add_split_table(const Entry& table) {
    const Entry* rows = table.find(wrapper);
    if (!rows) refuse("columns without data");
    Entry record{Kind::object};
    for (const Entry& name : table.find(columns)->items) record.keys.push_back(meaning_of_field(name.written));
    for (const Entry& row : rows->items) {
      if (row.items.size() != record.keys.size()) refuse("a row that does not fit its columns");
      record.items = row.items;
      add_records(record);
    }
  }

  // One record, or several side by side, with a list for each key.
  void add_records(const Entry& record) {
    const Entry* ids = record.find(id);
    if (!ids) refuse("an entry without an id");
    if (!ids->is_nested()) return add_record(ids->written, record);
    for (std::size_t i = 0; i < ids->items.size(); ++i) {
      Entry row{.kind = Kind::object};
      for (std::size_t key = 0; key < record.keys.size(); ++key) {
        if (record.items[key].items.size() != ids->items.size()) continue;
        row.keys.push_back(record.keys[key]);
        row.items.push_back(record.items[key].items[i]);
      }
      add_record(ids->items[i].written, row);
    }
  }

  void add_record(const std::string& question_id, const Entry& record) {
    // Simple Transformers lists the answers, and then their probabilities.
    const bool only_scores = record.keys.size() == 2 && record.find(probability);
    if (only_scores && collector_.add_scores(question_id, scores_in(record))) return;
    add(question_id, offers_in(record));
  }

  void add(const std::string& question_id, std::vector<Offer> offers) {
    if (question_id.empty()) refuse("an entry without an id");
    if (collector_.add(question_id, std::move(offers))) return;
    json_.fail(position_, strf("two different answers for the id '{}'", question_id), "keep one of them");
  }

  std::vector<Offer> offers_in(const Entry& entry) {
    if (entry.kind == Kind::null) return {};
    if (entry.kind == Kind::object) return offers_in_object(entry);
    if (entry.kind == Kind::array) return offers_in_list(entry);
    any_quoted_ |= entry.kind == Kind::string;
    if (!any_quoted_) unquoted_.push_back(entry.written);
    return {{entry.written}};
  }

  std::vector<Offer> offers_in_list(const Entry& list) {
    std::vector<Offer> offers;
    if (is_text_with_score(list)) {
      offers = offers_in(list.items[0]);
      offers.front().score = parse_score(list.items[1].written);
      return offers;
    }
    const bool pair =
        list.items.size() == 2 && list.items[0].kind == Kind::scalar && list.items[1].kind == Kind::string;
    if (pair && list.items[0].written.starts_with("0.")) {
      offers = offers_in(list.items[1]);
      offers.front().score = parse_score(list.items[0].written);
      return offers;
    }
    for (const Entry& item : list.items) {
      // A real "no answer" follows the made-up one, if the model gave any.
      if (is_made_up(item) && list.items.size() > 1) continue;
      std::ranges::move(offers_in(item), std::back_inserter(offers));
    }
    return offers;
  }

  std::vector<Offer> offers_in_object(const Entry& record) {
    std::vector<Offer> offers = texts_in(record);
    if (offers.empty()) return offers;
    if (is_made_up(record)) offers.front().text.clear();
    const std::vector<std::optional<double>> scores = scores_in(record);
    for (std::size_t i = 0; i < std::min(offers.size(), scores.size()); ++i) {
      if (!offers[i].score) offers[i].score = scores[i];
    }
    if (const Entry* offset = record.find(start); offset && !offers.front().start) {
      offers.front().start = parse_start(offset->written);
    }
    return offers;
  }

  std::vector<Offer> texts_in(const Entry& record) {
    const Entry* list = record.find(candidates);
    std::vector<Offer> ranked = list ? offers_in(*list) : std::vector<Offer>{};
    for (const AnswerField field : {prediction, output, answer, text}) {
      const Entry* given = record.find(field);
      // Beside candidates, "answer" is the gold one or the best of them.
      if (!given || (list && (field == answer || field == text))) continue;
      std::vector<Offer> offers = offers_in(*given);
      if (offers.empty()) offers.emplace_back();
      const bool heads_the_list = !ranked.empty() && ranked.front().text == offers.front().text;
      return heads_the_list ? ranked : offers;
    }
    return list ? ranked : scored_answers_in(record);
  }

  // Haystack and FARM list their candidates as "answers", which in a dataset are the gold ones.
  std::vector<Offer> scored_answers_in(const Entry& record) {
    const Entry* list = record.find(answers);
    if (!list) refuse("an entry without an answer");
    std::vector<Offer> offers = offers_in(*list);
    if (offers.empty()) return {Offer{}};
    const bool scored = offers.front().score || record.find(probability);
    const bool plain_texts = list->values().front().kind == Kind::string && !record.find(question);
    if (!scored && !plain_texts) refuse("gold answers");
    return offers;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    json_.fail(position_, fault, R"(predictions look like {"ID": "ANSWER"} or [{"id": "ID", "answer": "ANSWER"}])");
  }

  JsonCursor json_;
  const std::string& origin_;
  AnswerCollector collector_;
  std::size_t position_ = 0;  // of the entry being read
  bool any_quoted_ = false;
  Names unquoted_;
};

}  // namespace

AnswerSet read_answer_json(std::string_view text, const std::string& origin, const std::string& name) {
  return AnswerJson(text, origin, name).read();
}

}  // namespace outspan
