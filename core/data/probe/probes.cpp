#include "core/data/probe/probes.h"

#include "core/data/subset.h"
#include "core/text/segments.h"

namespace outspan {

Dataset probe_dataset(const Dataset& dataset, const Probe& probe) {
  if (probe.name != "short-question") throw InputError(strf("'{}' is not a test; use short-question.", probe.name));
  constexpr std::size_t kept_words = 3;
  Dataset edited = dataset;
  std::vector<bool> keep;
  for (Question& question : edited.questions) {
    const std::vector<Span> words = word_spans(question.text);
    keep.push_back(words.size() > kept_words);
    if (keep.back()) question.text.resize(words[kept_words - 1].end);
    question.source_id = question.id;
    question.id += "-" + probe.name;
  }
  return keep_questions(edited, keep);
}

}  // namespace outspan
