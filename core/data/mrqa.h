#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/reporter.h"

namespace outspan {

// Some of a file's passages, which become the dataset ROLE/DATASET.
struct MrqaPart {
  std::string role;           // "oodomain_val"
  std::size_t questions = 0;  // about this many; 0 takes all that the parts before it left
};

struct MrqaFile {
  std::string url;
  std::int64_t bytes = 0;
  std::string sha256;
  std::string dataset;  // the course's name for it
  std::vector<MrqaPart> parts;
};

// The public files of the MRQA 2019 shared task that the course drew on, with the course's sizes.
std::vector<MrqaFile> mrqa_files();

// Downloads and verifies the files, and writes a seeded split by passage into `folder`, shaped like the course's
// datasets/ folder. Run again, it resumes. To cancel it, throw from `reporter.progress`.
void get_mrqa(const Path& folder, std::uint64_t seed, const Reporter& reporter,
              const std::vector<MrqaFile>& files = mrqa_files());

// Whether get_mrqa wrote this folder, whose scores then do not compare with published ones.
bool is_mrqa_split(const Path& folder);

}  // namespace outspan
