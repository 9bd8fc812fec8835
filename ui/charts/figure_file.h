#pragma once

#include <QSize>

#include "core/base/files.h"
#include "ui/charts/figure.h"

namespace outspan {

// Writes SVG, PDF, PNG or CSV, by the file's extension; throws InputError for any other.
void save_figure(const Figure& figure, QSize size, std::optional<Extent> zoom, const Path& file);

}  // namespace outspan
