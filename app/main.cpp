#include <iostream>

#include "app/command.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/base/install.h"
#include "core/base/out_of_memory.h"

namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2, interrupted = 3 };

int report(const std::exception& error, ExitStatus status) {
  outspan::clear_progress();
  std::cerr << "outspan: " << error.what() << '\n';
  return status;
}

// CLI11 would only say that a subcommand is required.
void check_command(CLI::App& program, const std::string& word) {
  using namespace outspan;
  Names names;
  for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  throw InputError(strf("'{}' is not a command; {}", word, suggest(word, names)));
}

}  // namespace

int main(int argc, char** argv) {
  using namespace outspan;
  explain_out_of_memory();
  escape_control_characters();
  CLI::App program("Train and compare question-answering models outside their training domain.", "outspan");
  program.set_version_flag("--version", "outspan " + version());
  program.require_subcommand(1);
  program.option_defaults()->always_capture_default();
  program.footer("Exit status: 0 done, 1 failed, 2 bad input, 3 interrupted.");
  add_commands(program);
  try {
    if (argc > 1) check_command(program, argv[1]);
    program.parse(argc, argv);
    if (!std::cout.flush()) throw Error("Standard output cannot be written; check the free disk space.");
    return done;
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? done : bad_input;
  } catch (const Interrupted& error) {
    return report(error, ExitStatus::interrupted);
  } catch (const InputError& error) {
    return report(error, bad_input);
  } catch (const std::exception& error) {
    return report(error, failed);
  }
}
