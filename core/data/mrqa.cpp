#include "core/data/mrqa.h"

#include <numeric>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "core/data/write.h"
#include "core/model/hub/download.h"

namespace outspan {
namespace {

constexpr const char* notice_name = "NOT-THE-COURSE-SPLIT.md";

std::string notice(std::uint64_t seed) {
  return strf(
      "# Not the course's own split\n\n"
      "Outspan drew these datasets from the public files of the MRQA 2019 shared task, by passage, with seed {}.\n"
      "They have the names and about the sizes of the CS224N RobustQA files, but other questions, so scores on\n"
      "them do not compare with published ones. Each dataset remains under its authors' terms.\n",
      seed);
}

// For each passage, the index of the part that it goes to, or parts.size() for none.
std::vector<std::size_t> deal_passages(const Dataset& dataset, const std::vector<MrqaPart>& parts, std::uint64_t seed) {
  const auto first_equal = first_equal_passages(dataset);
  std::vector<std::size_t> questions(dataset.passages.size()), order(dataset.passages.size());
  for (const Question& question : dataset.questions) ++questions[first_equal[question.passage]];
  std::iota(order.begin(), order.end(), 0);
  Random(seed, "mrqa " + dataset.name).shuffle(order);

  std::vector<std::size_t> part_of(order.size(), parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    std::size_t taken = 0;
    for (const std::size_t passage : order) {
      const bool fits = parts[part].questions == 0 || taken == 0 || taken + questions[passage] <= parts[part].questions;
      if (part_of[passage] != parts.size() || !fits) continue;
      part_of[passage] = part;
      taken += questions[passage];
    }
  }
  for (std::size_t passage = 0; passage < order.size(); ++passage) part_of[passage] = part_of[first_equal[passage]];
  return part_of;
}

void write_parts(const Path& source, const MrqaFile& file, const Path& folder, std::uint64_t seed) {
  Dataset dataset = read_dataset(source);
  dataset.name = file.dataset;
  const auto part_of = deal_passages(dataset, file.parts, seed);
  for (std::size_t part = 0; part < file.parts.size(); ++part) {
    std::vector<bool> keep;
    keep.reserve(dataset.questions.size());
    for (const Question& question : dataset.questions) keep.push_back(part_of[question.passage] == part);
    write_squad(folder / file.parts[part].role / file.dataset, keep_questions(dataset, keep));
  }
}

void refuse_to_replace(const Path& folder, const std::vector<MrqaFile>& files) {
  if (fs::exists(folder / notice_name)) return;
  for (const MrqaFile& file : files) {
    for (const MrqaPart& part : file.parts) {
      if (fs::exists(folder / part.role)) {
        throw InputError(
            strf("{} already has its own {}; choose an empty folder for the MRQA data.", folder.string(), part.role));
      }
    }
  }
}

}  // namespace

std::vector<MrqaFile> mrqa_files() {
  const std::string release = "https://s3.us-east-2.amazonaws.com/mrqa/release/v2/";
  const std::vector<MrqaPart> train = {{"indomain_train", 50'000}}, val = {{"indomain_val"}};
  const std::vector<MrqaPart> few_shot = {{"oodomain_train", 127}, {"oodomain_val", 128}, {"oodomain_test"}};
  return {
      {release + "train/SQuAD.jsonl.gz", 27621835, "b094703b9c6f740cc2dfd70b3201b833553fcec0c8a522f22c2c6ff82ce2cc78",
       "squad", train},
      {release + "train/NewsQA.jsonl.gz", 56451248, "f1ccbf2d259ce1094aacde21a53592894248e5778814205dac94f0b086dbe968",
       "newsqa", train},
      {release + "train/NaturalQuestionsShort.jsonl.gz", 116612493,
       "6cdac324664b94b60be3203a077bf361d0bfa68a17af9b71def1186a6958a68c", "nat_questions", train},
      {release + "dev/SQuAD.jsonl.gz", 3474262, "5afa4b088adf297fc29374ddf2d44d974b8837380e2554e62edf258fee5c32ee",
       "squad", val},
      {release + "dev/NewsQA.jsonl.gz", 3142984, "66bfb10cab2029bbc7d1afaece20c35fac341b1c179d15b70fde22a207f096ae",
       "newsqa", val},
      {release + "dev/NaturalQuestionsShort.jsonl.gz", 10424248,
       "2ba8b2181b520f81b49d62c0e4a23819f33d5dec0e8cf4a623edcda0feb73530", "nat_questions", val},
      {release + "dev/DuoRC.ParaphraseRC.jsonl.gz", 1197881,
       "aeb8b9a31044be2ba3d62a456d61b2d447ff76dabe6fa77260b6efed0fb4c010", "duorc", few_shot},
      {release + "dev/RACE.jsonl.gz", 1563018, "c620ca043c78504ea02d1cef494207c6c76a5e5dedd7976f5fed5eb9724864b8",
       "race", few_shot},
      {release + "dev/RelationExtraction.jsonl.gz", 850817,
       "845668398356208246605fa1f363de63b45848c946d56514edcc8d00d12530ea", "relation_extraction", few_shot},
  };
}

void get_mrqa(const Path& folder, std::uint64_t seed, const Reporter& reporter, const std::vector<MrqaFile>& files) {
  refuse_to_replace(folder, files);
  // Kept, so that a split with another seed needs no network.
  const auto source_of = [&](const MrqaFile& file) { return folder / ".downloads" / (file.sha256 + ".jsonl.gz"); };
  for (std::size_t i = 0; i < files.size(); ++i) {
    const MrqaFile& file = files[i];
    const std::string name = strf("{} (file {} of {})", Path(file.url).filename().string(), i + 1, files.size());
    download({name, {file.url}, file.bytes, file.sha256}, source_of(file), reporter);
  }

  write_file(folder / notice_name, notice(seed));
  // A run that is cancelled from here on must not leave parts of two splits, which would share passages.
  for (const MrqaFile& file : files) {
    for (const MrqaPart& part : file.parts) fs::remove(folder / part.role / file.dataset);
  }
  Progress progress{"Splitting the MRQA data", 0, std::ssize(files)};
  for (const MrqaFile& file : files) {
    progress.detail = file.dataset;
    reporter.progress(progress);
    write_parts(source_of(file), file, folder, seed);
    ++progress.done;
  }
  reporter.progress(progress);
}

bool is_mrqa_split(const Path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / notice_name, unreadable);
}

}  // namespace outspan
