#include "core/experiment/query.h"

#include "core/data/formats/limits.h"
#include "core/experiment/field_json.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::string text_of(const Json& line, const char* key) {
  if (!line.contains(key) || !line[key].is_string())
    throw InputError(strf("The line needs a \"{}\" that is text.", key));
  return line[key].get<std::string>();
}

PredictSettings changed_settings(const PredictSettings& defaults, const Json& changes) {
  if (!changes.is_object()) throw InputError(R"("settings" must be an object, such as {"candidates": 3}.)");
  const Names keys = field_keys<PredictSettings>();
  for (const auto& [key, value] : changes.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw InputError(strf("'{}' is not a setting; {}", key, suggest(key, keys)));
  }
  PredictSettings settings = defaults;
  for_each_field(settings, [&](const Field& field, auto& member) {
    try {
      if (changes.contains(field.key)) field_from_json(field, changes[field.key], member);
    } catch (const InputError& error) {
      throw InputError(strf("{}: {}", field.key, error.what()));
    }
  });
  return settings;
}

}  // namespace

Dataset Query::dataset() const {
  Dataset single{.name = "the question", .passages = {{.text = passage}}, .questions = {{.id = "1", .text = question}}};
  for (const Span span : gold) {
    single.questions[0].answers.push_back(
        {std::string(span.of(passage)), span.size() > 0 ? std::optional(span) : std::nullopt});
  }
  return single;
}

Json query_to_json(const Query& query) {
  Json line{{"question", query.question}, {"passage", query.passage}, {"settings", settings_to_json(query.settings)}};
  line["settings"]["candidates"] = query.settings.candidates;  // serve gives fewer by default
  const Offsets offsets(query.passage);
  for (const Span span : query.gold) line["gold"].push_back(span_to_json(span, offsets));
  return line;
}

Query query_from_json(const Json& line, const PredictSettings& defaults) {
  if (!line.is_object()) throw InputError(R"(A line must be an object with "id", "question" and "passage".)");
  Query query{text_of(line, "question"), text_of(line, "passage"), defaults};
  if (trimmed(query.question).empty()) throw InputError("The question is empty.");
  if (count_code_points(query.passage) > max_passage_characters) {
    throw InputError(
        strf("The passage has more than {} characters; use 'outspan ask' for long documents.", max_passage_characters));
  }
  if (line.contains("settings")) query.settings = changed_settings(defaults, line["settings"]);
  if (line.contains("gold")) {
    const Offsets offsets(query.passage);
    for (const Json& span : line["gold"]) query.gold.push_back(span_from_json(span, offsets));
  }
  return query;
}

Json target_to_json(const ExplainTarget& target, std::string_view passage) {
  const Offsets offsets(passage);
  Json json = Json::object();
  if (target.answer) json["answer"] = span_to_json(*target.answer, offsets);
  if (target.over) json["over"] = span_to_json(*target.over, offsets);
  return json;
}

ExplainTarget target_from_json(const Json& json, std::string_view passage) {
  if (!json.is_object()) throw InputError(R"("explain" must be an object: {} explains the best answer.)");
  const Offsets offsets(passage);
  const auto span = [&](const char* key) {
    return json.contains(key) ? std::optional(span_from_json(json[key], offsets)) : std::nullopt;
  };
  return {span("answer"), span("over")};
}

Json answers_to_json(const Prediction& prediction, const Query& query) {
  const Offsets offsets(query.passage);
  Json line{{"answers", Json::array()}};
  for (const Candidate& candidate : prediction.candidates) {
    Json answer{{"text", candidate.text}};
    answer.update(span_to_json(candidate.span.value_or(Span{}), offsets));
    answer["probability"] = candidate.probability.value_or(0);
    line["answers"].push_back(std::move(answer));
  }
  if (!query.gold.empty()) line["gold_out_of_reach"] = prediction.gold_out_of_reach;
  return line;
}

Prediction answers_from_json(const Json& line, std::string_view passage) {
  const Offsets offsets(passage);
  Prediction prediction{.gold_out_of_reach = line.value("gold_out_of_reach", false)};
  for (const Json& answer : line.at("answers")) {
    const Span span = span_from_json(answer, offsets);
    prediction.candidates.push_back({std::string(span.of(passage)),
                                     span.size() > 0 ? std::optional(span) : std::nullopt,
                                     answer.at("probability").get<float>()});
  }
  return prediction;
}

}  // namespace outspan
