#pragma once

#include <QTemporaryDir>
#include <string_view>

#include "core/base/files.h"

namespace outspan::test {

// A file or folder under tests/fixtures.
Path fixture(const Path& name);

// The folder that OUTSPAN_TEST_DATA names, or an empty path.
Path real_data();

// A folder that is removed with this object.
class TempDir {
 public:
  Path path() const { return folder_.path().toStdString(); }
  Path operator/(const Path& name) const { return path() / name; }
  // Writes a file, and any folders above it, and returns its path.
  Path write(const Path& name, std::string_view text) const;

 private:
  QTemporaryDir folder_;
};

}  // namespace outspan::test
