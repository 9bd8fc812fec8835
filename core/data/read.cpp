#include "core/data/read.h"

#include <algorithm>
#include <set>

#include "core/data/formats/builder.h"
#include "core/data/formats/file_kind.h"
#include "core/data/formats/mapping/chosen.h"
#include "core/data/formats/mapping/mapper.h"

namespace outspan {
namespace {

void warn_of(const std::string& origin, const DataReport& report, const Reporter& reporter) {
  for (const std::string& sentence : summarize_problems(report)) reporter.warn(strf("{}: {}", origin, sentence));
}

// Lengthens the names that clash, first by the folder and then to the whole path.
void tell_names_apart(std::vector<Dataset>& datasets, const std::vector<Path>& files) {
  for (const bool whole_path : {false, true}) {
    std::multiset<std::string> names;
    for (const Dataset& dataset : datasets) names.insert(dataset.name);
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (names.count(datasets[i].name) == 1) continue;
      const Path folder = fs::absolute(files[i]).lexically_normal().parent_path().filename();
      datasets[i].name = (whole_path ? files[i] : folder / datasets[i].name).string();
    }
  }
}

}  // namespace

CheckedDataset parse_dataset(std::string_view bytes, const Path& file, const DatasetOptions& options) {
  const LocatedColumns located = locate_columns(bytes, file, options.columns);
  if (!located.missing.empty()) refuse_missing(file.string(), located.missing, located.paths);
  CheckedDataset checked = map_records(bytes, file, located.found);
  if (!options.language.empty()) checked.dataset.language = options.language;
  return checked;
}

CheckedDataset check_dataset(const Path& file, const DatasetOptions& options) {
  if (data_extension(file) == ".ods") {
    throw InputError(strf("{} is an OpenDocument sheet; save it as .xlsx or CSV UTF-8.", file.string()));
  }
  return parse_dataset(read_data_bytes(file), file, options);
}

DatasetOptions options_for(const Path& file, const DatasetOptions& shared) {
  DatasetOptions options = shared;
  if (!shared.columns.empty()) options.columns = locate_columns(read_data_bytes(file), file, shared.columns).found;
  return options;
}

std::vector<DatasetOptions> options_for(const std::vector<Path>& files, const DatasetOptions& shared) {
  std::vector<DatasetOptions> all(files.size(), shared);
  // One file is held to every column when it is read, which spares reading a pipe twice.
  if (shared.columns.empty() || files.size() < 2) return all;
  Columns nowhere = shared.columns;
  Names paths;
  for (std::size_t i = 0; i < files.size(); ++i) {
    LocatedColumns located = locate_columns(read_data_bytes(files[i]), files[i], shared.columns);
    for (auto& [role, missing] : nowhere) {
      const Names& missing_here = located.missing[role];
      std::erase_if(missing, [&](const std::string& path) { return std::ranges::count(missing_here, path) == 0; });
    }
    std::ranges::copy_if(located.paths, std::back_inserter(paths),
                         [&](const std::string& path) { return std::ranges::count(paths, path) == 0; });
    all[i].columns = std::move(located.found);
  }
  std::erase_if(nowhere, [](const auto& role) { return role.second.empty(); });
  if (!nowhere.empty()) refuse_missing("The data", nowhere, paths);
  return all;
}

Dataset read_dataset(const Path& file, const Reporter& reporter, const DatasetOptions& options) {
  auto [dataset, report] = check_dataset(file, options);
  std::erase_if(report.problems, [](const Problem& problem) { return problem.declared; });
  warn_of(file.string(), report, reporter);
  return std::move(dataset);
}

std::vector<Dataset> read_datasets(const std::vector<Path>& paths, const Reporter& reporter,
                                   const DatasetOptions& options, const FileOptions& of_files) {
  std::vector<Path> files;
  std::set<Path> seen;
  for (const Path& path : paths) {
    for (const Path& file : list_data_files(path, reporter)) {
      if (seen.insert(fs::absolute(file).lexically_normal()).second) {
        files.push_back(file);
      } else {
        reporter.warn(strf("{} is named twice, and is read once.", file.string()));
      }
    }
  }
  std::vector<Dataset> datasets;
  datasets.reserve(files.size());
  const std::vector<DatasetOptions> each = options_for(files, options);
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto own = of_files.find(fs::absolute(files[i]));
    datasets.push_back(
        read_dataset(files[i], reporter, own == of_files.end() ? each[i] : overlaid(own->second, each[i])));
  }
  tell_names_apart(datasets, files);
  return datasets;
}

Dataset merge_datasets(std::vector<Dataset> datasets, const Reporter& reporter) {
  Dataset all;
  Names names;
  for (Dataset& dataset : datasets) {
    names.push_back(dataset.name);
    for (Question& question : dataset.questions) question.passage += all.passages.size();
    std::ranges::move(dataset.questions, std::back_inserter(all.questions));
    std::ranges::move(dataset.passages, std::back_inserter(all.passages));
  }
  all.name = join(names, "and");
  warn_of(all.name, {.problems = make_ids_unique(all)}, reporter);
  return all;
}

}  // namespace outspan
