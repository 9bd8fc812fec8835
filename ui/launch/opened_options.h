#pragma once

#include "core/base/json.h"
#include "ui/session/session.h"

namespace outspan {

// The experiment with "datasets" saying what Data says of the opened files that it names.
Json with_opened_options(Json document, const Session& session);

}  // namespace outspan
