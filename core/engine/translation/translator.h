#pragma once

#include <c10/core/Device.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/reporter.h"
#include "core/engine/translation/vocabulary.h"

namespace outspan::translation {

struct Network;

struct Task {
  std::string from, to;  // languages, by their English names
  int beams = 4;
  std::optional<double> temperature;  // samples instead of searching
  std::uint64_t seed = 0;
};

// A text, and which of its translations is wanted: the search's next best, or another draw.
struct Wanted {
  std::string text;
  int variant = 0;
};

// A Marian or T5 model. Its weights are loaded only when the cache lacks a translation.
class Translator {
 public:
  Translator(Path folder, c10::Device device);
  ~Translator();

  const Vocabulary& vocabulary() const { return vocabulary_; }
  // A translation is empty where the model could not spell the text, or never came to an end.
  std::vector<std::string> translate(const std::vector<Wanted>& texts, const Task& task, const Reporter& reporter);

 private:
  const Network& network();
  std::optional<std::vector<std::int64_t>> source_of(const std::string& text, const Task& task) const;

  Path folder_;
  c10::Device device_;
  Vocabulary vocabulary_;
  std::string fingerprint_;
  std::unique_ptr<Network> network_;
};

}  // namespace outspan::translation
