#include "core/experiment/plan/file_facts.h"

#include <map>
#include <mutex>
#include <set>

#include "core/base/hash.h"
#include "core/data/read.h"

namespace outspan {
namespace {

// Each `Compute` has a memory of its own.
template <class Compute>
auto remembered(const std::vector<Path>& files, const DatasetOptions& options, Compute compute) {
  using Stamps = std::vector<std::tuple<Path, std::uintmax_t, fs::file_time_type>>;
  static std::mutex guard;
  static std::map<std::pair<Stamps, std::string>, std::invoke_result_t<Compute>> known;
  std::pair key(Stamps(), Json(options).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::error_code unknown;  // `compute` gives the better message
  for (const Path& file : files) {
    key.first.emplace_back(file, fs::file_size(file, unknown), fs::last_write_time(file, unknown));
  }
  const std::scoped_lock lock(guard);
  const auto found = known.find(key);
  return found != known.end() ? found->second : known.emplace(key, compute()).first->second;
}

std::string hash_of_questions(const Dataset& dataset) {
  Hasher hasher;
  const auto add = [&](const Json& part) { hasher.add(part.dump()); };
  for (const Passage& passage : dataset.passages) add(Json::array({passage.title, passage.text}));
  for (const Question& question : dataset.questions) {
    add(Json::array({question.id, question.text, question.passage, question.unanswerable}));
    for (const auto& [text, span] : question.answers) add(Json::array({text, span ? std::int64_t{span->begin} : -1}));
  }
  return hasher.finish();
}

DataFacts count(const Path& file, const DatasetOptions& options) {
  constexpr double bytes_per_token = 4.4;
  constexpr double window = 384;
  constexpr double overlap = 128;
  const auto [dataset, report] = check_dataset(file, options);
  DataFacts facts{.questions = std::ssize(dataset.questions)};
  std::set<std::string_view> passages;
  for (const Question& question : dataset.questions) {
    const double tokens =
        static_cast<double>(dataset.passage_of(question).size() + question.text.size()) / bytes_per_token;
    facts.tokens +=
        static_cast<std::int64_t>(tokens + std::max(0.0, tokens - window) * overlap / (window - overlap)) + 3;
    facts.labelled += question.labelled() ? 1 : 0;
    passages.insert(dataset.passage_of(question));
  }
  facts.passages = std::ssize(passages);
  if (report.revised) facts.reading = hash_of_questions(dataset);
  return facts;
}

}  // namespace

std::string remembered_sha256(const Path& file) {
  return remembered({file}, {}, [&] { return sha256_of_file(file); });
}

DataFacts data_facts(const Path& file, const DatasetOptions& options) {
  return remembered({file}, options, [&] { return count(file, options); });
}

std::vector<DatasetOptions> remembered_options_for(const std::vector<Path>& files, const DatasetOptions& shared) {
  return remembered(files, shared, [&] { return options_for(files, shared); });
}

}  // namespace outspan
