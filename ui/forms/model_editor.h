#pragma once

#include "ui/forms/draft.h"

class QWidget;

namespace outspan {

// An earlier model, a suggested one, or any Hub name or folder. `fallback` is shown while the place is empty.
QWidget* model_editor(Draft& draft, const Place& place, const Names& earlier,
                      const QString& fallback = "distilbert/distilbert-base-uncased");

}  // namespace outspan
