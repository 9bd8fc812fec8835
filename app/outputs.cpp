#include "app/outputs.h"

#include <map>

#include "core/data/formats/file_kind.h"
#include "core/data/read.h"

namespace outspan {
namespace {

// Follows links as far as the path exists, since an output need not exist yet.
Path resolved(const Path& file) {
  std::error_code unknown;
  const Path real = fs::weakly_canonical(fs::absolute(file), unknown);
  return unknown ? fs::absolute(file).lexically_normal() : real;
}

}  // namespace

void refuse_to_replace(const std::vector<Path>& inputs, const Path& output) {
  // Listing a folder reads its small files, and a new file can replace none of them.
  if (std::error_code absent; !fs::exists(output, absent)) return;
  for (const Path& input : inputs) {
    for (const Path& file : list_data_files(input)) {
      if (std::error_code absent; fs::equivalent(file, output, absent)) {
        throw InputError(strf("The output would replace {}, which is an input; name another file.", file.string()));
      }
    }
  }
}

void check_output_files(const std::vector<Path>& inputs, const std::vector<NamedOutput>& outputs) {
  std::map<Path, std::string> option_of;
  for (const auto& [option, file] : outputs) {
    if (file.empty()) continue;
    refuse_to_replace(inputs, file);
    const auto [earlier, fresh] = option_of.emplace(resolved(file), option);
    if (fresh) continue;
    throw InputError(
        strf("{} and {} both name {}, so one would be lost; name two files.", earlier->second, option, file.string()));
  }
}

void check_squad_name(const Path& output) {
  if (const FileKind kind = kind_of_file(output); kind == FileKind::table || kind == FileKind::binary) {
    throw InputError(strf("{} would hold SQuAD JSON; end its name in .json.", output.string()));
  }
}

}  // namespace outspan
