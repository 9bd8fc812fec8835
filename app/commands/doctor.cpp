#include "core/engine/doctor/doctor.h"

#include <iostream>

#include "app/command.h"

namespace outspan {
namespace {

struct DoctorOptions {
  std::string device = "auto";
  Names models;
  bool no_checks = false;
  bool json = false;
};

void print_machine(const MachineReport& machine) {
  const auto line = [](const char* label, const std::string& text) {
    if (!text.empty()) std::cout << strf("{:<9}{}\n", label, text);
  };
  line("Build", machine.build);
  line("Driver", machine.driver);
  if (machine.cards.empty()) line("Cards", "none");
  for (std::size_t card = 0; card < machine.cards.size(); ++card)
    line(strf("cuda:{}", card).c_str(), machine.cards[card]);
  line("Chosen", machine.description);
  line("Why", machine.why_cpu);
  if (machine.failure.empty()) line("Memory", size_text(static_cast<double>(machine.free_bytes)) + " free");
  line("Training", machine.tactics);
  for (const ModelFit& model : machine.models) line("Model", model.detail);
  std::cout << '\n';
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json report_json(const MachineReport& machine, const std::vector<CheckResult>& checks, std::optional<double> rate) {
  Json report = {{"device", machine.device},       {"precision", machine.precision},     {"checks", Json::array()},
                 {"updates_per_s", or_null(rate)}, {"description", machine.description}, {"why_cpu", machine.why_cpu},
                 {"fell_back", machine.fell_back}, {"free_bytes", machine.free_bytes},   {"training", machine.tactics},
                 {"build", machine.build},         {"driver", machine.driver},           {"cards", machine.cards},
                 {"models", Json::array()}};
  for (const CheckResult& check : checks) {
    report["checks"].push_back({{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
  }
  for (const ModelFit& model : machine.models) {
    report["models"].push_back({{"name", model.name}, {"fits", or_null(model.fits)}, {"detail", model.detail}});
  }
  return report;
}

void doctor(const DoctorOptions& options) {
  const MachineReport machine = look_at_machine(options.device, options.models);
  if (!options.json) print_machine(machine);
  std::vector<CheckResult> checks;
  Names failed;
  const auto tell = [&](const CheckResult& check) {
    checks.push_back(check);
    if (!check.passed) failed.push_back(check.name);
    if (options.json) return;
    std::cout << strf("{:<7}{:<22}{}\n", check.passed ? "ok" : "FAILED", check.name, check.detail) << std::flush;
  };
  const bool usable = machine.failure.empty();
  tell({"device", usable, usable ? machine.description : machine.failure});
  const std::optional<double> rate = usable && !options.no_checks ? examine(options.device, tell) : std::nullopt;
  if (options.json) print_json(report_json(machine, checks, rate));
  if (!usable) throw Error(machine.failure);
  if (!failed.empty()) throw Error(strf("These checks failed: {}.", join(failed, "and")));
}

void add_doctor(CLI::App& program) {
  const auto options = std::make_shared<DoctorOptions>();
  CLI::App& command =
      *program.add_subcommand("doctor", "Check that this machine's GPU or CPU trains correctly, and time it");
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.add_option("--model", options->models, "Also say whether this model fits; may be repeated")
      ->type_name("MODEL")
      ->default_str("");
  command.add_flag("--no-checks", options->no_checks, "Only describe the machine and the chosen device");
  command.add_flag("--json", options->json, "Print JSON");
  command.footer("A check's figures are relative errors against plain fp32 on the CPU. Exit status 1 if one fails.");
  command.callback([options] { doctor(*options); });
}

const bool doctor_added = register_command(51, add_doctor);

}  // namespace
}  // namespace outspan
