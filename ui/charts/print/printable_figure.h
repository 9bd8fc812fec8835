#pragma once

#include <memory>

#include "ui/charts/figure.h"
#include "ui/charts/print/printable.h"

namespace outspan {

// Its parts are the panels. Each named line gets dashes and a symbol of its own, so that it can be told in grey.
Printable printable_figure(const QString& name, const std::shared_ptr<const Figure>& figure,
                           std::optional<Extent> zoom = {});

}  // namespace outspan
