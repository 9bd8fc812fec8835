#include "app/command.h"
#include "app/terminal.h"
#include "core/base/interrupt.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/executors/runner.h"

namespace outspan {
namespace {

struct StepOptions {
  std::string id;
  std::string steps;
  std::string device = "auto";
};

void add_step(CLI::App& program) {
  const auto options = std::make_shared<StepOptions>();
  CLI::App* command = program.add_subcommand("step", "Run one step of a planned experiment, as a Slurm job does");
  command->add_option("ID", options->id, "The name of the step's folder")->required();
  command->add_option("--steps", options->steps, "The workspace's steps folder")->required();
  command->add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command->callback([options] {
    catch_interrupts();
    run_step(options->steps, options->id, *make_engine(options->device), terminal());
  });
}

const bool step_added = register_command(60, add_step);

}  // namespace
}  // namespace outspan
