#include "core/store/labels/labels.h"

#include <SQLiteCpp/SQLiteCpp.h>

#include "core/analysis/scoring/score.h"
#include "core/data/subset.h"
#include "core/store/database/database.h"
#include "core/store/database/sql.h"
#include "core/text/unicode.h"

namespace outspan {

Label label_of(const Question& question) {
  return {question.answers, question.unanswerable, false, question.label_sources};
}

// Spans count bytes here, since only this program reads them.
std::string label_text(const Label& label) {
  Json answers = Json::array();
  for (const Answer& answer : label.answers) {
    answers.push_back({{"text", answer.text}});
    if (answer.span) answers.back()["span"] = {answer.span->begin, answer.span->end};
  }
  return Json{{"answers", answers},
              {"unanswerable", label.unanswerable},
              {"excluded", label.excluded},
              {"sources", label.sources}}
      .dump();
}

Label label_from_text(const std::string& text) {
  const Json json = parse_json(text, "A stored label");
  Label label{{}, json.at("unanswerable"), json.at("excluded"), json.at("sources")};
  for (const Json& answer : json.at("answers")) {
    label.answers.push_back({answer.at("text")});
    if (answer.contains("span")) label.answers.back().span = Span{answer["span"].at(0), answer["span"].at(1)};
  }
  return label;
}

LabelKey::LabelKey(const Question& question, std::string_view passage)
    : id(question.id),
      wording(static_cast<std::int64_t>(text_key(strf("{} {}", text_key(passage), trimmed(question.text))))) {}

Labels::Labels(const Workspace& workspace) {
  workspace.database().read([&](SQLite::Database& database) {
    for (SQLite::Statement query(database, "SELECT question_id, wording, label FROM labels"); query.executeStep();) {
      labels_[{query.getColumn(0).getString(), query.getColumn(1).getInt64()}] =
          label_from_text(query.getColumn(2).getString());
    }
  });
}

const Label* Labels::find(const Question& question, std::string_view passage) const {
  // Few questions have a label, and an id is quicker to look for than a passage is to hash.
  const auto first = labels_.lower_bound({question.id, std::numeric_limits<std::int64_t>::min()});
  if (first == labels_.end() || first->first.id != question.id) return nullptr;
  const auto found = labels_.find({question, passage});
  return found == labels_.end() ? nullptr : &found->second;
}

Label Labels::in_force(const Question& question, std::string_view passage) const {
  const Label* own = find(question, passage);
  return own ? *own : label_of(question);
}

bool Labels::changes(const Question& question, std::string_view passage) const {
  const Label* own = find(question, passage);
  return own && (own->excluded || own->answers != question.answers || own->unanswerable != question.unanswerable);
}

Dataset Labels::applied_to(Dataset dataset) const {
  std::vector<bool> keep;
  for (Question& question : dataset.questions) {
    const Label* own = find(question, dataset.passage_of(question));
    keep.push_back(!own || !own->excluded);
    if (!own) continue;
    question.answers = own->answers;
    question.unanswerable = own->unanswerable;
    question.label_sources = own->sources;
  }
  return keep_questions(dataset, keep);
}

void Labels::store(const Workspace& workspace, const LabelKey& key, const std::optional<Label>& label) {
  workspace.database().write([&](SQLite::Database& database) {
    label ? execute(database, "REPLACE INTO labels VALUES (?, ?, ?)", key.id, key.wording, label_text(*label))
          : execute(database, "DELETE FROM labels WHERE question_id = ? AND wording = ?", key.id, key.wording);
  });
  labels_.erase(key);
  if (label) labels_.emplace(key, *label);
}

}  // namespace outspan
