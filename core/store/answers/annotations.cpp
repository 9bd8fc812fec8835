#include "core/store/answers/annotations.h"

#include "core/base/json.h"
#include "core/store/database/sql.h"
#include "core/text/unicode.h"

namespace outspan {

std::unordered_map<Row, Marks> load_marks(const Workspace& workspace, const Comparison& comparison) {
  std::unordered_map<std::string, std::map<std::string, Marks, std::less<>>> by_id_and_text;
  workspace.database().read([&](SQLite::Database& database) {
    SQLite::Statement query(database, "SELECT question_id, question, starred, tags, note FROM annotations");
    while (query.executeStep()) {
      by_id_and_text[query.getColumn(0).getString()][query.getColumn(1).getString()] = {
          .starred = query.getColumn(2).getInt() != 0,
          .tags = parse_json(query.getColumn(3).getString(), "A question's tags").get<Names>(),
          .note = query.getColumn(4).getString()};
    }
  });

  std::unordered_map<Row, Marks> marks;
  for (Row row = 0; row < comparison.size(); ++row) {
    const Question& question = comparison.question(row);
    const auto same_id = by_id_and_text.find(question.id);
    if (same_id == by_id_and_text.end()) continue;
    const auto same_text = same_id->second.find(trimmed(question.text));
    if (same_text != same_id->second.end()) marks[row] = same_text->second;
  }
  return marks;
}

void save_marks(const Workspace& workspace, const Question& question, const Marks& marks) {
  const std::string text(trimmed(question.text));
  workspace.database().write([&](SQLite::Database& database) {
    if (marks.starred || !marks.tags.empty() || !marks.note.empty()) {
      execute(database, "REPLACE INTO annotations VALUES (?, ?, ?, ?, ?)", question.id, text, marks.starred,
              Json(marks.tags).dump(), marks.note);
    } else {
      execute(database, "DELETE FROM annotations WHERE question_id = ? AND question = ?", question.id, text);
    }
  });
}

Names used_tags(const Workspace& workspace) {
  Names tags;
  workspace.database().read([&](SQLite::Database& database) {
    SQLite::Statement query(
        database, "SELECT value FROM annotations, json_each(tags) GROUP BY value ORDER BY count(*) DESC, value");
    while (query.executeStep()) tags.push_back(query.getColumn(0).getString());
  });
  return tags;
}

std::map<std::string, std::string> saved_slices(const Workspace& workspace) {
  std::map<std::string, std::string> slices;
  workspace.database().read([&](SQLite::Database& database) {
    SQLite::Statement query(database, "SELECT name, filter FROM slices");
    while (query.executeStep()) slices[query.getColumn(0).getString()] = query.getColumn(1).getString();
  });
  return slices;
}

void save_slice(const Workspace& workspace, const std::string& name, const std::string& filter) {
  workspace.database().write([&](SQLite::Database& database) {
    if (filter.empty()) {
      execute(database, "DELETE FROM slices WHERE name = ?", name);
    } else {
      execute(database, "REPLACE INTO slices VALUES (?, ?)", name, filter);
    }
  });
}

}  // namespace outspan
