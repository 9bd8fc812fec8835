#include <algorithm>
#include <unordered_map>

#include "core/data/formats/containers/containers.h"
#include "core/data/formats/json_cursor.h"

namespace outspan {
namespace {

using Kind = JsonCursor::Kind;

// The lists that hold a document's records. They are passed on one at a time, so a large file is never a tree.
bool is_wrapper(std::string_view key) {
  return key == "data" || key == "paragraphs" || key == "rows" || key == "row";
}

// Most of an MRQA file is these.
bool is_token_list(std::string_view key) {
  return key == "contexttokens" || key == "questiontokens" || key == "tokenspans";
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

class JsonRecords {
 public:
  JsonRecords(std::string_view text, const std::string& origin, const RecordReader& reader)
      : text_(text), json_(text, origin), reader_(reader) {
    for (const std::string& name : reader.question_keys) question_keys_.push_back(column_key(name));
  }

  void read() {
    for (bool first = true; !json_.done(); first = false) read_records(first);
    if (count_ == 0 && !wrapped_) json_.fail(0, "no questions", "check that it is the right file");
  }

 private:
  bool is_question(const Value& member) const { return std::ranges::count(question_keys_, member.key) > 0; }
  bool asks(const Value& object) const {
    return object.is_object() && std::ranges::any_of(object.items, [this](const Value& m) { return is_question(m); });
  }

  void read_value(Value& value) {
    const Kind kind = json_.kind();
    if (kind == Kind::object) {
      value.kind = Value::Kind::object;
      value.items.reserve(4);
      json_.members([&](std::string_view name) {
        Value& member = add_member(value, name);
        is_token_list(member.key) ? json_.skip() : read_value(member);
      });
    } else if (kind == Kind::array) {
      value.kind = Value::Kind::list;
      json_.items([&] { read_value(value.items.emplace_back()); });
    } else if (kind == Kind::null) {
      json_.skip();
    } else {
      value.kind = kind == Kind::string ? Value::Kind::text : Value::Kind::scalar;
      value.text = json_.text("a value");
    }
  }

  static Value& add_member(Value& object, std::string_view name) {
    Value& member = object.items.emplace_back();
    member.name = name;
    member.key = column_key(name);
    return member;
  }

  void read_records(bool first = false) {
    json_.kind() == Kind::array ? json_.items([this] { read_records(); }) : read_object(first);
  }

  void read_object(bool first) {
    line_ += std::ranges::count(text_.substr(counted_, json_.position() - counted_), '\n');
    counted_ = json_.position();
    const std::size_t line = line_;
    const std::size_t before = count_;
    Value object{Value::Kind::object};
    object.items.reserve(6);
    bool wraps = false;
    json_.members([&](std::string_view name) {
      Value& member = add_member(object, name);
      if (is_token_list(member.key)) return json_.skip();
      if (!is_wrapper(member.key) || json_.kind() != Kind::array || asks(object)) return read_value(member);
      // Lists of cells stay, until the names of their columns are known.
      member.kind = Value::Kind::list;
      json_.items([&] { json_.kind() == Kind::object ? read_object(false) : read_value(member.items.emplace_back()); });
      wraps = true;
    });
    if (wraps && !asks(object) && !object.member("qas") && emit_kept_lists(object, line)) {
      wrapped_ = true;
      return reader_.wrapper(object, count_ - before);
    }
    const bool mrqa_header = object.member("header") && !asks(object) && object.items.size() <= 2;
    if (mrqa_header && !object.member("qas")) return;
    if (first && json_.done() && emit_frame(object)) return;
    emit(std::move(object), line);
  }

  // Records that share a line are told apart by counting them.
  void emit(Value fields, std::size_t line) {
    ++count_;
    const bool own_line = line > last_line_;
    last_line_ = line;
    reader_.record({std::move(fields), {own_line ? line : count_, own_line}});
  }

  // pandas' "split" layout, or records in a list of lists. Returns false if the lists are neither.
  bool emit_kept_lists(Value& object, std::size_t line) {
    const Value* columns = object.member("columns");
    for (Value& member : object.items) {
      if (!is_wrapper(member.key) || !member.is_list()) continue;
      if (!std::ranges::all_of(member.items, &Value::is_list)) return false;
      for (Value& cells : member.items) {
        if (!columns) {
          for (Value& record : cells.items) emit(std::move(record), line);
          continue;
        }
        if (cells.items.size() != columns->items.size()) {
          json_.fail(json_.position(), "a row with more or fewer cells than \"columns\" names", "save it again");
        }
        Value row{Value::Kind::object};
        for (std::size_t i = 0; i < cells.items.size(); ++i) {
          row.add_member(cell_text(columns->items[i]), std::move(cells.items[i]));
        }
        emit(std::move(row), 0);
      }
    }
    return true;
  }

  // A whole table as one object: pandas' "columns" and "index" layouts, or a list for each column.
  bool emit_frame(Value& frame) {
    std::vector<Value>& members = frame.items;
    if (members.empty()) return false;
    const auto numbered = [](const Value& object) {
      return !object.items.empty() && std::ranges::all_of(object.items, is_number, &Value::name);
    };
    const auto like_first = [&](const Value& member) {
      return member.kind == members[0].kind && member.items.size() == members[0].items.size() && !member.items.empty();
    };
    const bool objects = std::ranges::all_of(members, &Value::is_object);
    const bool by_column = objects ? asks(frame) || std::ranges::all_of(members, numbered)
                                   : asks(frame) && std::ranges::all_of(members, like_first);
    const auto is_row = [this](const Value& member) { return asks(member) && !is_wrapper(member.key); };
    const bool by_row = objects && (numbered(frame) || std::ranges::all_of(members, is_row));
    if (!by_column && !by_row) return false;
    for (Value& row : by_column && !numbered(frame) ? transposed(members) : std::move(members)) {
      // An index that is more than a count is the rows' ids.
      if (!row.name.empty() && !is_number(row.name) && !row.member("id")) {
        row.add_member("id", {Value::Kind::text, row.name});
      }
      emit(std::move(row), 0);
    }
    return true;
  }

  static std::vector<Value> transposed(std::vector<Value>& columns) {
    std::vector<Value> rows;
    std::unordered_map<std::string, std::size_t> row_of_index;
    for (Value& column : columns) {
      for (std::size_t i = 0; i < column.items.size(); ++i) {
        Value& cell = column.items[i];
        const std::size_t row = column.is_list() ? i : row_of_index.try_emplace(cell.name, rows.size()).first->second;
        if (row == rows.size()) rows.push_back({.kind = Value::Kind::object, .name = cell.name});
        rows[row].add_member(column.name, std::move(cell));
      }
    }
    return rows;
  }

  std::string_view text_;
  JsonCursor json_;
  const RecordReader& reader_;
  Names question_keys_;
  std::size_t count_ = 0;
  std::size_t counted_ = 0;  // bytes whose line ends are in line_
  std::size_t line_ = 1;
  std::size_t last_line_ = 0;
  bool wrapped_ = false;
};

}  // namespace

void read_json_records(std::string_view text, const std::string& origin, const RecordReader& reader) {
  JsonRecords(text, origin, reader).read();
}

}  // namespace outspan
