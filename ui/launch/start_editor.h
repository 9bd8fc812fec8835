#pragma once

#include "ui/forms/form.h"
#include "ui/session/session.h"

namespace outspan {

// The rows for what a model starts from: one or several of this experiment's `earlier` models, earlier runs' models,
// Hub names and folders.
void add_start_rows(Form& form, const QString& label, const Place& from, const Names& earlier, Session& session);

}  // namespace outspan
