#pragma once

#include "ui/forms/draft.h"

namespace outspan {

// A tick for each dataset that the stage could train on.
QWidget* dataset_ticks(Draft& draft, const Place& stage);

}  // namespace outspan
