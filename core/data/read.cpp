#include "core/data/read.h"

#include <algorithm>
#include <set>

#include "core/data/formats/builder.h"
#include "core/data/formats/file_kind.h"
#include "core/data/formats/gzip.h"
#include "core/data/formats/limits.h"
#include "core/data/formats/readers.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

std::string read_within_limit(const Path& file) {
  const auto check = [&](std::size_t size) {
    if (size <= max_data_bytes) return;
    throw InputError(strf("{} is larger than the limit of {}; split it into a folder of files.", file.string(),
                          size_text(max_data_bytes)));
  };
  std::string bytes;
  std::error_code unknown;
  if (const auto size = fs::file_size(file, unknown); !unknown) {
    check(size);
    bytes.reserve(size);
  }
  read_pieces(file, [&](std::string_view piece) {
    // A NUL shows at once that a large file is not text.
    if (bytes.empty() && !is_gzip(piece) && piece.find('\0') != std::string_view::npos) utf8_text(piece, file.string());
    check(bytes.size() + piece.size());
    bytes += piece;
  });
  return bytes;
}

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

CheckedDataset parse_dataset(std::string_view bytes, const Path& file) {
  std::string unpacked;
  if (is_gzip(bytes)) bytes = unpacked = gunzip(bytes, file.string());
  const std::size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string_view::npos) {
    throw InputError(strf("{} is empty; check that it is the right file.", file.string()));
  }
  const FileKind kind = kind_of_file(file);
  const bool json = kind == FileKind::json || (kind != FileKind::table && (bytes[first] == '{' || bytes[first] == '['));
  return json ? parse_json_dataset(bytes, file) : parse_table_dataset(bytes, file);
}

CheckedDataset check_dataset(const Path& file) {
  if (kind_of_file(file) == FileKind::binary) {
    throw InputError(strf("{} is not a text file; export it as CSV UTF-8 or JSON Lines.", file.string()));
  }
  return parse_dataset(read_within_limit(file), file);
}

Dataset read_dataset(const Path& file, const Reporter& reporter) {
  auto [dataset, report] = check_dataset(file);
  std::erase_if(report.problems, [](const Problem& problem) { return problem.declared; });
  warn_of(file.string(), report, reporter);
  return std::move(dataset);
}

std::vector<Dataset> read_datasets(const std::vector<Path>& paths, const Reporter& reporter) {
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
  for (const Path& file : files) datasets.push_back(read_dataset(file, reporter));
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
