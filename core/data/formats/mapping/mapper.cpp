#include "core/data/formats/mapping/mapper.h"

#include <algorithm>
#include <unordered_map>

#include "core/data/formats/csv.h"
#include "core/data/formats/mapping/chosen.h"
#include "core/data/formats/mapping/leftovers.h"
#include "core/data/formats/mapping/question_reader.h"

namespace outspan {
namespace {

constexpr std::size_t max_shapes = 256;
constexpr std::size_t max_named_columns = 12;

std::string quoted_list(Names names, std::size_t most, std::string_view last_word) {
  const bool more = names.size() > most;
  names.resize(std::min(names.size(), most));
  for (std::string& name : names) name = strf("'{}'", excerpt(name));
  if (more) names.emplace_back("others");
  return join(names, last_word);
}

bool is_table_row(const Record& record) {
  return !record.fields.items.empty() && record.fields.items.front().kind == Value::Kind::cell;
}

class Mapper {
 public:
  Mapper(const Path& file, const Columns& chosen) : file_(file), chosen_(chosen), builder_(file) {}

  CheckedDataset read(std::string_view bytes) {
    RecordReader reader = reader_for(chosen_);
    reader.record = [this](const Record& record) { add_record(record); };
    reader.wrapper = [this](const Value& wrapper, std::size_t records) { close_wrapper(wrapper, records); };
    reader.warn = [this](const std::string& warning) { warnings_.push_back(warning); };
    reader.begin = [this](const Container& container) { container_ = container; };
    read_records(bytes, file_, reader);

    CheckedDataset checked = builder_.finish(/*empty_means_unanswerable=*/rows_ || version_2_);
    checked.dataset.language = language_;
    DataReport& report = checked.report;
    report.format = format();
    report.layout = layout_;
    report.columns = reader_.used();
    report.revised = report.revised || container_.revised || reader_.revised() || deep_;
    report.warnings = std::move(warnings_);
    if (!row_per_record_) report.row_questions.clear();
    advise(checked);
    return checked;
  }

 private:
  bool is_json() const { return container_.format == "JSON"; }

  std::string format() const {
    if (!is_json()) return container_.format;
    return reader_.met_mrqa() ? "MRQA" : rows_ ? "JSON rows" : version_2_ ? "SQuAD 2.0" : "SQuAD";
  }

  // Records with the same keys share a mapping.
  Mapping& mapping_of(const Value& fields) {
    const QuestionScope scope = find_question_scope(fields, chosen_);
    shape_.clear();
    for (const Value& member : fields.items) (shape_ += member.key) += member.kind == Value::Kind::null ? '\0' : '\1';
    for (const Value* member : scope) (shape_ += member->key) += member->items.empty() ? '\2' : '\3';
    if (const auto known = mappings_.find(shape_); known != mappings_.end()) return known->second;
    if (mappings_.size() == max_shapes) mappings_.clear();
    Mapping& mapping = mappings_[shape_] = map_record(fields, scope, chosen_, is_json());
    if (mapping.layout) layout_ = mapping.layout->name;
    // The first release went down only these.
    deep_ = deep_ || std::ranges::any_of(mapping.scope, [](const std::string& key) {
              return key != "qas" && key != "data" && key != "row";
            });
    return mapping;
  }

  void add_record(const Record& record) try {
    first_passages_.push_back(builder_.passage_count());
    note_version(record.fields);
    Mapping& mapping = mapping_of(record.fields);
    objects_.assign(1, &record.fields);
    std::size_t passages = 0;
    descend(mapping, mapping.passage_depth, [&] {
      add_passage(mapping, record);
      ++passages;
    });
    row_per_record_ = row_per_record_ && passages == 1 && !mapping.grouped;
  } catch (const RecordFault& fault) {
    throw InputError(strf("{} has {} at {}; {}.", file_.string(), fault.what(), record.place.text(), fault.remedy));
  }

  // Calls visit() for each object that the scope leads to at this depth.
  void descend(const Mapping& mapping, std::size_t depth, const std::function<void()>& visit) {
    if (objects_.size() > depth) return visit();
    const std::string& key = mapping.scope[objects_.size() - 1];
    const Value* inner = objects_.back()->member(key);
    if (!inner) throw RecordFault(strf("an entry without \"{}\"", key), "add it");
    for (const Value& object : inner->is_list() ? std::span(inner->items) : std::span(inner, 1)) {
      objects_.push_back(&object);
      descend(mapping, depth, visit);
      objects_.pop_back();
    }
  }

  void add_passage(Mapping& mapping, const Record& record) {
    std::optional<Passage> passage = reader_.passage(mapping, objects_);
    if (!passage) refuse_without(ColumnRole::passage, mapping, record);
    leftovers_.observe(record.fields, passage->text);
    std::vector<RawQuestion> questions;
    descend(mapping, mapping.scope.size(), [&] {
      std::optional<RawQuestion> question = reader_.question(mapping, objects_, passage->text);
      if (!question) refuse_without(ColumnRole::question, mapping, record);
      question->place = record.place;
      questions.push_back(std::move(*question));
    });
    if (mapping.grouped) return builder_.add_paragraph(std::move(*passage), std::move(questions));
    rows_ = true;
    for (RawQuestion& question : questions) {
      if (question.text.empty() && is_table_row(record)) throw RecordFault("no question", "add one, or delete the row");
      builder_.add_row(*passage, std::move(question));
    }
  }

  [[noreturn]] void refuse_without(ColumnRole role, Mapping& mapping, const Record& record) {
    const std::string usual = role == ColumnRole::passage ? "context" : "question";
    if (reader_.used().contains(role) || chosen_.contains(role)) {
      const std::string id = reader_.id(mapping, objects_);
      throw RecordFault(strf("an entry {}without \"{}\"", id.empty() ? "" : strf("with the id '{}' but ", id),
                             chosen_.contains(role) ? chosen_.at(role).front() : reader_.used().at(role).front()),
                        "add it, or delete the entry");
    }
    Names paths;
    add_paths(record.fields, paths);
    std::erase_if(paths, [&](const std::string& path) {
      const Value* member = record.fields.member(column_key(path));
      return member && member->kind == Value::Kind::null;
    });
    // A header speaks for every row, but a record without one may be alone in lacking the value.
    const bool headed = is_table_row(record);
    const std::string lack =
        headed ? "column named " + usual : strf("value named {} at {}", usual, record.place.text());
    const std::string present = paths.empty() ? "" : ", only " + quoted_list(paths, max_named_columns, "and");
    throw InputError(strf(
        "{0} has no {1}{2}; {3}say which holds the {4} with --column {4}=COLUMN, or with Columns in the Data view.",
        file_.string(), lack, present, headed ? "" : "add it there, or ", name_of(role)));
  }

  void note_version(const Value& object) {
    if (const Value* version = object.member("version"); version && version->kind == Value::Kind::text) {
      version_2_ = version->text == "v2.0" || version->text == "2.0";
    }
  }

  void close_wrapper(const Value& wrapper, std::size_t records) {
    note_version(wrapper);
    if (const Value* language = wrapper.member("scoringlanguage")) language_ = language->text;
    const auto chosen = chosen_.find(ColumnRole::title);
    const Value* title = wrapper.member(chosen == chosen_.end() ? "title" : column_key(chosen->second.front()));
    if (!title || title->text.empty() || records == 0) return;
    reader_.note_use(ColumnRole::title, title->name);
    builder_.set_titles(first_passages_[first_passages_.size() - records], title->text);
  }

  void advise(CheckedDataset& checked) const {
    DataReport& report = checked.report;
    std::size_t answers = 0;
    for (const Question& question : checked.dataset.questions) answers += question.answers.size();
    const bool misplaced = 2 * report.counts.unplaced > answers && !chosen_.contains(ColumnRole::answer);
    const Names left = leftovers_.like_answers(report.columns);
    const auto like_offsets = [](const std::string& path) {
      return column_key(path).find("start") != std::string::npos;
    };
    if (answers > 0 && !misplaced) {
      const auto column = std::ranges::find_if(left, like_offsets);
      if (!rows_ || column == left.end() || report.columns.contains(ColumnRole::start)) return;
      report.warnings.push_back(
          strf("'{0}' has no role. If it holds the answers' offsets, give --column start={0}.", *column));
      return;
    }
    if (left.empty() || report.counts.unanswerable == report.counts.questions) return;
    const bool offsets = like_offsets(left.front());
    report.warnings.push_back(
        strf("{}, and {} {} no role. If the answers are there, give --column {}, or choose Columns in the Data view.",
             misplaced ? "Most answers are not in their passages" : "No answers were read", quoted_list(left, 3, "and"),
             left.size() == 1 ? "has" : "have",
             offsets ? strf("start={} --column end=COLUMN", left.front()) : "answer=" + left.front()));
  }

  const Path& file_;
  const Columns& chosen_;
  DatasetBuilder builder_;
  QuestionReader reader_;
  Leftovers leftovers_;
  Container container_;
  std::unordered_map<std::string, Mapping> mappings_;
  std::string shape_;
  QuestionReader::Objects objects_;
  std::vector<std::size_t> first_passages_;  // for each record, how many passages came before it
  Names warnings_;
  std::string layout_;
  std::string language_;  // as write_squad records it
  bool rows_ = false;
  bool row_per_record_ = true;
  bool version_2_ = false;
  bool deep_ = false;
};

}  // namespace

CheckedDataset map_records(std::string_view bytes, const Path& file, const Columns& chosen) {
  return Mapper(file, chosen).read(bytes);
}

}  // namespace outspan
