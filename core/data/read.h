#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/base/reporter.h"
#include "core/data/check.h"
#include "core/data/dataset.h"

// Reads the files that docs/formats.md describes. Bad input throws InputError.

namespace outspan {

// The file itself, or a folder's data files sorted by name. Never empty. Notes what else is in the folder.
std::vector<Path> list_data_files(const Path& path, const Reporter& reporter = {});

// The file's name less its data extensions: "DuoRC-val.jsonl.gz" gives "DuoRC-val", "xquad.en.json" "xquad.en".
std::string dataset_name(const Path& file);

struct CheckedDataset {
  Dataset dataset;
  DataReport report;
};

// With every repair and fault listed. The file must have each column that `options` names.
CheckedDataset check_dataset(const Path& file, const DatasetOptions& options = {});
// As check_dataset, for the bytes of that file.
CheckedDataset parse_dataset(std::string_view bytes, const Path& file, const DatasetOptions& options = {});

// Options that are meant for several files, less the columns that this one does not have.
DatasetOptions options_for(const Path& file, const DatasetOptions& shared);
// Those of each file. Throws InputError for a column that none of them has.
std::vector<DatasetOptions> options_for(const std::vector<Path>& files, const DatasetOptions& shared);

// Warns once for each kind of problem found.
Dataset read_dataset(const Path& file, const Reporter& reporter = {}, const DatasetOptions& options = {});

using FileOptions = std::map<Path, DatasetOptions>;

// Every file of these files and folders. Files that would share a name get their folder's too: "train/squad".
std::vector<Dataset> read_datasets(const std::vector<Path>& paths, const Reporter& reporter = {},
                                   const DatasetOptions& options = {}, const FileOptions& of_files = {});

// One dataset that holds them all. An id that an earlier one has taken is replaced, with a warning.
Dataset merge_datasets(std::vector<Dataset> datasets, const Reporter& reporter = {});

}  // namespace outspan
