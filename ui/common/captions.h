#pragma once

#include "ui/common/text.h"

namespace outspan {

// An enum's name as a caption: "queued" becomes "Queued".
inline QString capitalised(std::string_view word) {
  const QString text = qs(word);
  return text.left(1).toUpper() + text.mid(1);
}

}  // namespace outspan
