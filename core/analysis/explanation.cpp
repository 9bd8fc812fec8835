#include "core/analysis/explanation.h"

#include <cmath>

#include "core/base/error.h"

namespace outspan {
namespace {

Json words_to_json(const std::vector<WordWeight>& words, const Offsets& offsets) {
  Json list = Json::array();
  for (const WordWeight& word : words) {
    list.push_back(span_to_json(word.span, offsets));
    list.back()["weight"] = std::round(word.weight * 1e6) / 1e6;
  }
  return list;
}

std::vector<WordWeight> words_from_json(const Json& list, const Offsets& offsets) {
  std::vector<WordWeight> words;
  for (const Json& word : list) words.push_back({span_from_json(word, offsets), word.at("weight").get<float>()});
  return words;
}

}  // namespace

Json span_to_json(Span span, const Offsets& offsets) {
  return {{"start", offsets.code_point_of_byte(span.begin)}, {"end", offsets.code_point_of_byte(span.end)}};
}

Span span_from_json(const Json& json, const Offsets& offsets) {
  const auto offset = [&](const char* key) -> std::int64_t {
    return json.contains(key) && json[key].is_number_integer() ? json[key].get<std::int64_t>() : -1;
  };
  const std::int64_t start = offset("start");
  const std::int64_t end = offset("end");
  if (start < 0 || end < start || offsets.code_point_of_byte(offsets.byte_of_code_point(end)) != end) {
    throw InputError("A span needs a start and an end, in that order, that count code points within its text.");
  }
  return {offsets.byte_of_code_point(start), offsets.byte_of_code_point(end)};
}

Json explanation_to_json(const Explanation& explanation, std::string_view question, std::string_view passage) {
  const Offsets offsets(passage);
  const auto with_text = [&](Span span) {
    Json answer{{"text", span.of(passage)}};
    answer.update(span_to_json(span, offsets));
    return answer;
  };
  Json json{{"answer", with_text(explanation.answer)}};
  if (explanation.over) json["over"] = with_text(*explanation.over);
  json["passage"] = words_to_json(explanation.passage, offsets);
  json["question"] = words_to_json(explanation.question, Offsets(question));
  return json;
}

Explanation explanation_from_json(const Json& json, std::string_view question, std::string_view passage) try {
  const Offsets offsets(passage);
  return {span_from_json(json.at("answer"), offsets),
          json.contains("over") ? std::optional(span_from_json(json["over"], offsets)) : std::nullopt,
          words_from_json(json.at("passage"), offsets), words_from_json(json.at("question"), Offsets(question))};
} catch (const Json::exception&) {
  throw InputError("The explanation is damaged; ask for it again.");
}

}  // namespace outspan
