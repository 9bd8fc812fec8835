#include <unordered_map>

#include "app/data_input.h"
#include "app/options.h"
#include "app/outputs.h"
#include "app/terminal.h"
#include "core/analysis/scoring/score.h"
#include "core/base/interrupt.h"
#include "core/data/augment/augment_words.h"
#include "core/data/augment/copies.h"
#include "core/data/write.h"
#include "core/engine/torch_engine.h"

namespace outspan {
namespace {

struct AugmentOptions {
  std::vector<Path> data;
  Path output;
  AugmentSettings settings;
  std::string device = "auto";
};

// Copies of questions that have one id in several datasets would have one id too.
class CopyIds {
 public:
  void start_dataset(const Dataset& sources) {
    for (const Question& question : sources.questions) ++datasets_with_[question.id];
  }

  void make_unique(Dataset& copies) {
    for (Question& copy : copies.questions) {
      const int dataset_number = datasets_with_[copy.source_id];
      if (dataset_number < 2) continue;
      copy.id += strf("#{}", dataset_number);
      ++renamed_;
    }
  }

  std::size_t renamed() const { return renamed_; }

 private:
  std::unordered_map<std::string, int> datasets_with_;
  std::size_t renamed_ = 0;
};

void make_copies(const Dataset& dataset, const AugmentSettings& settings, Engine& engine, const DatasetSink& sink) {
  // Only editing words is both fast and makes a new passage for each copy, which could fill the memory.
  const bool edits = settings.method == Augmentation::words || settings.method == Augmentation::synonyms;
  edits ? stream_augmented_words(dataset, settings, sink, terminal())
        : sink(engine.augment(dataset, settings, terminal()));
}

void augment(const AugmentOptions& options) {
  check_squad_name(options.output);
  refuse_to_replace(options.data, options.output);
  const std::vector<Dataset> datasets = read_data(options.data);
  catch_interrupts();
  const auto engine = make_engine(options.device);
  const bool unanswerable = std::ranges::any_of(datasets, [&](const Dataset& dataset) {
    return has_unanswerable(augmentation_sources(dataset, options.settings));
  });
  CopyIds ids;
  std::size_t written = 0;
  write_squad_parts(options.output, unanswerable, [&](const DatasetSink& write) {
    for (const Dataset& dataset : datasets) {
      ids.start_dataset(augmentation_sources(dataset, options.settings));
      make_copies(dataset, options.settings, *engine, [&](Dataset copies) {
        ids.make_unique(copies);
        written += copies.questions.size();
        write(copies);
      });
    }
  });
  if (ids.renamed() > 0) {
    terminal().warn(
        strf("The datasets share ids, so {} of the copies' ids end in a number such as '#2'.", ids.renamed()));
  }
  terminal().note(strf("Wrote {} new questions to {}.", written, options.output.string()));
}

void add_augment(CLI::App& program) {
  const auto options = std::make_shared<AugmentOptions>();
  CLI::App* command =
      program.add_subcommand("augment", "Make edited or paraphrased copies of examples, or new questions");
  command->add_option("DATA", options->data, "Files or folders of examples")->required()->default_str("");
  command->add_option("-o,--output", options->output, "SQuAD JSON file for the new examples alone")->required();
  add_fields(*command, options->settings);
  command->add_option("--device", options->device, "Back-translation: auto, cpu, cuda or cuda:N");
  add_data_options(*command);
  command->callback([options] { augment(*options); });
}

const bool augment_added = register_command(41, add_augment);

}  // namespace
}  // namespace outspan
