#include "core/store/answers/imports.h"

#include <algorithm>

#include "core/analysis/io/prediction_file.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/experiment/record_json.h"
#include "core/store/answers/index.h"
#include "core/store/database/database.h"
#include "core/text/unicode.h"

// imports/KEY.json names a model, imports/KEY/SET.json holds its answers and imports/questions/SET.json the questions.
// KEY.json is written last, so an import that was cut short is not seen.

namespace outspan {

OUTSPAN_RECORD(CarriedWarning, text, dataset, spoils)

namespace {

constexpr int import_format = 1;
constexpr std::string_view id_start = "import/";

Path imports_folder(const Workspace& workspace) {
  return workspace.folder() / "imports";
}

Path questions_file(const Workspace& workspace, const std::string& set) {
  return imports_folder(workspace) / "questions" / (set + ".json");
}

Path answers_file(const Path& record, const std::string& set) {
  return Path(record).replace_extension() / (set + ".json");
}

Path existing_record(const Workspace& workspace, const std::string& id) {
  workspace.database().require_writable();
  Path record = imports_folder(workspace) / (Path(id).filename().string() + ".json");
  if (!id.starts_with(id_start) || !fs::exists(record))
    throw InputError("That model is not an import of this workspace; choose one that is.");
  return record;
}

std::string checked_name(const std::string& name) {
  if (trimmed(name).empty()) throw InputError("An imported model needs a name; type one.");
  return std::string(trimmed(name));
}

std::string key_of(const std::string& name, const Names& sets, const PlacedAnswers& answers) {
  Hasher hasher;
  hasher.add(strf("{} {}", text_key(name), join(sets)));
  for (const Predictions& predictions : answers.predictions) {
    for (const Prediction& prediction : predictions) {
      hasher.add("\n");
      for (const Candidate& c : prediction.candidates)
        hasher.add(strf("{} {} ", text_key(c.text), c.probability.value_or(-1)));
    }
  }
  return hasher.finish().substr(0, 16);
}

StoredImport read_record(const Workspace& workspace, const Path& file) try {
  const Json record = read_json(file);
  if (record.at("version").get<int>() > import_format) {
    throw InputError(strf("{} was written by a newer Outspan; upgrade to see that model.", file.string()));
  }
  StoredImport import{std::string(id_start) + file.stem().string(), record.at("name"), record.at("split"),
                      record.at("order")};
  for (const Json& part : record.at("datasets")) {
    const std::string set = Path(part.at("questions").get<std::string>()).filename();
    import.parts.push_back({part.at("name"), questions_file(workspace, set), answers_file(file, set)});
  }
  get_member(record, "warnings", import.warnings);
  return import;
} catch (const Json::exception&) {
  throw InputError(strf("{} is damaged; delete it and import that model again.", file.string()));
}

void add_models(PendingImport& import, const Names& files) {
  for (const std::string& file : files) {
    for (const AnswerSet& set : read_answer_sets(file)) {
      // Tools give every run's file the same name, and tell runs apart by folder.
      const bool taken = std::ranges::count(import.models, set.name, &PendingImport::Model::name) > 0;
      const std::string folder = fs::absolute(split_answer_source(file).first).parent_path().filename();
      import.models.push_back({taken ? folder + "/" + set.name : set.name, place_answers(set, import.datasets)});
      require_match(set, import.models.back().answers.report);
    }
  }
}

}  // namespace

PendingImport prepare_import(const Names& files, const std::vector<Path>& data, const DatasetOptions& options,
                             const FileOptions& of_files) {
  if (files.empty()) throw InputError("There is nothing to import; name a file of predictions.");
  PendingImport import;
  const Reporter reporter{.warn = [&](const std::string& warning) { import.warnings.push_back(warning); }};
  if (data.empty()) {
    const Path wide = split_answer_source(files.front()).first;
    try {
      import.datasets = {read_dataset(wide, reporter, options)};
    } catch (const InputError&) {
      read_answer_sets(files.front());  // a fault in the file itself comes first
      throw InputError(
          strf("{} does not hold its passages and questions; name the data that it answers.", wide.string()));
    }
    import.split = import.datasets.front().name;
  } else {
    import.datasets = read_datasets(data, reporter, options, of_files);
    const Path first = fs::weakly_canonical(data.front());
    import.split =
        data.size() > 1 && !fs::is_directory(first) ? first.parent_path().filename().string() : dataset_name(first);
  }
  add_models(import, files);
  return import;
}

PendingImport prepare_import(const Names& files, const Workspace& workspace, const Split& split) {
  PendingImport import{split.name};
  AnswerIndex index(workspace);
  for (const QuestionSet& set : split.sets) import.datasets.push_back(index.dataset(set));
  add_models(import, files);
  return import;
}

Names store_import(const Workspace& workspace, const PendingImport& import) {
  workspace.database().require_writable();
  for (const PendingImport::Model& model : import.models) checked_name(model.name);
  AnswerIndex index(workspace);
  std::vector<QuestionSet> sets;
  Names set_ids;
  Json datasets = Json::array();
  for (const Dataset& dataset : import.datasets) {
    const std::string& id = set_ids.emplace_back(question_set_id(dataset));
    if (!fs::exists(questions_file(workspace, id))) write_squad(questions_file(workspace, id), dataset);
    sets.push_back(index.describe(questions_file(workspace, id), dataset.name));
    datasets.push_back({{"name", dataset.name}, {"questions", id}});
  }

  Names ignored;
  const std::vector<StoredImport> earlier = list_imports(workspace, ignored);
  std::int64_t order = earlier.empty() ? 0 : earlier.back().order;
  Names ids;
  for (const PendingImport::Model& model : import.models) {
    const std::string name = checked_name(model.name);
    const std::string key = key_of(name, set_ids, model.answers);
    const Path record = imports_folder(workspace) / (key + ".json");
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const Path file = answers_file(record, set_ids[i]);
      save_predictions(file, import.datasets[i], model.answers.predictions.at(i));
      index.judgements(file, sets[i], import.datasets[i]);  // so that the window's first look is quick too
    }
    if (std::ranges::count(earlier, ids.emplace_back(std::string(id_start) + key), &StoredImport::id) > 0) continue;
    write_json(record, {{"version", import_format},
                        {"name", name},
                        {"split", trimmed(import.split).empty() ? "imported" : import.split},
                        {"order", ++order},
                        {"datasets", datasets},
                        {"warnings", model.warnings}});
  }
  return ids;
}

std::vector<StoredImport> list_imports(const Workspace& workspace, Names& problems) {
  std::vector<StoredImport> imports;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(imports_folder(workspace), none)) {
    if (entry.path().extension() != ".json" || entry.path().filename().string().starts_with('.')) continue;
    try {
      imports.push_back(read_record(workspace, entry.path()));
    } catch (const InputError& error) {
      problems.emplace_back(error.what());
    }
  }
  std::ranges::sort(imports, {}, [](const StoredImport& import) { return std::tie(import.order, import.id); });
  return imports;
}

void rename_import(const Workspace& workspace, const std::string& id, const std::string& name) {
  const Path file = existing_record(workspace, id);
  Json record = read_json(file);
  record["name"] = checked_name(name);
  write_json(file, record);
}

// The questions stay, since other imports may share them.
void remove_import(const Workspace& workspace, const std::string& id) {
  Path record = existing_record(workspace, id);
  std::error_code error;
  if (fs::remove(record, error)) fs::remove_all(record.replace_extension(), error);
  if (error) throw_write_error(record, error.value());
}

}  // namespace outspan
