#include "core/base/install.h"

namespace outspan {

std::string version() {
  return OUTSPAN_VERSION;
}

}  // namespace outspan
