#include "core/store/annotations.h"

#include "core/base/json.h"
#include "core/store/database.h"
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
  const bool any = marks.starred || !marks.tags.empty() || !marks.note.empty();
  workspace.database().write([&](SQLite::Database& database) {
    SQLite::Statement change(database, any ? "REPLACE INTO annotations VALUES (?, ?, ?, ?, ?)"
                                           : "DELETE FROM annotations WHERE question_id = ? AND question = ?");
    change.bind(1, question.id);
    change.bind(2, std::string(trimmed(question.text)));
    if (any) {
      change.bind(3, marks.starred ? 1 : 0);
      change.bind(4, Json(marks.tags).dump());
      change.bind(5, marks.note);
    }
    change.exec();
  });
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
    SQLite::Statement change(
        database, filter.empty() ? "DELETE FROM slices WHERE name = ?" : "REPLACE INTO slices VALUES (?, ?)");
    change.bind(1, name);
    if (!filter.empty()) change.bind(2, filter);
    change.exec();
  });
}

}  // namespace outspan
