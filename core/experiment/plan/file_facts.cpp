#include "core/experiment/plan/file_facts.h"

#include <map>
#include <mutex>
#include <set>

#include "core/base/hash.h"
#include "core/data/read.h"

namespace outspan {
namespace {

template <class Value>
Value remembered(const Path& file, Value (*compute)(const Path&)) {
  static std::mutex guard;
  static std::map<std::tuple<Path, std::uintmax_t, fs::file_time_type>, Value> known;
  std::error_code unknown;  // `compute` gives the better message
  const auto key = std::tuple(file, fs::file_size(file, unknown), fs::last_write_time(file, unknown));
  const std::scoped_lock lock(guard);
  const auto found = known.find(key);
  return found != known.end() ? found->second : known.emplace(key, compute(file)).first->second;
}

DataFacts count(const Path& file) {
  constexpr double bytes_per_token = 4.4;
  constexpr double window = 384;
  constexpr double overlap = 128;
  const Dataset dataset = read_dataset(file);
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
  return facts;
}

}  // namespace

std::string remembered_sha256(const Path& file) {
  return remembered(file, sha256_of_file);
}

DataFacts data_facts(const Path& file) {
  return remembered(file, count);
}

}  // namespace outspan
