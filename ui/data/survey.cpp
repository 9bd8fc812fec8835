#include "ui/data/survey.h"

#include <algorithm>

#include "core/analysis/scoring/language.h"
#include "core/data/mrqa.h"
#include "ui/data/roles.h"

namespace outspan {
namespace {

Lengths lengths_of(const Dataset& dataset) {
  const Language& language = language_of(dataset);
  Lengths lengths;
  for (const Passage& passage : dataset.passages) lengths.passages.push_back(count_words(passage.text, language));
  for (const Question& question : dataset.questions) {
    lengths.questions.push_back(count_words(question.text, language));
    if (!question.answers.empty()) lengths.answers.push_back(count_words(question.answers.front().text, language));
  }
  for (std::vector<int>* list : {&lengths.passages, &lengths.questions, &lengths.answers}) std::ranges::sort(*list);
  return lengths;
}

OpenedDataset open_dataset(const std::string& role, const Path& file, const DatasetOptions& options,
                           const DataSurvey& earlier) {
  for (const OpenedDataset& known : earlier.datasets) {
    const bool same = known.file == file && known.contents && known.contents->options == options;
    if (same && earlier.stamps.at(file) == FileStamp(file)) return {role, file, known.contents};
  }
  try {
    auto contents = std::make_shared<SurveyedFile>(check_dataset(file, options), Lengths(), options);
    contents->lengths = lengths_of(contents->checked.dataset);
    if (const auto warning = language_warning(contents->checked.dataset, "the Language button")) {
      contents->checked.report.warnings.push_back(*warning);
    }
    return {role, file, std::move(contents)};
  } catch (const InputError& error) {
    return {.role = role, .file = file, .failure = error.what()};
  }
}

void find_shared(DataSurvey& survey) {
  std::vector<DatasetInRole> datasets;
  datasets.reserve(survey.datasets.size());
  for (const OpenedDataset& opened : survey.datasets) {
    datasets.push_back({opened.role, opened.contents ? &opened.contents->checked.dataset : nullptr});
  }
  SharedPassages shared = shared_passages(datasets);
  survey.shared = std::move(shared.pairs);
  for (std::size_t i = 0; i < datasets.size(); ++i) survey.datasets[i].shared = shared.counts[i];
}

}  // namespace

FileStamp::FileStamp(const Path& path) {
  std::error_code unknown;
  written = fs::last_write_time(path, unknown);
  size = fs::file_size(path, unknown);
}

bool is_current(const DataSurvey& survey) {
  return std::ranges::all_of(survey.stamps, [](const auto& entry) { return entry.second == FileStamp(entry.first); });
}

DataSurvey survey_data(const DataGroups& groups, const FileOptions& options, const DataSurvey& earlier) {
  DataSurvey survey;
  const Reporter reporter{.warn = [&](const std::string& warning) { survey.warnings.push_back(warning); }};
  for (const auto& [role, paths] : groups) {
    for (const Path& path : paths) {
      survey.stamps.try_emplace(path, path);
      try {
        for (const Path& file : list_data_files(path, reporter)) {
          survey.stamps.try_emplace(file, file);
          survey.datasets.push_back(open_dataset(role, file, options_of(options, file), earlier));
        }
      } catch (const InputError& error) {
        survey.datasets.push_back({.role = role, .file = path, .failure = error.what()});
      }
    }
  }
  const Names roles = data_roles();
  std::ranges::stable_sort(survey.datasets, {},
                           [&](const OpenedDataset& dataset) { return std::ranges::find(roles, dataset.role); });
  survey.own_split = std::ranges::any_of(survey.datasets, [](const OpenedDataset& dataset) {
    return is_mrqa_split(dataset.file.parent_path().parent_path());
  });
  find_shared(survey);
  return survey;
}

}  // namespace outspan
