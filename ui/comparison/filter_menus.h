#pragma once

#include "core/analysis/comparison.h"

class QMenu;

// Menu items that narrow the filter. What each adds shows in the filter's box, which teaches the language.

namespace outspan {

class Compared;

// By one model's verdicts and kinds of error.
void add_model_filters(QMenu& menu, Compared& compared, std::size_t model);

// For questions that are like this one.
void add_question_filters(QMenu& menu, Compared& compared, Row row);

// By agreement, model, dataset, length, question word, star and tag.
void add_all_filters(QMenu& menu, Compared& compared);

}  // namespace outspan
