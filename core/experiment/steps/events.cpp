#include "core/experiment/steps/events.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/experiment/record_json.h"

namespace outspan {

OUTSPAN_RECORD(Started, update, device)
OUTSPAN_RECORD(Updated, update, total, lr, tokens_per_s, memory)
OUTSPAN_RECORD(AnswerRules, max_answer_tokens, may_abstain, no_answer_threshold, readings)
OUTSPAN_RECORD(PartScores, questions, em, f1)
OUTSPAN_RECORD(Evaluated, update, data, dataset, questions, em, f1, decoder, predictions, tokens, rules, answerable,
               unanswerable)
OUTSPAN_RECORD(Progressed, activity, done, total, seconds_left)
OUTSPAN_RECORD(Noted, text, warning)
OUTSPAN_RECORD(Stopped, seconds, failure)

namespace {

// In the order of Event's alternatives.
constexpr std::array type_names = {"started", "updated", "evaluated", "progressed", "noted", "stopped"};
static_assert(type_names.size() == std::variant_size_v<Event>);

template <class Record>
void put_record(Json& json, const Record& record) {
  to_json(json, record);
  if constexpr (requires { record.metrics; }) {
    for (const auto& [name, value] : record.metrics) json[name] = value;
  }
}

template <class Record>
void get_metrics(const Json& json, Record& record) {
  if constexpr (requires { record.metrics; }) {
    for (const MetricFacts& metric : all_metrics()) {
      const auto found = json.find(metric.name);
      if (found != json.end() && found->is_number()) record.metrics[metric.name] = found->template get<double>();
    }
  }
}

// A dataset without unanswerable questions counts whole among the answerable ones.
void pool_apart(std::span<const Evaluated> evaluations, Evaluated& whole) {
  const auto add = [](PartScores& means, const PartScores& more) {
    if (more.questions == 0) return;
    means.questions += more.questions;
    const double share = static_cast<double>(more.questions) / static_cast<double>(means.questions);
    means.em += share * (more.em - means.em);
    means.f1 += share * (more.f1 - means.f1);
  };
  PartScores answerable;
  PartScores unanswerable;
  for (const Evaluated& part : evaluations) {
    if (!part.em || !part.f1) continue;
    add(answerable, part.answerable.value_or(PartScores{part.questions, *part.em, *part.f1}));
    add(unanswerable, part.unanswerable.value_or(PartScores{}));
  }
  if (unanswerable.questions == 0) return;
  whole.answerable = answerable;
  whole.unanswerable = unanswerable;
}

bool ends_mid_line(const Path& log) {
  std::ifstream file(log, std::ios::binary);
  return file.seekg(-1, std::ios::end) && file.get() != '\n';
}

}  // namespace

std::optional<double> Metrics::value(const std::string& name) const {
  const auto found = find(name);
  return found == end() ? std::nullopt : std::optional(found->second);
}

double Metrics::sum() const {
  double total = 0;
  for (const auto& [name, value] : *this) total += value;
  return total;
}

std::string Metrics::text() const {
  std::string text;
  for (const MetricFacts& metric : all_metrics()) {
    if (contains(metric.name)) text += strf("{}{} {:.4f}", text.empty() ? "" : ", ", metric.label, at(metric.name));
  }
  return text;
}

Evaluated pooled(std::span<const Evaluated> evaluations) {
  Evaluated whole;
  for (const Evaluated& part : evaluations) {
    if (part.em && part.f1) {
      whole.questions += part.questions;
      whole.em = whole.em.value_or(0) + *part.em * static_cast<double>(part.questions);
      whole.f1 = whole.f1.value_or(0) + *part.f1 * static_cast<double>(part.questions);
    }
    if (part.metrics.empty()) continue;
    const std::int64_t tokens = std::max<std::int64_t>(part.tokens, 1);
    whole.tokens += tokens;
    for (const auto& [name, mean] : part.metrics) whole.metrics[name] += mean * static_cast<double>(tokens);
  }
  if (whole.questions > 0) {
    *whole.em /= static_cast<double>(whole.questions);
    *whole.f1 /= static_cast<double>(whole.questions);
  }
  for (auto& [name, sum] : whole.metrics) sum /= static_cast<double>(whole.tokens);
  pool_apart(evaluations, whole);
  return whole;
}

std::optional<double> selection_score(const Evaluated& evaluation) {
  if (evaluation.f1 || evaluation.metrics.empty()) return evaluation.f1;
  return -evaluation.metrics.sum();
}

std::string event_line(const Event& event) {
  Json json{{"type", type_names[event.index()]}};
  std::visit([&](const auto& record) { put_record(json, record); }, event);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Event> parse_event(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    const auto type = std::ranges::find(type_names, json.at("type").get<std::string>());
    if (type == type_names.end()) return std::nullopt;
    auto event = record_at<Event>(type - type_names.begin(), json);
    std::visit([&](auto& record) { get_metrics(json, record); }, event);
    return event;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Path event_log(const Path& folder) {
  return folder / "events.jsonl";
}

void append_event(const Path& folder, const Event& event) {
  const Path log = event_log(folder);
  // A full disk may have left half a line, which must not swallow this one.
  append_file(log, (ends_mid_line(log) ? "\n" : "") + event_line(event) + '\n');
}

EventBatch read_events(const Path& folder, std::uintmax_t offset) {
  EventBatch batch{.offset = offset};
  std::ifstream file(event_log(folder), std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  for (std::string line; std::getline(file, line) && !file.eof();) {
    batch.offset += line.size() + 1;
    if (auto event = parse_event(line)) batch.events.push_back(std::move(*event));
  }
  return batch;
}

History read_history(const Path& folder) {
  History history;
  for (Event& event : read_events(folder).events) {
    if (const auto* started = std::get_if<Started>(&event)) {
      const auto lost = [&](const auto& point) { return point.update > started->update; };
      std::erase_if(history.updates, lost);
      std::erase_if(history.evaluations, lost);
    } else if (const auto* updated = std::get_if<Updated>(&event)) {
      history.updates.push_back(*updated);
    } else if (auto* evaluated = std::get_if<Evaluated>(&event)) {
      std::erase_if(history.evaluations, [&](const Evaluated& old) {
        return old.update == evaluated->update && old.data == evaluated->data;
      });
      history.evaluations.push_back(std::move(*evaluated));
    } else if (const auto* stopped = std::get_if<Stopped>(&event)) {
      history.seconds += stopped->seconds;
    }
  }
  return history;
}

}  // namespace outspan
