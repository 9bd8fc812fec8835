#include "core/analysis/io/answer_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/analysis/io/answer_readers.h"
#include "core/data/formats/csv.h"
#include "core/data/formats/records.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::string extension_of(const Path& file) {
  return lowercase(file.extension().string());
}

bool holds_json(const Path& name, std::string_view content) {
  if (extension_of(name) == ".json" || extension_of(name) == ".jsonl") return true;
  return extension_of(name) != ".csv" && (content.starts_with('{') || content.starts_with('['));
}

}  // namespace

std::vector<AnswerSet> read_answer_sets(const std::string& file) {
  const auto [path, column] = split_answer_source(file);
  const std::string origin = path.string();
  const std::string bytes = read_data_bytes(path, "check that it holds predictions, or keep fewer candidates");
  const Path unpacked_name = extension_of(path) == ".gz" ? path.stem() : path.filename();
  const std::string model = unpacked_name.stem().string();
  std::string room;
  const std::string_view unpacked = unpack(bytes, path, room);
  const BinaryContainer* container = unpacked.empty() ? nullptr : binary_container(unpacked, path);
  if (container) return read_answer_container(*container, unpacked, path, model, column);

  const std::string_view text = utf8_text(unpacked, origin);
  const std::string_view content = trimmed(text);
  if (content.empty()) throw InputError(strf("{} is empty; name a file of predictions.", origin));
  if (!holds_json(unpacked_name, content)) return read_answer_table(text, origin, model, column);
  if (!column.empty()) throw InputError(strf("{} is JSON and has no columns; leave out '#{}'.", origin, column));
  std::vector<AnswerSet> sets;
  sets.push_back(read_answer_json(text, origin, model));
  return sets;
}

std::pair<Path, std::string> split_answer_source(const std::string& file) {
  std::error_code unknown;
  if (fs::exists(file, unknown)) return {file, ""};
  // Either part may itself hold a '#'.
  for (auto mark = file.find('#'); mark != std::string::npos; mark = file.find('#', mark + 1)) {
    if (fs::is_regular_file(file.substr(0, mark), unknown)) return {file.substr(0, mark), file.substr(mark + 1)};
  }
  return {file, ""};
}

AnswerSet read_answer_set(const std::string& file) {
  std::vector<AnswerSet> sets = read_answer_sets(file);
  if (sets.size() == 1) return std::move(sets.front());
  Names names;
  for (const AnswerSet& set : sets) names.push_back(set.name);
  throw InputError(
      strf("{} holds several models ({}); pick one, as in '{}#{}'.", file, join(names, "and"), file, names.front()));
}

void add_answers(AnswerSet& set, const Dataset& dataset, const Predictions& predictions) {
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    const std::string& id = dataset.questions[i].id;
    if (!set.by_id.emplace(id, predictions.at(i)).second) {
      throw InputError(strf("{} shares the id '{}' with another dataset; write one file of answers for each dataset.",
                            dataset.name, id));
    }
  }
}

void check_answer_file_name(const Path& file) {
  if (extension_of(file) == ".json" || extension_of(file) == ".csv") return;
  throw InputError(strf("{} does not say which format to write; end the name in .json or .csv.", file.string()));
}

void write_answer_set(const Path& file, const AnswerSet& set) {
  check_answer_file_name(file);
  std::string csv = csv_row({"Id", "Predicted"});
  auto object = nlohmann::json::object();
  const bool as_csv = extension_of(file) == ".csv";
  for (const auto& [id, prediction] : set.by_id) {
    if (prediction.missing()) continue;
    if (as_csv) {
      csv += csv_row({id, prediction.candidates.front().text});
    } else {
      object[id] = prediction.candidates.front().text;
    }
  }
  write_file(file, as_csv ? csv : object.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace outspan
