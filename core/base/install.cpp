#include "core/base/install.h"

#include "core/base/error.h"

namespace outspan {
namespace {

Path program_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace

Path resource(const Path& name) {
  return program_folder().parent_path() / "share" / "outspan" / name;
}

Path required_resource(const Path& name) {
  Path path = resource(name);
  std::error_code unknown;
  if (fs::exists(path, unknown)) return path;
  throw InputError(strf("{} is missing; keep the share folder beside bin.", path.string()));
}

Path outspan_program() {
  return program_folder() / "outspan";
}

}  // namespace outspan
