#pragma once

namespace outspan {

// While one lives, colors() and series_color() give the colours for white paper, whatever the theme. So the code that
// paints a plot on the screen paints it for a file too. It belongs to the window's thread.
class PaperColors {
 public:
  explicit PaperColors(bool grey);
  ~PaperColors();
  PaperColors(const PaperColors&) = delete;
  PaperColors& operator=(const PaperColors&) = delete;

  // Null while the screen's colours are in force.
  static const PaperColors* current();
  bool grey() const { return grey_; }

 private:
  bool grey_;
  const PaperColors* outer_;
};

}  // namespace outspan
