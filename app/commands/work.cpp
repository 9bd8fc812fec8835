#include <iostream>

#include "app/command.h"
#include "app/terminal.h"
#include "app/workspace_commands.h"
#include "core/base/interrupt.h"

namespace outspan {
namespace {

struct WorkOptions {
  std::string workspace;
  Executor executor = Executor::local;
  std::string device;
  std::optional<RunId> assist;
  bool show_device = false;
};

void work(const WorkOptions& options) {
  const Engines engines = torch_engines();
  const std::string choice = options.device.empty() ? "auto" : options.device;
  if (options.show_device) {
    for (const std::string& device : engines.devices(choice)) std::cout << engines.make(device)->device() << '\n';
    return;
  }
  if (options.workspace.empty()) throw InputError("Name the workspace with --workspace DIR.");
  const Workspace workspace = Workspace::open(options.workspace);
  catch_interrupts();
  // Progress is in the steps' logs, for the window. The workers' own log would only swell with it.
  const Reporter reporter{.note = terminal().note, .warn = terminal().warn};
  if (options.assist) return assist(workspace, *options.assist, *engines.make(choice), reporter);
  drain_queue(workspace, options.executor, options.device, engines, reporter);
}

void add_work_command(CLI::App& program) {
  const auto options = std::make_shared<WorkOptions>();
  CLI::App& command = *program.add_subcommand("work", "Carry out the runs that the window queued, then end");
  command.add_option("--workspace", options->workspace, "The workspace's folder")->type_name("DIR");
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N (default: each run's own choice)");
  add_choice(command, "--executor", options->executor, "Take the runs that were queued for this executor");
  command.add_option("--assist", options->assist, "Take steps of this run while another process leads it")
      ->type_name("RUN");
  command.add_flag("--show-device", options->show_device, "Print the devices that would be used, and end");
  command.callback([options] { work(*options); });
}

const bool work_command_added = register_command(12, add_work_command);

}  // namespace
}  // namespace outspan
