#include "tests/support/paths.h"

#include <cstdlib>

namespace outspan::test {

Path fixture(const Path& name) {
  return Path(OUTSPAN_TESTS_DIR) / "fixtures" / name;
}

Path real_data() {
  const char* folder = std::getenv("OUTSPAN_TEST_DATA");
  return folder ? folder : "";
}

Path TempDir::write(const Path& name, std::string_view text) const {
  write_file(path() / name, text);
  return path() / name;
}

}  // namespace outspan::test
