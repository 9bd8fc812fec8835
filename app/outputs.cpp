#include "app/outputs.h"

#include "core/data/formats/file_kind.h"
#include "core/data/read.h"

namespace outspan {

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

void check_squad_name(const Path& output) {
  if (const FileKind kind = kind_of_file(output); kind == FileKind::table || kind == FileKind::binary) {
    throw InputError(strf("{} would hold SQuAD JSON; end its name in .json.", output.string()));
  }
}

}  // namespace outspan
