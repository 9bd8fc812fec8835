#include "core/base/install.h"

namespace outspan {
namespace {

Path program_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace

Path resource(const Path& name) {
  return program_folder().parent_path() / "share" / "outspan" / name;
}

Path outspan_program() {
  return program_folder() / "outspan";
}

}  // namespace outspan
