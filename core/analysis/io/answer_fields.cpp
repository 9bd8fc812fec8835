#include "core/analysis/io/answer_fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/data/formats/csv.h"
#include "core/data/formats/limits.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

const std::map<AnswerField, Names>& field_names() {
  using enum AnswerField;
  static const std::map<AnswerField, Names> names = {
      {id, {"id", "qid", "question id", "uuid", "example id", "qas id"}},
      {prediction, {"predicted", "prediction", "prediction text", "predicted answer"}},
      {output,
       {"predicted text", "pred", "pred answer", "pred text", "model answer", "best span str", "output", "response",
        "model output", "model response", "model prediction", "generated answer", "generated text", "y pred",
        "hypothesis", "completion"}},
      {candidates, {"candidates", "nbest", "nbest predictions", "predictions", "preds", "predicted answers"}},
      {answer, {"answer", "answer text"}},
      {text, {"text"}},
      {answers, {"answers"}},
      {gold,
       {"gold", "gold answer", "gold answers", "label", "reference", "references", "ground truth", "true answer",
        "correct answer", "expected answer"}},
      {probability,
       {"probability", "probabilities", "prob", "confidence", "conf", "confidence score", "prediction score",
        "answer score", "score", "scores"}},
      {start, {"start", "start char", "offset answer start"}},
      {start_logit, {"start logit"}},
      {question, {"question", "query", "context", "passage", "paragraph", "paragraphs", "qas", "snippet"}},
      {detail,
       {"title",
        "dataset",
        "index",
        "unnamed: 0",
        "is impossible",
        "answer start",
        "answer end",
        "end",
        "end char",
        "start index",
        "end index",
        "end logit",
        "no answer probability",
        "null odds",
        "rank",
        "em",
        "exact",
        "exact match",
        "f1",
        "correct",
        "is correct",
        "note",
        "notes",
        "remarks",
        "comment",
        "comments"}},
      {run, {"model", "model name", "checkpoint", "run", "split", "language", "source"}},
      {wrapper, {"data", "results", "outputs"}},
      {columns, {"columns"}},
  };
  return names;
}

bool is_flag(std::string_view value) {
  const std::string word = lowercase(value);
  return word == "0" || word == "1" || word == "true" || word == "false";
}

}  // namespace

const Names& names_of_field(AnswerField field) {
  return field_names().at(field);
}

FieldMeaning meaning_of_field(std::string_view name) {
  static const auto by_key = [] {
    std::unordered_map<std::string, FieldMeaning> meanings;
    for (const auto& [field, names] : field_names()) {
      for (std::size_t rank = 0; rank < names.size(); ++rank) meanings[column_key(names[rank])] = {field, rank};
    }
    return meanings;
  }();
  const auto found = by_key.find(column_key(name));
  return found == by_key.end() ? FieldMeaning{} : found->second;
}

std::optional<std::size_t> find_field(std::span<const FieldMeaning> meanings, AnswerField field) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < meanings.size(); ++i) {
    if (meanings[i].field != field) continue;
    if (!best || meanings[i].rank < meanings[*best].rank) best = i;
  }
  return best;
}

std::optional<double> parse_score(std::string_view text) {
  text = trimmed(text);
  const bool percent = text.ends_with('%');
  if (percent) text = trimmed(text.substr(0, text.size() - 1));
  if (text.starts_with('+')) text.remove_prefix(1);
  std::string digits(text);
  std::ranges::replace(digits, ',', '.');
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
  return percent ? value / 100 : value;
}

std::optional<std::int64_t> parse_start(std::string_view text) {
  const std::optional<double> number = parse_score(text);
  if (!number || *number < 0 || *number > max_passage_characters) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

bool are_scores(std::span<const std::string_view> values) {
  // One or two answers may well be "0" or "1".
  constexpr std::size_t fewest_flags = 3;
  std::size_t present = 0;
  std::size_t flags = 0;
  std::size_t fractions = 0;
  for (const std::string_view written : values) {
    const std::string_view value = trimmed(written);
    if (value.empty() || lowercase(value) == "nan") continue;
    ++present;
    if (is_flag(value)) {
      ++flags;
    } else if (!parse_score(value)) {
      return false;
    } else if (value.find_first_of(".,-") != std::string_view::npos) {
      ++fractions;
    }
  }
  if (fractions == 0) return flags == present && flags >= fewest_flags;
  return 2 * (fractions + flags) > present;
}

}  // namespace outspan
