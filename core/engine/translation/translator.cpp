#include "core/engine/translation/translator.h"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/out_of_memory.h"
#include "core/engine/translation/search.h"
#include "core/engine/translation/translation_cache.h"

namespace outspan::translation {
namespace {

// Raise it when a change here would translate a text differently, so that older caches are left aside.
constexpr int cache_version = 1;

struct Job {
  std::string key;
  Tokens source;
};

std::string key_of(const Wanted& wanted, const Task& task) {
  return task.temperature ? strf("{} {}", wanted.variant, wanted.text) : wanted.text;
}

TranslationCache::Entries translate_batch(const Network& network, const Vocabulary& vocabulary,
                                          std::span<const Job> jobs, const Task& task) {
  std::vector<Tokens> sources;
  std::vector<Random> randoms;
  for (const Job& job : jobs) {
    sources.emplace_back(job.source).push_back(network.end_token);
    randoms.emplace_back(task.seed, job.key);  // by text, so that a draw does not depend on its batch
  }
  auto found = task.temperature ? sample(network, sources, *task.temperature, randoms)
                                : beam_search(network, sources, task.beams);
  TranslationCache::Entries entries;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    std::vector<std::string>& texts = entries[jobs[i].key];
    for (Hypothesis& hypothesis : found[i]) {
      if (hypothesis.tokens.back() != network.end_token) continue;
      hypothesis.tokens.pop_back();
      if (const auto text = vocabulary.decode(hypothesis.tokens)) texts.push_back(*text);
    }
  }
  return entries;
}

}  // namespace

Translator::Translator(Path folder, c10::Device device)
    : folder_(std::move(folder)), device_(device), vocabulary_(folder_) {
  for (const Path& file : vocabulary_.files()) fingerprint_ += sha256_of_file(file);
  for (const char* name : {"config.json", "model.safetensors"}) fingerprint_ += sha256_of_file(folder_ / name);
}

Translator::~Translator() = default;

const Network& Translator::network() {
  if (!network_) {
    network_ = must_fit("The translator in " + folder_.string(), "name smaller models as forward and backward",
                        [&] { return std::make_unique<Network>(load_network(folder_, device_)); });
  }
  if (std::ssize(vocabulary_) > network_->embeddings.size(0)) {
    throw InputError(strf("The vocabulary in {} is larger than its model's; download or save the translator again.",
                          folder_.string()));
  }
  return *network_;
}

std::optional<Tokens> Translator::source_of(const std::string& text, const Task& task) const {
  if (vocabulary_.takes_prompt()) return vocabulary_.encode(strf("translate {} to {}: {}", task.from, task.to, text));
  auto source = vocabulary_.encode(text);
  // A Marian model with several target languages takes the code of one first.
  const auto language = vocabulary_.id_of(">>" + task.to + "<<");
  if (source && language) source->insert(source->begin(), *language);
  return source;
}

std::vector<std::string> Translator::translate(const std::vector<Wanted>& texts, const Task& task,
                                               const Reporter& reporter) {
  const std::string method =
      task.temperature ? strf("sample {} {}", *task.temperature, task.seed) : strf("search {}", task.beams);
  TranslationCache cache(strf("{} {} {} {} {}", cache_version, fingerprint_, task.from, task.to, method), reporter);

  std::vector<Job> jobs;
  std::unordered_set<std::string> seen;
  std::int64_t total = 0;
  for (const Wanted& wanted : texts) {
    std::string key = key_of(wanted, task);
    if (wanted.text.empty() || cache.entries().contains(key) || !seen.insert(key).second) continue;
    if (auto source = source_of(wanted.text, task)) {
      total += std::ssize(*source);
      jobs.push_back({std::move(key), std::move(*source)});
    }
  }
  // Texts of like length share a batch, so little of it is padding.
  std::ranges::stable_sort(jobs, std::greater{}, [](const Job& job) { return job.source.size(); });

  std::size_t batch = std::max(1, (device_.is_cpu() ? 128 : 512) / (task.temperature ? 1 : task.beams));
  Progress progress{"Translating into " + task.to, 0, total};
  for (std::size_t first = 0; first < jobs.size();) {
    progress.detail = strf("{} of {} sentences", first, jobs.size());
    reporter.progress(progress);
    const auto part = std::span(jobs).subspan(first, std::min(batch, jobs.size() - first));
    try {
      cache.add(translate_batch(network(), vocabulary_, part, task));
    } catch (const std::exception& error) {
      if (!is_out_of_memory(error)) throw;
      if (part.size() == 1) throw_does_not_fit("Translating one sentence", "lower beams or max_tokens", error);
      release_cached_blocks();
      batch = part.size() / 2;
      reporter.warn(strf("The device ran out of memory, so sentences are now translated {} at a time.", batch));
      continue;
    }
    first += part.size();
    for (const Job& job : part) progress.done += std::ssize(job.source);
  }
  if (!jobs.empty()) reporter.progress({progress.activity, total, total});

  std::vector<std::string> translations;
  for (const Wanted& wanted : texts) {
    const auto found = cache.entries().find(key_of(wanted, task));
    const bool any = found != cache.entries().end() && !found->second.empty();
    translations.push_back(any ? found->second[wanted.variant % found->second.size()] : "");
  }
  return translations;
}

}  // namespace outspan::translation
