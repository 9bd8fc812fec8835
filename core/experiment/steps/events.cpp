#include "core/experiment/steps/events.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/experiment/record_json.h"

namespace outspan {

OUTSPAN_RECORD(Started, update, device)
OUTSPAN_RECORD(Updated, update, total, qa_loss, mlm_loss, lr, tokens_per_s, memory)
OUTSPAN_RECORD(Evaluated, update, data, dataset, questions, em, f1, mlm_loss, decoder, predictions)
OUTSPAN_RECORD(Progressed, activity, done, total, seconds_left)
OUTSPAN_RECORD(Noted, text, warning)
OUTSPAN_RECORD(Stopped, seconds, failure)

namespace {

// In the order of Event's alternatives.
constexpr std::array type_names = {"started", "updated", "evaluated", "progressed", "noted", "stopped"};
static_assert(type_names.size() == std::variant_size_v<Event>);

std::optional<Event> parse_event(const std::string& line) {
  try {
    const Json json = Json::parse(line);
    const auto type = std::ranges::find(type_names, json.at("type").get<std::string>());
    if (type == type_names.end()) return std::nullopt;
    return record_at<Event>(type - type_names.begin(), json);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool ends_mid_line(const Path& log) {
  std::ifstream file(log, std::ios::binary);
  return file.seekg(-1, std::ios::end) && file.get() != '\n';
}

}  // namespace

Path event_log(const Path& folder) {
  return folder / "events.jsonl";
}

void append_event(const Path& folder, const Event& event) {
  Json json{{"type", type_names[event.index()]}};
  std::visit([&](const auto& record) { to_json(json, record); }, event);
  const Path log = event_log(folder);
  // A full disk may have left half a line, which must not swallow this one.
  append_file(log, (ends_mid_line(log) ? "\n" : "") + json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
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
