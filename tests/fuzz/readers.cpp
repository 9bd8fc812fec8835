// Feeds seeded mutations of sample files to the readers, and stops at anything but a sound result or an InputError.
// Usage: fuzz_readers SECONDS SEED SCRATCH_FOLDER SAMPLE...

#include <algorithm>
#include <iostream>

#include "core/analysis/filter/filter.h"
#include "core/analysis/io/answer_file.h"
#include "core/analysis/io/prediction_file.h"
#include "core/base/clock.h"
#include "core/base/random.h"
#include "core/data/augment/augment_words.h"
#include "core/data/read.h"
#include "core/data/source_table.h"
#include "core/data/windows.h"
#include "core/data/write.h"
#include "core/engine/safetensors.h"
#include "core/experiment/file/experiment.h"
#include "core/text/offsets.h"

using namespace outspan;

namespace {

struct Sample {
  Path name;
  std::string bytes;
};

std::string mutated(std::string bytes, const std::vector<Sample>& samples, Random& random) {
  static const Names fragments = {
      "\"",   "\\",     "\\u",  "\\ud83d", "\\u0000", "{",    "}",          "[",
      "]",    ",",      ";",    ":",       "\t",      "\r\n", "\\r\\n",     " ",
      "null", "true",   "-1",   "0",       "1e999",   "'",    "é",          "🚲",
      "中",   "\u0301", "\xFF", "[SEP]",   "##",      ". ",   "4294967295", "9223372036854775807"};
  for (std::size_t left = 1 + random.below(3); left > 0; --left) {
    const std::size_t at = random.below(bytes.size() + 1);
    const std::string& other = samples[random.below(samples.size())].bytes;
    const std::size_t cut = random.chance(0.5) ? 0 : random.below(random.chance(0.8) ? 4 : 200);
    const double kind = random.uniform();
    if (kind < 0.6) {
      bytes.replace(at, cut, fragments[random.below(fragments.size())]);
    } else if (kind < 0.75) {
      bytes.replace(at, cut, other, random.below(other.size()), random.below(80));
    } else if (kind < 0.85) {
      bytes.replace(at, 1, 1, static_cast<char>(random.below(256)));
    } else {
      bytes.erase(at, kind < 0.98 ? cut : std::string::npos);
    }
  }
  return bytes;
}

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check_spans(const Dataset& dataset) {
  for (const Question& question : dataset.questions) {
    const std::string& passage = dataset.passage_of(question);
    require(!find_invalid_utf8(passage), "a passage is UTF-8");
    for (const auto& [text, span] : question.answers) {
      require(!find_invalid_utf8(text), "an answer is UTF-8");
      require(
          !span || (span->begin < span->end && span->end <= passage.size() && !find_invalid_utf8(span->of(passage))),
          "a span is whole characters of its passage");
    }
  }
}

void use_dataset(const Dataset& dataset, const Path& scratch) {
  static const Tokenizer tokenizer({"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "a", "##a", "e", "中"}, true);
  check_spans(dataset);
  const Path file = scratch / "copy.written.json";
  write_squad(file, dataset);
  auto [again, report] = check_dataset(file);
  fs::remove(file);
  again.name = dataset.name;
  require(again == dataset && report.counts.repaired == 0, "a written dataset reads back the same");
  const Windows windows(dataset, tokenizer, {16, 4}, Windows::Use::prediction);
  std::vector<TokenId> ids;
  for (const Window& window : windows.all()) windows.append_ids(window, ids);
  check_spans(augment_words(dataset, {.remove = 0.2}));
}

const Dataset orchard{"d",
                      {{"", "Zoë grows pears."}},
                      {{"a", "What grows?", 0, {{"pears", Span{11, 16}}}}, {"b", "Who?", 0, {{"Zoë", Span{0, 4}}}}}};

void use_predictions(const Predictions& predictions, const std::string& filter = "m.correct") {
  Comparison comparison({orchard});
  comparison.add("m", {predictions});
  filter_rows(comparison, filter, {{0}, {{"A", 0}}, {}});
}

// Any role for any of the file's own paths.
DatasetOptions random_columns(const Path& file, Random& random) {
  const Names paths = preview_source_table(file, /*rows=*/3).header;
  const Names roles = names_of(ColumnRole{});
  DatasetOptions options;
  for (std::size_t left = 1 + random.below(4); left > 0 && !paths.empty(); --left) {
    add_column(options.columns, roles[random.below(roles.size())], paths[random.below(paths.size())]);
  }
  return options;
}

void use_data_file(const Path& file, Random& random) {
  const DatasetOptions options = random.chance(0.4) ? random_columns(file, random) : DatasetOptions();
  const auto [dataset, report] = check_dataset(file, options);
  for (const std::string& sentence : report.warnings) require(!find_invalid_utf8(sentence), "warnings are UTF-8");
  for (const Problem& problem : report.problems) require(!find_invalid_utf8(problem.message), "messages are UTF-8");
  require(report.places.size() == dataset.questions.size(), "every question has its place");
  if (!report.row_questions.empty()) {
    require(read_source_table(file, options).rows.size() == report.row_questions.size(), "every row has its question");
    require(std::ranges::max(report.row_questions) < dataset.questions.size(), "a row's question exists");
  }
  use_dataset(dataset, file.parent_path());
}

// Returns whether the input was accepted.
bool try_input(const Path& file, Random& random) {
  const std::string name = file.filename();
  try {
    if (name == "tokenizer.json" || name == "vocab.txt") {
      Tokenizer::load(file.parent_path()).encode("The Café's 中国 [MASK] covid <e> unbelievable🚲");
    } else if (name.starts_with("answers")) {
      for (const AnswerSet& set : read_answer_sets(file))
        use_predictions(place_answers(set, {&orchard, 1}).predictions[0]);
    } else if (name == "stored.json") {
      use_predictions(load_best_predictions(file, orchard));
      load_prediction(file, orchard, 1);
      use_predictions(load_predictions(file, orchard));
    } else if (name == "filter.txt") {
      // A filter comes from a text field, so it is always UTF-8.
      if (const std::string filter = read_file(file); !find_invalid_utf8(filter))
        use_predictions(Predictions(2), filter);
    } else if (name == "quick-study.json" || name == "paper2-m2.json") {
      const auto [document, folder] = open_experiment(file);
      parse_experiment(with_absolute_paths(document, folder), folder);
    } else if (file.extension() == ".safetensors") {
      read_safetensors(file);
    } else {
      use_data_file(file, random);
    }
    return true;
  } catch (const InputError& error) {
    require(!find_invalid_utf8(error.what()), "errors are UTF-8");
    require(std::string_view(error.what()).find(".written.json") == std::string_view::npos, "a written dataset reads");
    return false;
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 5) return 2;
  std::vector<Sample> samples;
  for (int i = 4; i < argc; ++i) samples.push_back({Path(argv[i]).filename(), read_file(argv[i])});
  std::uint64_t tried = 0;
  std::uint64_t accepted = 0;
  for (const Stopwatch watch; watch.seconds() < std::stod(argv[1]); ++tried) {
    Random random(std::stoull(argv[2]), "fuzz", tried);
    const Sample& sample = samples[random.below(samples.size())];
    // The file outlives a crash, so it is the one that is left in the scratch folder.
    const Path file = argv[3] / sample.name;
    append_file(file, mutated(sample.bytes, samples, random));
    accepted += try_input(file, random) ? 1 : 0;
    fs::remove(file);
  }
  std::cout << strf("{} inputs, {} accepted, no faults\n", tried, accepted);
}
