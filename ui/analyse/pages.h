#pragma once

#include <span>

#include "ui/analyse/sheets.h"

namespace outspan {

// What a page shows. Either sheet may be empty.
struct Plots {
  Sheet upper;
  Sheet lower;
  std::optional<ComparedModel> vote;  // a model that the page made, and that the user may keep
};

// The choices that a page's plots depend on. The view shows only those.
struct PageControls {
  bool from = false;
  bool to = false;
  bool measure = false;
  bool rightness = false;
  bool members = false;
};

struct AnalysePage {
  const char* title;
  Plots (*plots)(Analysed& in);  // runs off the window's thread, on a copy that is its own
  PageControls controls;
  const char* without_labels = nullptr;  // what to say in its place, if it needs labels
};

// In the order of the tabs. A new page is a row here and a file that makes its sheets.
std::span<const AnalysePage> analyse_pages();

}  // namespace outspan
