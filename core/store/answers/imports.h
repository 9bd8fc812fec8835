#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/io/answer_file.h"
#include "core/data/read.h"
#include "core/store/answers/answers.h"

// Predictions made elsewhere, kept under imports/ with their questions, so that the originals may go.

namespace outspan {

// A warning that answers carry from the run that gave them.
struct CarriedWarning {
  std::string text;
  std::string dataset;
  bool spoils = false;
};

// An import that has been read and checked but not yet stored, so that its report can be shown first.
struct PendingImport {
  struct Model {
    std::string name;  // may be changed
    PlacedAnswers answers;
    std::vector<CarriedWarning> warnings;
  };
  std::string split;  // may be changed; unused if the workspace already has these datasets as a split
  std::vector<Dataset> datasets;
  std::vector<Model> models;  // any may be removed
  Names warnings;             // about the data
};

// `files` are as for read_answer_sets. `data` are files and folders of questions; if there are none, the first file
// must be a wide table that holds its own passages and questions.
PendingImport prepare_import(const Names& files, const std::vector<Path>& data, const DatasetOptions& options = {},
                             const FileOptions& of_files = {});

// The same, for questions that the workspace already has.
PendingImport prepare_import(const Names& files, const Workspace& workspace, const Split& split);

// Returns each model's StoredModel::id. Importing the same answers under the same name again changes nothing.
Names store_import(const Workspace& workspace, const PendingImport& import);

struct StoredImport {
  struct Part {
    std::string dataset;
    Path questions;
    Path answers;
  };
  std::string id;
  std::string name;
  std::string split;
  std::int64_t order = 0;
  std::vector<Part> parts;
  std::vector<CarriedWarning> warnings;
};

// Oldest first. One that cannot be read adds a sentence to `problems`.
std::vector<StoredImport> list_imports(const Workspace& workspace, Names& problems);

void rename_import(const Workspace& workspace, const std::string& id, const std::string& name);
void remove_import(const Workspace& workspace, const std::string& id);

}  // namespace outspan
