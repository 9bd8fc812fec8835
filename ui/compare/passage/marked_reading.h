#pragma once

#include "ui/compare/reader/reading.h"
#include "ui/passage/marked_passage.h"

namespace outspan {

// With a lane for each of its answers.
MarkedPassage marked_passage(const Reading& reading);

}  // namespace outspan
