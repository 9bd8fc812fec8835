#include "core/store/labels/collections.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <set>

#include "core/base/hash.h"
#include "core/data/documents.h"
#include "core/store/database/database.h"
#include "core/store/database/sql.h"
#include "core/store/labels/labels.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// `numbers` gets each passage's key in the database.
Dataset read_collection(SQLite::Database& database, const std::string& name, std::vector<std::int64_t>& numbers) {
  Dataset dataset{name};
  SQLite::Statement passages(
      database, "SELECT number, title, text, language FROM collection_passages WHERE collection = ? ORDER BY number");
  for (with(passages, name); passages.executeStep();) {
    Passage& passage = dataset.passages.emplace_back();
    read_row(passages, numbers.emplace_back(), passage.title, passage.text, dataset.language);
  }
  SQLite::Statement questions(
      database,
      "SELECT passage, id, q.text, label FROM collection_questions q JOIN collection_passages p "
      "ON p.number = passage WHERE collection = ? ORDER BY q.number");
  for (with(questions, name); questions.executeStep();) {
    const auto passage = std::ranges::lower_bound(numbers, questions.getColumn(0).getInt64()) - numbers.begin();
    Label label = label_from_text(questions.getColumn(3).getString());
    dataset.questions.push_back({questions.getColumn(1).getString(), questions.getColumn(2).getString(),
                                 static_cast<std::uint32_t>(passage), std::move(label.answers), label.unanswerable, "",
                                 std::move(label.sources)});
  }
  return dataset;
}

}  // namespace

Names collection_names(const Workspace& workspace) {
  Names names;
  workspace.database().read([&](SQLite::Database& database) {
    SQLite::Statement query(database,
                            "SELECT collection FROM collection_passages GROUP BY collection ORDER BY min(number)");
    while (query.executeStep()) names.push_back(query.getColumn(0).getString());
  });
  return names;
}

Dataset load_collection(const Workspace& workspace, const std::string& name) {
  Dataset dataset;
  std::vector<std::int64_t> numbers;
  workspace.database().read([&](SQLite::Database& database) { dataset = read_collection(database, name, numbers); });
  return dataset;
}

void add_to_collection(const Workspace& workspace, const std::string& name, const Dataset& more) {
  workspace.database().write([&](SQLite::Database& database) {
    std::vector<std::int64_t> numbers;
    const Dataset held = read_collection(database, name, numbers);
    std::map<std::pair<std::string_view, std::string_view>, std::int64_t> passages;
    for (std::size_t i = 0; i < numbers.size(); ++i)
      passages[{held.passages[i].title, held.passages[i].text}] = numbers[i];
    std::set<std::string> ids;
    std::set<std::tuple<std::int64_t, std::string_view, std::string_view>> questions;
    for (const Question& question : held.questions) {
      ids.insert(question.id);
      questions.emplace(numbers[question.passage], question.text,
                        std::string_view(question.id).substr(0, question.id.rfind('#')));
    }
    std::vector<std::int64_t> places;
    for (const Passage& passage : more.passages) {
      const auto [known, fresh] = passages.try_emplace({passage.title, passage.text});
      if (fresh) {
        execute(database, "INSERT INTO collection_passages VALUES (NULL, ?, ?, ?, ?)", name, passage.title,
                passage.text, more.language.empty() ? held.language : more.language);
        known->second = database.getLastInsertRowid();
      }
      places.push_back(known->second);
    }
    for (const Question& question : more.questions) {
      if (questions.contains({places[question.passage], question.text,
                              std::string_view(question.id).substr(0, question.id.rfind('#'))}))
        continue;
      std::string id = question.id;
      for (int number = 2; !ids.insert(id).second; ++number) id = strf("{}#{}", question.id, number);
      execute(database, "INSERT INTO collection_questions VALUES (NULL, ?, ?, ?, ?)", places[question.passage], id,
              question.text, label_text(label_of(question)));
    }
  });
}

void remove_question(const Workspace& workspace, const std::string& name, const std::string& id) {
  workspace.database().write([&](SQLite::Database& database) {
    execute(database,
            "DELETE FROM collection_questions WHERE id = ? AND passage IN (SELECT number FROM collection_passages "
            "WHERE collection = ?)",
            id, name);
  });
}

void remove_collection(const Workspace& workspace, const std::string& name) {
  workspace.database().write([&](SQLite::Database& database) {
    execute(database, "DELETE FROM collection_passages WHERE collection = ?", name);
  });
}

Dataset passages_of_documents(const std::vector<Path>& paths, const Reporter& reporter) {
  const std::vector<Path> files = list_documents(paths, reporter);
  std::map<Path, int> named_alike;
  for (const Path& file : files) ++named_alike[file.filename()];
  Dataset dataset;
  for (const Path& file : files) {
    const Path title = named_alike[file.filename()] > 1 ? fs::absolute(file).parent_path().filename() / file.filename()
                                                        : file.filename();
    try {
      const LfText document(read_user_document(file));
      for (const Span passage : cut_passages(document.text()))
        dataset.passages.push_back({title.string(), std::string(passage.of(document.text()))});
    } catch (const InputError& error) {
      if (files.size() == 1) throw;
      reporter.warn(strf("Passed over: {}", error.what()));
    }
  }
  if (dataset.passages.empty()) throw InputError("Those files hold no text; choose others.");
  return dataset;
}

Question new_question(const Dataset& collection, std::uint32_t passage, std::string_view text) {
  const std::string question(trimmed(text));
  const auto& [title, words] = collection.passages.at(passage);
  return {sha256(strf("{}\n{}\n{}", title, words, question)).substr(0, 16), question, passage};
}

}  // namespace outspan
