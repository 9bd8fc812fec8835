#include "core/store/answers/explanations.h"

#include <fstream>

#include <sstream>
#include "core/base/hash.h"
#include "core/text/segments.h"

namespace outspan {
namespace {

// A line is a key and then the weights of the question's and the passage's words, with spaces between.
Path explanations_file(const Workspace& workspace, const StepId& answers) {
  return workspace.folder() / "explanations" / (answers + ".txt");
}

std::string key_of(const Query& query, const ExplainTarget& target) {
  return sha256(Json{query.question, query.passage, target_to_json(target, query.passage)}.dump()).substr(0, 16);
}

bool read_weights(std::istream& line, std::string_view text, std::vector<WordWeight>& words) {
  for (const Span word : word_spans(text)) line >> words.emplace_back(word).weight;
  return !line.fail();
}

}  // namespace

std::optional<Explanation> kept_explanation(const Workspace& workspace, const StepId& answers, const Query& query,
                                            const ExplainTarget& target) {
  const std::string key = key_of(query, target);
  std::ifstream file(explanations_file(workspace, answers));
  for (std::string text; std::getline(file, text);) {
    if (!text.starts_with(key)) continue;
    std::istringstream line(text.substr(key.size()));
    line.imbue(std::locale::classic());
    Explanation kept{target.answer.value_or(Span{}), target.over};
    if (read_weights(line, query.question, kept.question) && read_weights(line, query.passage, kept.passage))
      return kept;
  }
  return std::nullopt;
}

void keep_explanation(const Workspace& workspace, const StepId& answers, const Query& query,
                      const Explanation& explanation) {
  if (workspace.read_only()) return;
  std::string line = key_of(query, {explanation.answer, explanation.over});
  for (const std::vector<WordWeight>* words : {&explanation.question, &explanation.passage}) {
    for (const WordWeight& word : *words) line += strf(" {:.3g}", word.weight);
  }
  append_file(explanations_file(workspace, answers), line + '\n');
}

}  // namespace outspan
