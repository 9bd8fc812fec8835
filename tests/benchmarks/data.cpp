// data_benchmark ready DATA MODEL_FOLDER    times reading DATA and cutting it into training windows
// data_benchmark augment DATA               times word-level augmentation, from reading to writing
// data_benchmark grow DATA QUESTIONS FILE   repeats DATA, with distinct passages, up to a number of questions

#include <unistd.h>

#include <iostream>

#include "core/base/clock.h"
#include "core/data/augment/augment_words.h"
#include "core/data/read.h"
#include "core/data/windows.h"
#include "core/data/write.h"
#include "tests/benchmarks/peak_memory.h"

using namespace outspan;

namespace {

void ready(const Path& data, const Path& model) {
  const Tokenizer tokenizer = Tokenizer::load(model);
  const Stopwatch watch;
  const Dataset dataset = merge_datasets(read_datasets({data}));
  const double reading = watch.seconds();
  const Windows windows(dataset, tokenizer, {}, Windows::Use::training);
  std::cout << strf("{} questions, {} windows: read in {:.3f} s, ready in {:.3f} s, peak memory {}\n",
                    dataset.questions.size(), windows.size(), reading, watch.seconds(), test::peak_memory());
}

void augment(const Path& data) {
  const Stopwatch watch;
  const Dataset copies = augment_words(merge_datasets(read_datasets({data})), {});
  const Path file = fs::temp_directory_path() / strf("outspan-copies-{}.json", getpid());
  write_squad(file, copies);
  std::cout << strf("{} copies in {:.2f} s\n", copies.questions.size(), watch.seconds());
  fs::remove(file);
}

void grow(const Path& data, std::size_t questions, const Path& file) {
  const Dataset source = merge_datasets(read_datasets({data}));
  Dataset grown;
  for (int round = 0; grown.questions.size() < questions && !source.questions.empty(); ++round) {
    for (Question question : source.questions) {
      if (grown.questions.size() == questions) break;
      question.id += strf("-{}", round);
      question.passage += grown.passages.size();
      grown.questions.push_back(std::move(question));
    }
    for (const Passage& passage : source.passages) grown.passages.push_back({"", strf("{} {}", passage.text, round)});
  }
  write_squad(file, grown);
}

}  // namespace

int main(int argc, char** argv) {
  const Names words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "ready") {
    ready(words[1], words[2]);
  } else if (words.size() == 2 && words[0] == "augment") {
    augment(words[1]);
  } else if (words.size() == 4 && words[0] == "grow") {
    grow(words[1], std::stoul(words[2]), words[3]);
  } else {
    std::cerr << "Usage: data_benchmark ready DATA MODEL_FOLDER | augment DATA | grow DATA QUESTIONS FILE\n";
    return 2;
  }
}
