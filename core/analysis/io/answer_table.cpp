#include <algorithm>

#include "core/analysis/io/answer_fields.h"
#include "core/analysis/io/answer_readers.h"
#include "core/data/formats/csv.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using ColumnList = std::vector<std::size_t>;

class AnswerTable {
 public:
  AnswerTable(Table table, bool numbered_by_line, const std::string& origin)
      : origin_(origin), row_word_(numbered_by_line ? "line" : "row"), table_(std::move(table)) {
    for (const std::string& name : table_.header) meanings_.push_back(meaning_of_field(name));
    models_ = model_columns();
  }

  std::vector<AnswerSet> read(const std::string& file_name, const std::string& wanted) const {
    if (!wanted.empty()) return {read_model(named_column(wanted), file_name)};
    if (models_.empty()) {
      throw InputError(strf(
          "{} has no column of predictions, only ids, data or numbers; name the model's column Predicted.", origin_));
    }
    std::vector<AnswerSet> sets;
    sets.reserve(models_.size());
    for (const std::size_t column : models_) sets.push_back(read_model(column, file_name));
    return sets;
  }

 private:
  std::optional<std::size_t> find(AnswerField field) const { return find_field(meanings_, field); }

  std::vector<std::string_view> cells_of(std::size_t column) const {
    std::vector<std::string_view> cells;
    cells.reserve(table_.rows.size());
    for (const TableRow& row : table_.rows) cells.push_back(trimmed(row.cells[column]));
    return cells;
  }

  // The share of the cells that are numbers, among those that are not blank.
  double numeric_share(std::size_t column) const {
    std::vector<std::string_view> cells = cells_of(column);
    std::erase(cells, "");
    const auto numbers =
        std::ranges::count_if(cells, [](std::string_view cell) { return parse_score(cell).has_value(); });
    return cells.empty() ? 0 : static_cast<double>(numbers) / static_cast<double>(cells.size());
  }

  bool is_constant(std::size_t column) const {
    const std::vector<std::string_view> cells = cells_of(column);
    return cells.size() > 1 && std::ranges::count(cells, cells.front()) == std::ssize(cells);
  }

  bool may_be_a_model(std::size_t column) const {
    using enum AnswerField;
    if (table_.header[column].empty() || are_scores(cells_of(column))) return false;
    const AnswerField field = meanings_[column].field;
    if (field == run) return !is_constant(column);
    return field == unknown || field == output || field == candidates || field == text || field == wrapper;
  }

  // Beside answers in words, a column of nothing but numbers holds offsets, lengths or times.
  void drop_counts(ColumnList& columns) const {
    constexpr std::size_t fewest_rows = 3;
    ColumnList all_answers = columns;
    if (const auto answer = find(AnswerField::answer)) all_answers.push_back(*answer);
    const bool words = std::ranges::any_of(all_answers, [&](std::size_t c) { return numeric_share(c) < 0.5; });
    if (!words || table_.rows.size() < fewest_rows) return;
    std::erase_if(columns, [&](std::size_t column) { return numeric_share(column) == 1; });
  }

  // A confidence belongs to a model, so if it is next to "answer", or both come first, unknown columns are remarks.
  bool follow_scored_answer(const ColumnList& columns) const {
    const auto answer = find(AnswerField::answer);
    const auto score = find(AnswerField::probability);
    if (!answer || !score) return false;
    return std::ranges::all_of(columns, [&](std::size_t column) {
      const bool apart = *score == *answer + 1 || column > std::max(*answer, *score);
      return apart && meanings_[column].field == AnswerField::unknown;
    });
  }

  ColumnList model_columns() const {
    if (const auto predicted = find(AnswerField::prediction)) return {*predicted};
    ColumnList columns;
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      if (may_be_a_model(column)) columns.push_back(column);
    }
    drop_counts(columns);
    // A model's confidences are known by their name, even with a cell such as "N/A" among them.
    for (const std::size_t model : ColumnList(columns)) {
      if (const auto confidence = own_field(model, AnswerField::probability)) std::erase(columns, *confidence);
    }
    if (!columns.empty() && !follow_scored_answer(columns)) return columns;

    // With no model's column, "answer" is the prediction, unless the table is simply a dataset.
    const bool is_dataset = find(AnswerField::question) && !find(AnswerField::probability);
    if (const auto answer = find(AnswerField::answer); answer && !is_dataset) return {*answer};
    const auto other = find(AnswerField::answers) ? find(AnswerField::answers) : find(AnswerField::gold);
    if (other && table_.header.size() == 2) return {*other};
    return {};
  }

  std::size_t named_column(const std::string& wanted) const {
    const auto exact = std::ranges::find(table_.header, wanted);
    if (exact != table_.header.end()) return exact - table_.header.begin();
    if (const auto loose = table_.column({wanted})) return *loose;
    Names choices;
    for (const std::size_t column : models_) choices.push_back(table_.header[column]);
    throw InputError(strf("{} has no column '{}'; {}", origin_, wanted, suggest(wanted, choices)));
  }

  // "tuned confidence" or "confidence tuned".
  std::optional<std::size_t> own_field(std::size_t model, AnswerField field) const {
    Names own_names;
    for (const std::string& name : names_of_field(field)) {
      own_names.push_back(table_.header[model] + name);
      own_names.push_back(name + table_.header[model]);
    }
    return table_.column(own_names);
  }

  // The only model may also use plain "confidence".
  std::optional<std::size_t> field_of_model(std::size_t model, AnswerField field) const {
    if (const auto own = own_field(model, field)) return own;
    return models_ == ColumnList{model} ? find(field) : std::nullopt;
  }

  AnswerSet read_model(std::size_t column, const std::string& file_name) const {
    using enum AnswerField;
    const std::string& name = table_.header[column];
    if (std::ranges::count(table_.header, name) > 1) {
      throw InputError(strf("{} has two columns named '{}'; rename one.", origin_, name));
    }
    const AnswerField field = meanings_[column].field;
    const bool generic = field == prediction || field == answer || field == answers || field == gold;
    AnswerCollector collector(generic ? file_name : name);
    const std::size_t id_column = *find(id);
    const auto score_column = field_of_model(column, probability);
    const auto start_column = field_of_model(column, start);
    for (const TableRow& row : table_.rows) {
      const std::string row_id(trimmed(row.cells[id_column]));
      if (row_id.empty()) fail(row, "the id is empty; fill it in, or delete the row.");
      Offer offer{std::string(trimmed(row.cells[column]))};
      if (score_column) offer.score = parse_score(row.cells[*score_column]);
      if (start_column) offer.start = parse_start(row.cells[*start_column]);
      if (!collector.add(row_id, {std::move(offer)})) {
        fail(row, strf("the id '{}' has two different answers; keep one of them.", row_id));
      }
    }
    return collector.finish();
  }

  [[noreturn]] void fail(const TableRow& row, const std::string& fault) const {
    throw InputError(strf("{}, {} {}: {}", origin_, row_word_, row.line, fault));
  }

  const std::string& origin_;
  const char* row_word_;
  Table table_;
  std::vector<FieldMeaning> meanings_;
  ColumnList models_;
};

}  // namespace

std::vector<AnswerSet> read_answer_table(std::string_view text, const std::string& origin, const std::string& name,
                                         const std::string& column) {
  Table table = parse_table(text, origin, {names_of_field(AnswerField::id)});
  return read_answer_table(std::move(table), /*numbered_by_line=*/true, origin, name, column);
}

std::vector<AnswerSet> read_answer_table(Table table, bool numbered_by_line, const std::string& origin,
                                         const std::string& name, const std::string& column) {
  return AnswerTable(std::move(table), numbered_by_line, origin).read(name, column);
}

}  // namespace outspan
