#include "core/data/probe/probes.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <map>
#include "core/data/probe/probed_question.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

struct BuiltInProbe {
  const char* name;
  ProbeEdit* edit;
  const char* does;
};

constexpr auto built_in = std::to_array<BuiltInProbe>({
    {"typos", add_typos, "A typo in about one of the question's six words"},
    {"lower-case", lower_case, "Question and passage in lower case"},
    {"swap-names", swap_names, "People's names swapped for others, in question, passage and answers alike"},
    {"distractor", add_distractor, "A sentence added that resembles the question but does not answer it"},
    {"move-sentence", move_answer_sentence, "The answer's sentence moved to the passage's other end"},
    {"short-question", cut_question, "The question cut to its first three words; the answer should change"},
    {"remove-sentence", remove_answer_sentence, "The answer's sentence removed; the model should abstain"},
});

std::function<ProbeEdit> edit_of(const Probe& probe) {
  if (probe.rule) {
    return [rewriter = rewriter_of(*probe.rule), in = probe.rule->in](ProbedQuestion& probed) {
      probed.rewrite(rewriter, in);
    };
  }
  Names names;
  for (const BuiltInProbe& test : built_in) {
    if (names.emplace_back(test.name) == probe.name) return test.edit;
  }
  throw InputError(strf("'{}' is not a test; {}", probe.name, suggest(probe.name, names)));
}

ProbedQuestion unedited(const Dataset& dataset, const Question& question, const Probe& probe) {
  return {question.text, dataset.passage_of(question), question.answers, question.unanswerable, "", probe.seed};
}

}  // namespace

std::vector<ProbeFacts> built_in_probes() {
  std::vector<ProbeFacts> facts;
  facts.reserve(built_in.size());
  for (const BuiltInProbe& test : built_in) facts.push_back({test.name, test.does});
  return facts;
}

void check_probe(const Probe& probe) {
  edit_of(probe);
}

Dataset probe_dataset(const Dataset& dataset, const Probe& probe) {
  const std::function<ProbeEdit> edit = edit_of(probe);
  std::vector<std::size_t> order(dataset.questions.size());
  std::iota(order.begin(), order.end(), 0);
  Random(probe.seed, "probed questions").shuffle(order);
  std::map<std::size_t, ProbedQuestion> edited;
  for (const std::size_t index : order) {
    if (probe.questions && std::ssize(edited) == *probe.questions) break;
    const Question& source = dataset.questions[index];
    ProbedQuestion probed = unedited(dataset, source, probe);
    edit(probed);
    const bool same = probed.question == source.text && probed.passage == dataset.passage_of(source);
    const bool lost_label = source.labelled() && probed.answers.empty() && !probed.unanswerable;
    if (!same && !lost_label && !trimmed(probed.question).empty() && !trimmed(probed.passage).empty())
      edited[index] = std::move(probed);
  }
  Dataset copies{.name = dataset.name, .language = dataset.language};
  for (auto& [index, probed] : edited) {
    const Question& source = dataset.questions[index];
    if (copies.passages.empty() || copies.passages.back().text != probed.passage)
      copies.passages.push_back({dataset.passages[source.passage].title, std::move(probed.passage)});
    copies.questions.push_back({strf("{}-{}", source.id, probe.name), std::move(probed.question),
                                static_cast<std::uint32_t>(copies.passages.size() - 1), std::move(probed.answers),
                                probed.unanswerable, source.id});
  }
  return copies;
}

std::string answer_after(const Dataset& dataset, const Question& question, const Probe& probe,
                         const std::string& answer) {
  ProbedQuestion probed = unedited(dataset, question, probe);
  probed.echo = answer;
  edit_of(probe)(probed);
  return probed.echo;
}

}  // namespace outspan
