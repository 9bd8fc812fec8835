#pragma once

#include <QColor>
#include <QIcon>
#include <QString>
#include <cstdint>
#include <span>

#include "core/analysis/scoring/judge.h"

class QPainter;

namespace outspan {

// The mark that an answer gets. Without a gold answer, it says whether the model sides with the others.
enum class Verdict { missing, wrong, differs, partial, agrees, right };

// `keys` are the Judged::key of every model shown, this one included.
Verdict verdict_of(const Judged& judged, std::span<const std::uint64_t> keys);

QString verdict_label(Verdict verdict);
QColor verdict_color(Verdict verdict);

// Each verdict has a shape of its own, so none depends on colour.
void paint_verdict(QPainter& painter, const QRectF& area, Verdict verdict);
QIcon verdict_icon(Verdict verdict);

QIcon star_icon(bool filled);
// A luggage label if the question has tags, and otherwise a note's lines.
QIcon annotation_icon(bool tagged);

}  // namespace outspan
