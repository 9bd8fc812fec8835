#include <dlfcn.h>

#include "core/base/install.h"
#include "core/data/formats/containers/arrow_module.h"
#include "core/data/formats/containers/containers.h"
#include "core/data/formats/limits.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

// Arrow brings over a hundred libraries with it, so it is loaded when a file needs it, not whenever a program starts.
decltype(&outspan_read_arrow) arrow_reader(const Path& file) {
  const Path module = outspan_program().parent_path().parent_path() / "lib" / "outspan" / "arrow.so";
  if (std::error_code unknown; !fs::exists(module, unknown)) refuse_without("Apache Arrow", file);
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library ? dlsym(library, "outspan_read_arrow") : nullptr;
  if (!function) {
    throw Error(
        strf("{} needs Apache Arrow, which did not load ({}); install Outspan again.", file.string(), dlerror()));
  }
  return reinterpret_cast<decltype(&outspan_read_arrow)>(function);
}

}  // namespace

void read_arrow_records(std::string_view bytes, const Path& file, const RecordReader& reader) {
  std::size_t rows = 0;
  RecordReader numbering = reader;
  numbering.record = [&](const Record& record) { reader.record({record.fields, {++rows, /*is_line=*/false}}); };
  const auto read_rows = [&](std::string_view json) {
    if (find_invalid_utf8(json)) {
      throw InputError(strf("{} holds text that is not UTF-8 after row {}; save it again.", file.string(), rows));
    }
    read_json_records(json, file.string(), numbering);
  };
  ArrowOutcome outcome;
  arrow_reader(file)(bytes, max_unpacked_bytes(bytes.size()), read_rows, outcome);
  if (outcome.too_large) refuse_unpacked_size(file.string());
  if (!outcome.fault.empty()) {
    const std::string_view first_line = std::string_view(outcome.fault).substr(0, outcome.fault.find('\n'));
    throw InputError(strf("{} is cut short or damaged ({}); download or save it again.", file.string(),
                          first_line.substr(0, find_invalid_utf8(first_line).value_or(first_line.size()))));
  }
  if (rows == 0) throw InputError(strf("{} has no rows; check that it is the right file.", file.string()));
}

}  // namespace outspan
