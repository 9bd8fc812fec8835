#include "app/options.h"
#include "app/outputs.h"
#include "app/terminal.h"
#include "core/base/interrupt.h"
#include "core/data/read.h"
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

void augment(const AugmentOptions& options) {
  check_squad_name(options.output);
  refuse_to_replace(options.data, options.output);
  std::vector<Dataset> datasets = read_datasets(options.data, terminal());
  catch_interrupts();
  const auto engine = make_engine(options.device);
  for (Dataset& dataset : datasets) dataset = engine->augment(dataset, options.settings, terminal());
  const Dataset copies = merge_datasets(std::move(datasets), terminal());
  write_squad(options.output, copies);
  terminal().note(strf("Wrote {} new questions to {}.", copies.questions.size(), options.output.string()));
}

void add_augment(CLI::App& program) {
  const auto options = std::make_shared<AugmentOptions>();
  CLI::App* command = program.add_subcommand("augment", "Make edited or paraphrased copies of examples");
  command->add_option("DATA", options->data, "Files or folders of examples")->required()->default_str("");
  command->add_option("-o,--output", options->output, "SQuAD JSON file for the new examples alone")->required();
  add_fields(*command, options->settings);
  command->add_option("--device", options->device, "Back-translation: auto, cpu, cuda or cuda:N");
  command->callback([options] { augment(*options); });
}

const bool added = register_command(41, add_augment);

}  // namespace
}  // namespace outspan
