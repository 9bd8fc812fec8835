#pragma once

class QStyle;

namespace outspan {

// Fusion with flat tabs and slim scroll bars. Unlike a style sheet, it leaves widgets following the palette.
QStyle* make_style();

}  // namespace outspan
