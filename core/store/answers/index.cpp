#include "core/store/answers/index.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>

#include <algorithm>
#include <cstring>

#include "core/analysis/io/prediction_file.h"
#include "core/base/hash.h"
#include "core/data/read.h"

namespace outspan {
namespace {

constexpr const char* index_name = "answers-index.db";
// Raise this whenever scoring, the kinds of error or the layout below changes.
constexpr int index_version = 3;

struct Unsound {};

void require(bool sound) {
  if (!sound) throw Unsound{};
}

// Packer and Unpacker are called alike, so that one function states each layout for both.
struct Packer {
  template <class Plain>
  void value(const Plain& plain) {
    bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
  }
  void count(const auto& items) { value(std::uint64_t{items.size()}); }
  void array(const auto& items) {
    count(items);
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
  }
  std::string bytes;
};

struct Unpacker {
  void copy(void* target, std::size_t size) {
    require(size <= bytes.size());
    if (size > 0) std::memcpy(target, bytes.data(), size);
    bytes.remove_prefix(size);
  }
  void value(auto& plain) { copy(&plain, sizeof plain); }
  void count(auto& items) {
    std::uint64_t size = 0;
    value(size);
    require(size <= bytes.size());
    items.resize(size);
  }
  void array(auto& items) {
    count(items);
    copy(items.data(), items.size() * sizeof items[0]);
  }
  std::string_view bytes;
};

void lay_out_dataset(auto& io, auto& dataset) {
  io.array(dataset.language);
  io.count(dataset.passages);
  for (auto& passage : dataset.passages) {
    io.array(passage.title);
    io.array(passage.text);
  }
  io.count(dataset.questions);
  for (auto& question : dataset.questions) {
    io.array(question.id);
    io.array(question.text);
    io.array(question.source_id);
    io.count(question.label_sources);
    for (auto& source : question.label_sources) io.array(source);
    io.value(question.passage);
    io.value(question.unanswerable);
    require(question.passage < dataset.passages.size());
    io.count(question.answers);
    for (auto& answer : question.answers) {
      io.array(answer.text);
      io.value(answer.span);
      require(answer.span.value_or(Span{}).end <= dataset.passage_of(question).size());
    }
  }
}

void lay_out_summary(auto& io, auto& set) {
  io.array(set.id);
  io.value(set.questions);
  io.value(set.labelled);
  io.array(set.language);
  io.value(set.needs_language);
}

void lay_out_keys(auto& io, auto& keys) {
  io.array(keys.passages);
  io.array(keys.questions);
  io.value(keys.count);
  io.value(keys.digest);
}

void lay_out_judgements(auto& io, auto& judgements, const Dataset& dataset) {
  io.array(judgements.answers);
  io.array(judgements.texts);
  require(judgements.answers.size() == dataset.questions.size());
  for (std::size_t i = 0; i < judgements.answers.size(); ++i) {
    const Judged& judged = judgements.answers[i];
    require(judged.kind <= ErrorKind::unlabelled && judged.text.begin <= judged.text.end &&
            judged.text.end <= judgements.texts.size() && judged.place.begin <= judged.place.end &&
            judged.place.end <= dataset.passage_of(dataset.questions[i]).size());
  }
}

std::vector<std::uint64_t> keys_of_passages(const Dataset& dataset) {
  std::vector<std::uint64_t> keys;
  keys.reserve(dataset.passages.size());
  for (const Passage& passage : dataset.passages) keys.push_back(text_key(passage.text));
  return keys;
}

}  // namespace

QuestionKeys question_keys(const Dataset& dataset) {
  const std::vector<std::uint64_t> passage_keys = keys_of_passages(dataset);
  QuestionKeys keys{.count = std::ssize(dataset.questions)};
  for (const Question& question : dataset.questions) {
    const std::uint64_t passage = keys.passages.emplace_back(passage_keys[question.passage]);
    const std::uint64_t asked = keys.questions.emplace_back(text_key(strf("{} {}", passage, question.text)));
    keys.digest += text_key(strf("{} {}", asked, question.id));
  }
  for (std::vector<std::uint64_t>* list : {&keys.passages, &keys.questions}) {
    std::ranges::sort(*list);
    list->erase(std::ranges::unique(*list).begin(), list->end());
  }
  return keys;
}

std::string question_set_id(const Dataset& dataset) {
  const std::vector<std::uint64_t> passage_keys = keys_of_passages(dataset);
  Hasher hasher;
  // Scores by other rules do not compare, so the same questions in another language are another set.
  hasher.add(dataset.language);
  for (const Question& question : dataset.questions) {
    hasher.add(strf("\n{} {} {} {}", text_key(question.id), text_key(question.text), passage_keys[question.passage],
                    question.unanswerable));
    for (const Answer& answer : question.answers) {
      hasher.add(strf(" {} {}", text_key(answer.text), answer.span ? std::int64_t{answer.span->begin} : -1));
    }
  }
  return hasher.finish().substr(0, 16);
}

AnswerIndex::AnswerIndex(const Workspace& workspace) : folder_(workspace.folder()), read_only_(workspace.read_only()) {}

AnswerIndex::~AnswerIndex() = default;

QuestionSet AnswerIndex::describe(const Path& file, const std::string& name) {
  QuestionSet set{.dataset = name, .file = file};
  const Entry summary = entry("summary", file);
  if (get(summary, [&](Unpacker& io) { lay_out_summary(io, set); })) return set;

  const Dataset questions = dataset(set);
  set.id = question_set_id(questions);
  set.questions = std::ssize(questions.questions);
  set.labelled = std::ranges::any_of(questions.questions, &Question::labelled);
  set.language = questions.language;
  set.needs_language = language_warning(questions, "").has_value();
  Packer packer;
  lay_out_summary(packer, set);
  put(summary, packer.bytes);
  return set;
}

Dataset AnswerIndex::dataset(const QuestionSet& set) {
  Dataset dataset;
  const Entry stored = entry("questions", set.file);
  if (!get(stored, [&](Unpacker& io) { lay_out_dataset(io, dataset); })) {
    dataset = read_dataset(set.file);
    Packer packer;
    lay_out_dataset(packer, dataset);
    put(stored, packer.bytes);
  }
  dataset.name = set.dataset;
  return dataset;
}

QuestionKeys AnswerIndex::keys(const Path& file) {
  QuestionKeys keys;
  const Entry stored = entry("keys", file);
  if (get(stored, [&](Unpacker& io) { lay_out_keys(io, keys); })) return keys;
  keys = question_keys(read_dataset(file));
  Packer packer;
  lay_out_keys(packer, keys);
  put(stored, packer.bytes);
  return keys;
}

Judgements AnswerIndex::judgements(const Path& file, const QuestionSet& set, const Dataset& dataset) {
  Judgements judged;
  const Entry stored = entry("answers to " + set.id, file);
  if (get(stored, [&](Unpacker& io) { lay_out_judgements(io, judged, dataset); })) {
    return judged;
  }
  judged = judge(dataset, load_best_predictions(file, dataset));
  Packer packer;
  lay_out_judgements(packer, judged, dataset);
  put(stored, packer.bytes);
  return judged;
}

AnswerIndex::Entry AnswerIndex::entry(std::string_view kind, const Path& file) const {
  std::error_code gone;
  const auto size = fs::file_size(file, gone);
  const auto changed = fs::last_write_time(file, gone).time_since_epoch().count();
  return {strf("{} in {}", kind, file.lexically_relative(folder_).string()),
          gone ? "" : strf("{} {} {} {}", index_version, sizeof(Judged), size, changed)};
}

bool AnswerIndex::get(const Entry& entry, const auto& unpack) {
  bool found = false;
  try {
    attempt([&](SQLite::Database& db) {
      SQLite::Statement query(db, "SELECT bytes FROM entries WHERE key = ? AND stamp = ?");
      SQLite::bind(query, entry.key, entry.stamp);
      if (!query.executeStep()) return;
      const SQLite::Column column = query.getColumn(0);
      Unpacker io{{static_cast<const char*>(column.getBlob()), static_cast<std::size_t>(column.getBytes())}};
      unpack(io);
      found = true;
    });
  } catch (const Unsound&) {
    return false;
  }
  return found;
}

void AnswerIndex::put(const Entry& entry, const std::string& bytes) {
  if (read_only_ || entry.stamp.empty() || bytes.size() > std::numeric_limits<int>::max()) return;
  attempt([&](SQLite::Database& db) {
    SQLite::Statement replace(db, "REPLACE INTO entries VALUES (?, ?, ?)");
    SQLite::bind(replace, entry.key, entry.stamp);
    replace.bindNoCopy(3, static_cast<const void*>(bytes.data()), static_cast<int>(bytes.size()));
    replace.exec();
  });
}

void AnswerIndex::attempt(const std::function<void(SQLite::Database&)>& work) try {
  if (!db_) {
    const int mode = read_only_ ? SQLite::OPEN_READONLY : SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE;
    db_ = std::make_unique<SQLite::Database>((folder_ / index_name).string(), mode, /*busy timeout, ms*/ 5000);
    db_->exec(
        "PRAGMA page_size = 16384; CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, stamp TEXT, bytes BLOB)");
  }
  work(*db_);
} catch (const SQLite::Exception& error) {
  db_.reset();
  if (!read_only_ && (error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB)) {
    std::error_code ignored;
    fs::remove(folder_ / index_name, ignored);
  }
}

}  // namespace outspan
