#include "app/data_input.h"

#include "app/terminal.h"
#include "core/data/read.h"

namespace outspan {
namespace {

// A process runs one command.
DatasetOptions& given_options() {
  static DatasetOptions options;
  return options;
}

void add_columns(const Names& assignments) {
  for (const std::string& assignment : assignments) {
    const std::size_t sign = assignment.find('=');
    try {
      if (sign == std::string::npos) throw InputError("write ROLE=PATH, as in passage=body.");
      add_column(given_options().columns, assignment.substr(0, sign), assignment.substr(sign + 1));
    } catch (const InputError& error) {
      throw InputError(strf("--column {}: {}", assignment, error.what()));
    }
  }
}

}  // namespace

void add_data_options(CLI::App& command) {
  const std::string help =
      strf("The data's column, or keys joined by dots, for the {}; may be repeated", join(names_of(ColumnRole{})));
  command.add_option_function<Names>("--column", add_columns, help)->type_name("ROLE=PATH")->allow_extra_args(false);
}

const DatasetOptions& data_options() {
  return given_options();
}

std::vector<Dataset> read_data(const std::vector<Path>& paths) {
  return read_datasets(paths, terminal(), data_options());
}

}  // namespace outspan
